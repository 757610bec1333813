package dir

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/storage"
)

// List implements [storage.Store]. It opens a folder, and looks at a file, only when the caller gets that far.
func (s *Store) List(ctx context.Context, prefix, after string) iter.Seq2[storage.Entry, error] {
	return func(yield func(storage.Entry, error) bool) {
		folder, _ := path.Split(prefix)
		if folder == "" || storage.CheckKey(strings.TrimSuffix(folder, "/")) == nil {
			s.walk(ctx, folder, prefix, after, yield)
		}
	}
}

// walk yields the entries below folder, which is empty or ends in a slash, and reports whether to go on.
func (s *Store) walk(ctx context.Context, folder, prefix, after string, yield func(storage.Entry, error) bool) bool {
	names, err := s.children(folder)
	if err = errors.Join(err, ctx.Err()); err != nil {
		yield(storage.Entry{}, fmt.Errorf("listing %s in %s: %w", prefix, s.root, err))
		return false
	}
	for _, name := range names {
		key, isFolder := folder+name, strings.HasSuffix(name, "/")
		reached := key > after || isFolder && strings.HasPrefix(after, key)
		if !reached || !strings.HasPrefix(key, prefix) || storage.CheckKey(strings.TrimSuffix(key, "/")) != nil {
			continue
		}
		if isFolder {
			if !s.walk(ctx, key, prefix, after, yield) {
				return false
			}
		} else if entry, err := s.Stat(ctx, key); !errors.Is(err, storage.ErrNotFound) && (!yield(entry, err) || err != nil) {
			return false
		}
	}
	return true
}

// children lists a folder in the order of keys, for which a folder's name has to end in its slash.
func (s *Store) children(folder string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.root, filepath.FromSlash(folder)))
	if errors.Is(absent(err), storage.ErrNotFound) {
		return nil, nil
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		if names[i] = entry.Name(); entry.IsDir() {
			names[i] += "/"
		}
	}
	slices.Sort(names)
	return names, err
}
