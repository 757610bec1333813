package dir

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// write makes a durable draft of value, and gives it the name path by calling publish.
func (s *Store) write(path string, value io.Reader, publish func(draft, path string) error) error {
	draft, err := os.CreateTemp(filepath.Join(s.root, drafts), "")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, value)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}

	// The folder may be new, and a Delete that finds it empty may remove it again at any moment.
	const attempts = 100
	folder := filepath.Dir(path)
	err = publish(draft.Name(), path)
	for i := 0; i < attempts && errors.Is(err, fs.ErrNotExist); i++ {
		if err = makeFolder(folder); err == nil {
			err = publish(draft.Name(), path)
		}
	}
	if err != nil {
		return err
	}
	return syncFolder(folder)
}

// makeFolder is [os.MkdirAll], private and durable.
func makeFolder(path string) error {
	parent := filepath.Dir(path)
	err := os.Mkdir(path, 0o700)
	if errors.Is(err, fs.ErrNotExist) && parent != path {
		if err = makeFolder(parent); err == nil {
			err = os.Mkdir(path, 0o700)
		}
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return nil
	case err != nil:
		return err
	}
	return syncFolder(parent)
}

// syncFolder makes the names in a folder durable. Windows has no such call, and journals names itself.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
