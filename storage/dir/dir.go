// Package dir keeps a store in a directory, one file to a key, that only its owner can read.
package dir

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/ram"
	"github.com/suffice-acq/suffice/storage"
)

// drafts is the folder of values that are still being written. No key can name it.
const drafts = "~drafts"

// A Store is a [storage.Store] in a directory.
type Store struct{ root string }

// Open returns the store at path, which it creates if need be.
func Open(path string) (*Store, error) {
	root, err := filepath.Abs(path)
	if err == nil {
		err = makeFolder(filepath.Join(root, drafts))
	}
	if err != nil {
		return nil, input.Errorf("cannot keep a store in %s: %w; choose another with --store", path, err)
	}
	s := &Store{root}
	s.dropAbandonedDrafts()
	return s, nil
}

// dropAbandonedDrafts removes what killed writers left. What it cannot remove does no harm.
func (s *Store) dropAbandonedDrafts() {
	entries, _ := os.ReadDir(filepath.Join(s.root, drafts))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(s.root, drafts, entry.Name()))
		}
	}
}

// Get implements [storage.Store].
func (s *Store) Get(ctx context.Context, key string) (value []byte, err error) {
	err = s.do(ctx, "reading", key, func(path string) error {
		value, err = read(path)
		return absent(err)
	})
	return value, err
}

// read is [os.ReadFile] for a file that may not fit in memory.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if err := ram.Check(int(info.Size())); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Put implements [storage.Store].
func (s *Store) Put(ctx context.Context, key string, value []byte) error {
	return s.put(ctx, key, bytes.NewReader(value))
}

// PutFrom implements [storage.Store].
func (s *Store) PutFrom(ctx context.Context, key string, value *io.SectionReader) error {
	return s.put(ctx, key, io.NewSectionReader(value, 0, value.Size()))
}

func (s *Store) put(ctx context.Context, key string, value io.Reader) error {
	return s.do(ctx, "writing", key, func(path string) error { return s.write(path, value, os.Rename) })
}

// Create implements [storage.Store].
func (s *Store) Create(ctx context.Context, key string, value []byte) error {
	return s.do(ctx, "writing", key, func(path string) error {
		err := s.write(path, bytes.NewReader(value), os.Link)
		if errors.Is(err, fs.ErrExist) {
			// The caller will rely on the value, whose writer may have died before making it durable.
			return errors.Join(storage.ErrExists, syncFolder(filepath.Dir(path)))
		}
		return err
	})
}

// Stat implements [storage.Store].
func (s *Store) Stat(ctx context.Context, key string) (entry storage.Entry, err error) {
	err = s.do(ctx, "looking for", key, func(path string) error {
		info, err := os.Stat(path)
		if err != nil {
			return absent(err)
		}
		if info.IsDir() {
			return storage.ErrNotFound
		}
		entry = storage.Entry{Key: key, Size: info.Size(), Modified: info.ModTime()}
		return nil
	})
	return entry, err
}

// Delete implements [storage.Store].
func (s *Store) Delete(ctx context.Context, key string) error {
	if _, err := s.Stat(ctx, key); errors.Is(err, storage.ErrNotFound) {
		return nil
	}
	return s.do(ctx, "deleting", key, func(path string) error {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		folder := filepath.Dir(path)
		for folder != s.root && os.Remove(folder) == nil {
			folder = filepath.Dir(folder)
		}
		if err := syncFolder(folder); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// do calls f with the file of key, and says in any error what was being done.
func (s *Store) do(ctx context.Context, doing, key string, f func(path string) error) error {
	if err := errors.Join(storage.CheckKey(key), ctx.Err()); err != nil {
		return err
	}
	if err := f(filepath.Join(s.root, filepath.FromSlash(key))); err != nil {
		return fmt.Errorf("%s %s in %s: %w", doing, key, s.root, err)
	}
	return nil
}

// absent turns the ways in which a path can lead to no file into ErrNotFound.
func absent(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR) {
		return storage.ErrNotFound
	}
	return err
}
