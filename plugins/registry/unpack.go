package registry

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

func (r *Registry) unpacked(entry Entry) string {
	return filepath.Join(r.cacheDir, "packages", entry.Digest)
}

// unpack makes this machine's copy of a package hold exactly its files. It hashes all of them every time, and fetches
// those that differ. It deletes any others, since a stray file could shadow a module.
func (r *Registry) unpack(ctx context.Context, entry Entry, p Package) error {
	dir := r.unpacked(entry)
	unlock, err := lockFolder(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	present, err := inventory(ctx, dir)
	if err != nil {
		return err
	}
	wanted := map[string]File{}
	for _, f := range p.Files {
		wanted[f.Path] = f
	}
	for _, f := range present {
		if sameFile(f, wanted[f.Path]) {
			delete(wanted, f.Path)
		} else if err := os.Remove(filepath.Join(dir, filepath.FromSlash(f.Path))); err != nil {
			return err
		}
	}
	for _, f := range wanted {
		if err := r.fetch(ctx, entry, f); err != nil {
			return err
		}
		if fetched, err := describeFile(dir, f.Path); err != nil {
			return err
		} else if !sameFile(fetched, f) {
			return altered(entry, f.Path)
		}
	}
	return nil
}

func sameFile(a, b File) bool {
	return a.SHA256 != "" && a.SHA256 == b.SHA256 && (a.Executable == b.Executable || runtime.GOOS == "windows")
}

func (r *Registry) fetch(ctx context.Context, entry Entry, f File) error {
	file, err := create(r.unpacked(entry), f)
	if err != nil {
		return err
	}
	for offset := int64(0); offset < f.Size && err == nil; offset += pieceSize {
		var piece []byte
		if piece, err = r.store.Get(ctx, pieceKey(entry.Digest, f, offset)); err == nil {
			_, err = file.Write(piece)
		}
	}
	return errors.Join(missing(entry, err), file.Close())
}

// lockFolder keeps other goroutines and processes from filling the same folder.
func lockFolder(ctx context.Context, dir string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(dir + ".lock")
	_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = lock.Unlock() }, err
}
