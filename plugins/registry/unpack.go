package registry

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// The folders of this machine's cache.
const (
	drafts       = "drafts"
	packages     = "packages"
	environments = "python"
)

func (r *Registry) unpacked(entry Entry) string {
	return filepath.Join(r.cacheDir, packages, entry.Digest)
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
	wanted := byPath(p.Files)
	for _, f := range present {
		if sameFile(f, wanted[f.Path]) {
			delete(wanted, f.Path)
		} else if err := os.Remove(f.in(dir)); err != nil {
			return err
		}
	}
	return r.fetch(ctx, entry, slices.Collect(maps.Values(wanted)))
}

func sameFile(a, b File) bool {
	return a.SHA256 != "" && a.SHA256 == b.SHA256 && (a.Executable == b.Executable || runtime.GOOS == "windows")
}

// lockFolder keeps other goroutines and processes from filling the same folder. Unlocking counts as a use of it.
func lockFolder(ctx context.Context, dir string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(dir + ".lock")
	_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() {
		touch(dir)
		_ = lock.Unlock()
	}, err
}
