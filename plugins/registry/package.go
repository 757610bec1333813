package registry

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Package is everything that an added plugin is made of. Its digest is the SHA-256 of its JSON.
type Package struct {
	Format   int           `json:"format"`
	Info     plugin.Info   `json:"info"`
	More     []plugin.Info `json:"more,omitempty"` // the further plugins that its process serves
	Manifest Manifest      `json:"manifest"`
	Files    []File        `json:"files"`
	Outside  []File        `json:"outside,omitempty"`  // that its command names by absolute paths
	Platform string        `json:"platform,omitempty"` // that a Go plugin was compiled for
	Lock     *Lock         `json:"lock,omitempty"`     // of a Python plugin
}

const format = 1

// The keys in the store. A package's entry in the index is written last and removed first.
const indexPrefix = "plugins/index/"

func indexKey(e Entry) string            { return indexPrefix + e.String() + ".json" }
func packagePrefix(digest string) string { return "plugins/packages/" + digest + "/" }
func packageKey(digest string) string    { return packagePrefix(digest) + "package.json" }

var digestPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Package reads what an added plugin is made of, and checks it against the entry's digest.
func (r *Registry) Package(ctx context.Context, entry Entry) (Package, error) {
	if !entry.IsAdded() {
		return Package{}, input.Errorf("%s has no package in the store", entry)
	}
	encoded, err := r.get(ctx, entry, packageKey(entry.Digest))
	if err != nil {
		return Package{}, err
	}
	var p Package
	if hash(encoded) != entry.Digest || json.Unmarshal(encoded, &p) != nil {
		return Package{}, altered(entry, "its list of files")
	}
	if p.Format != format {
		return Package{}, input.Errorf("%s was added by a newer suffice; upgrade this one", entry)
	}
	return p, nil
}

// changesFrom names what differs from an earlier package.
func (p Package) changesFrom(earlier Package) (changes []string) {
	now, then := byPath(slices.Concat(p.Files, p.Outside)), byPath(slices.Concat(earlier.Files, earlier.Outside))
	all := maps.Clone(now)
	maps.Copy(all, then)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if now[name] != then[name] {
			changes = append(changes, name)
		}
	}
	if !reflect.DeepEqual(p.Lock, earlier.Lock) {
		changes = append(changes, "what its Python has installed")
	}
	return changes
}
