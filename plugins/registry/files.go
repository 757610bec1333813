package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A File is one file of a package.
type File struct {
	Path       string `json:"path"` // slash-separated
	Size       int64  `json:"size"`
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable,omitempty"`
}

func (f File) in(dir string) string { return filepath.Join(dir, filepath.FromSlash(f.Path)) }

func byPath(files []File) map[string]File {
	found := make(map[string]File, len(files))
	for _, f := range files {
		found[f.Path] = f
	}
	return found
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// copyFile copies a file of a package into dir.
func copyFile(from fs.FS, name, dir string) error {
	source, err := from.Open(name)
	if err != nil {
		return input.Errorf("%w", err)
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := create(dir, File{Path: name, Executable: info.Mode()&0o100 != 0})
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// create makes a new, empty file of a package in dir. Any earlier one is unlinked, since it may be a running program.
func create(dir string, f File) (*os.File, error) {
	name, err := filepath.Localize(f.Path)
	if err != nil {
		return nil, input.Errorf("%q cannot name a file of a plugin on this system", f.Path)
	}
	name, mode := filepath.Join(dir, name), fs.FileMode(0o600)
	if f.Executable {
		mode = 0o700
	}
	if err := errors.Join(os.RemoveAll(name), os.MkdirAll(filepath.Dir(name), 0o700)); err != nil {
		return nil, err
	}
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// inventory hashes everything in dir. What is not a regular file gets no hash.
func inventory(ctx context.Context, dir string) ([]File, error) {
	var found []*File
	hashing, ctx := errgroup.WithContext(ctx)
	hashing.SetLimit(runtime.GOMAXPROCS(0))
	walkErr := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f := &File{Path: name}
		if found = append(found, f); entry.Type().IsRegular() {
			hashing.Go(func() (err error) {
				*f, err = describeFile(ctx, dir, name)
				return err
			})
		}
		return nil
	})
	err := errors.Join(hashing.Wait(), walkErr)
	files := make([]File, len(found))
	for i, f := range found {
		files[i] = *f
	}
	return files, err
}

func describeFile(ctx context.Context, dir, name string) (File, error) {
	f := File{Path: name}
	file, err := os.Open(f.in(dir))
	if err != nil {
		return f, err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })() // weights can take a minute to read
	info, err := file.Stat()
	sum := sha256.New()
	if err == nil {
		f.Executable = info.Mode()&0o100 != 0
		f.Size, err = io.Copy(sum, file)
	}
	f.SHA256 = fmt.Sprintf("%x", sum.Sum(nil))
	return f, cmp.Or(ctx.Err(), err)
}
