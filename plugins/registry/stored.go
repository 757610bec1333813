package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
)

// Add puts a draft into the store, under its name and version. Adding the same content again is no error;
// other content under that version is. The draft cannot be started afterwards.
func (r *Registry) Add(ctx context.Context, d *Draft) (Entry, error) {
	if err := d.describe(ctx); err != nil {
		return Entry{}, err
	}
	encoded, err := json.Marshal(d.content)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Info: d.content.Info, Digest: hash(encoded)}
	if slices.ContainsFunc(r.builtinEntries(), func(e Entry) bool { return e.Info.Name == entry.Info.Name }) {
		return Entry{}, input.Errorf("a built-in plugin is called %s; give yours another name", entry.Info.Name)
	}
	if err := r.checkVersion(ctx, entry, d.content); err != nil {
		return Entry{}, err
	}
	if err := r.upload(ctx, d, entry.Digest); err != nil {
		return Entry{}, err
	}
	if err := r.store.Put(ctx, packageKey(entry.Digest), encoded); err != nil {
		return Entry{}, err
	}
	listed, _ := json.Marshal(indexed{format, entry})
	if err = r.store.Create(ctx, indexKey(entry), listed); errors.Is(err, storage.ErrExists) {
		err = r.checkVersion(ctx, entry, d.content)
	}
	if err != nil {
		return Entry{}, err
	}
	if os.MkdirAll(filepath.Dir(r.unpacked(entry)), 0o700) == nil {
		_ = os.Rename(d.dir, r.unpacked(entry)) // which only spares the first launch a fetch
	}
	return entry, claim(d.python.environment, entry.Digest)
}

type indexed struct {
	Format int `json:"format"`
	Entry
}

func (r *Registry) checkVersion(ctx context.Context, entry Entry, content Package) error {
	earlier, err := r.readEntry(ctx, indexKey(entry))
	if errors.Is(err, storage.ErrNotFound) {
		return nil
	} else if err != nil || earlier.Digest == entry.Digest {
		return err
	}
	what := "its content"
	if was, err := r.Package(ctx, earlier); err == nil {
		changes := content.changesFrom(was)
		if len(changes) > 5 {
			changes = append(changes[:4], fmt.Sprint(len(changes)-4, " more"))
		}
		what = cmp.Or(strings.Join(changes, ", "), what)
	}
	return input.Errorf("%s has already been added, and differed in %s; a version never changes, so raise the version that the plugin declares", entry, what)
}

// Remove takes name@version, or every version of a name, out of the store, and returns what it removed.
func (r *Registry) Remove(ctx context.Context, use string) ([]Entry, error) {
	entries, err := r.Named(ctx, use)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !entry.IsAdded() {
			return nil, input.Errorf("%s is built in or attached; only added plugins can be removed", use)
		}
		if err := r.store.Delete(ctx, indexKey(entry)); err != nil {
			return nil, err
		}
		for stored, err := range r.store.List(ctx, packagePrefix(entry.Digest), "") {
			if err == nil {
				err = r.store.Delete(ctx, stored.Key)
			}
			if err != nil {
				return nil, err
			}
		}
		if err := os.RemoveAll(r.unpacked(entry)); err != nil {
			return nil, err
		}
	}
	r.prune(ctx)
	return entries, nil
}

// added lists the added plugins whose name@version starts with prefix, with the highest version first.
func (r *Registry) added(ctx context.Context, prefix string) ([]Entry, error) {
	var entries []Entry
	for stored, err := range r.store.List(ctx, indexPrefix+prefix, "") {
		var entry Entry
		if err == nil {
			entry, err = r.readEntry(ctx, stored.Key)
		}
		if errors.Is(err, storage.ErrNotFound) { // removed meanwhile
			continue
		} else if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return compareVersions(b.Info.Version, a.Info.Version) })
	return entries, nil
}

func (r *Registry) readEntry(ctx context.Context, key string) (Entry, error) {
	encoded, err := r.store.Get(ctx, key)
	if err != nil {
		return Entry{}, err
	}
	var listed indexed
	if json.Unmarshal(encoded, &listed) != nil || listed.Format != format {
		return Entry{}, input.Errorf("%s in the store is damaged, or from a newer suffice; delete it and add the plugin again, or upgrade", key)
	}
	return listed.Entry, nil
}

var digits = regexp.MustCompile(`\d+`)

// compareVersions orders numbers by value, so that 1.10 follows 1.9, and puts 2.0-rc1 before 2.0.
func compareVersions(a, b string) int {
	key := func(version string) string {
		padded := digits.ReplaceAllStringFunc(version, func(number string) string { return fmt.Sprintf("%032s", number) })
		return strings.ReplaceAll(padded, "-", "!") + "#"
	}
	return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(a, b))
}
