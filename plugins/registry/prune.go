package registry

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/storage"
)

// keepUnneeded spares a Python environment, which can take minutes to install, while its author verifies, removes and adds.
const keepUnneeded = 7 * 24 * time.Hour

// claimPrefix, then a digest, names an empty file in an environment that the package of that digest runs in.
const claimPrefix = "needed-by-"

func claim(environment, digest string) error {
	if environment == "" {
		return nil
	}
	touch(environment)
	return os.WriteFile(filepath.Join(environment, claimPrefix+digest), nil, 0o600)
}

// inUse is the lock that every process which runs from a folder of the cache shares.
func inUse(dir string) *flock.Flock { return flock.New(dir + ".use") }

// using keeps folders from being pruned while the program runs. A home may serve several stores, and the one that
// prunes knows nothing of the others' plugins.
func (p Program) using(dirs ...string) Program {
	start := p.Start
	p.Start = func(ctx context.Context, log func(string)) (*launch.Process, error) {
		process, err := start(ctx, log)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			if dir == "" {
				continue
			}
			lock := inUse(dir)
			_, _ = lock.TryRLock() // a folder that has just been prepared is not idle, so nobody is pruning it
			go func() {
				process.Wait()
				touch(dir)
				_ = lock.Unlock()
			}()
		}
		return process, nil
	}
	return p
}

// touch records that a folder of the cache was used now.
func touch(dir string) { _ = os.Chtimes(dir, time.Time{}, time.Now()) }

func isIdle(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir() && time.Since(info.ModTime()) > keepUnneeded
}

// prune deletes this machine's environments, copies of packages and abandoned drafts that have lain idle and that no
// plugin in the store needs. What it cannot delete does no harm.
func (r *Registry) prune(ctx context.Context) {
	for _, kind := range []string{drafts, packages, environments} {
		entries, _ := os.ReadDir(filepath.Join(r.cacheDir, kind))
		for _, entry := range entries {
			if dir := filepath.Join(r.cacheDir, kind, entry.Name()); isIdle(dir) {
				r.pruneFolder(ctx, dir)
			}
		}
	}
}

func (r *Registry) pruneFolder(ctx context.Context, dir string) {
	unlock, err := lockFolder(ctx, dir)
	if err != nil {
		return
	}
	defer unlock()
	running := inUse(dir)
	if unused, _ := running.TryLock(); !unused {
		return
	}
	defer running.Close()
	mayBeStored := func(digest string) bool {
		_, err := r.store.Stat(ctx, packageKey(digest))
		return !errors.Is(err, storage.ErrNotFound)
	}
	if isIdle(dir) && !slices.ContainsFunc(claimants(dir), mayBeStored) {
		_ = os.Remove(filepath.Join(dir, readyMark)) // first, in case the rest is interrupted
		_ = os.RemoveAll(dir)
	}
}

// claimants are the digests of the packages that a folder serves.
func claimants(dir string) (digests []string) {
	if name := filepath.Base(dir); digestPattern.MatchString(name) {
		return []string{name}
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if digest, ok := strings.CutPrefix(entry.Name(), claimPrefix); ok {
			digests = append(digests, digest)
		}
	}
	return digests
}
