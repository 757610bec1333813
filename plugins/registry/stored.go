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
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
)

// Add puts a draft into the store, under the name and version of each of its plugins. Adding the same content again
// is no error; other content under one of those versions is. The draft cannot be started afterwards.
func (r *Registry) Add(ctx context.Context, d *Draft) ([]Entry, error) {
	if err := d.describe(ctx); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(d.content)
	if err != nil {
		return nil, err
	}
	digest := hash(encoded)
	var entries []Entry
	for _, info := range append([]plugin.Info{d.content.Info}, d.content.More...) {
		entry := Entry{Info: info, Digest: digest, Shared: len(d.content.More) > 0}
		if slices.ContainsFunc(r.builtinEntries(), func(e Entry) bool { return Hides(e.Info, info) }) {
			return nil, input.Errorf("a built-in plugin is called %s; give yours another name", info.Name)
		}
		if err := r.checkVersion(ctx, entry, d.content); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	if err := r.upload(ctx, d, digest); err != nil {
		return nil, err
	}
	if err := r.store.Put(ctx, packageKey(digest), encoded); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		listed, _ := json.Marshal(indexed{format, entry})
		err := r.store.Create(ctx, indexKey(entry), listed)
		if errors.Is(err, storage.ErrExists) {
			err = r.checkVersion(ctx, entry, d.content)
		}
		if err != nil {
			return nil, err
		}
	}
	if dir := r.unpacked(entries[0]); os.MkdirAll(filepath.Dir(dir), 0o700) == nil {
		_ = os.Rename(d.dir, dir) // which only spares the first launch a fetch
	}
	return entries, claim(d.python.environment, digest)
}

// Hides reports whether a protocol that names an added plugin could get a built-in one instead.
func Hides(builtin, added plugin.Info) bool {
	if builtin.Name != added.Name || builtin.Kind != added.Kind {
		return false
	}
	return added.Kind == plugin.KindInstrument || len(added.Models) == 0 || slices.ContainsFunc(added.Models, builtin.Accepts)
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
	who := "the plugin"
	if entry.Shared {
		who = "each plugin of the folder"
	}
	return input.Errorf("%s has already been added, and differed in %s; a version never changes, so raise the version that %s declares", entry, what, who)
}

// Remove takes name@version, or every version of a name, out of the store, and returns what it removed.
func (r *Registry) Remove(ctx context.Context, use string) ([]Entry, error) {
	entries, err := r.Named(ctx, use)
	if err != nil {
		return nil, err
	}
	if entries = slices.DeleteFunc(entries, func(e Entry) bool { return !e.IsAdded() }); len(entries) == 0 {
		return nil, input.Errorf("%s is built in or attached; only added plugins can be removed", use)
	}
	for _, entry := range entries {
		if err := r.store.Delete(ctx, indexKey(entry)); err != nil {
			return nil, err
		}
		if err := r.removePackage(ctx, entry); err != nil {
			return nil, err
		}
	}
	r.prune(ctx)
	return entries, nil
}

// removePackage keeps a package for as long as another of its plugins is listed.
func (r *Registry) removePackage(ctx context.Context, entry Entry) error {
	if entry.Shared {
		listed, err := r.added(ctx, "")
		if err != nil || slices.ContainsFunc(listed, func(e Entry) bool { return e.Digest == entry.Digest }) {
			return err
		}
	}
	for stored, err := range r.store.List(ctx, packagePrefix(entry.Digest), "") {
		if err == nil {
			err = r.store.Delete(ctx, stored.Key)
		}
		if err != nil {
			return err
		}
	}
	return os.RemoveAll(r.unpacked(entry))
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
