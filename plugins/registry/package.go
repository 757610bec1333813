package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Package is everything that an added plugin is made of. Its digest is the SHA-256 of its JSON.
type Package struct {
	Format   int         `json:"format"`
	Info     plugin.Info `json:"info"`
	Manifest Manifest    `json:"manifest"`
	Files    []File      `json:"files"`
	Platform string      `json:"platform,omitempty"` // that a Go plugin was compiled for
	Lock     *Lock       `json:"lock,omitempty"`     // of a Python plugin
}

// A File is one file of a package.
type File struct {
	Path       string `json:"path"` // slash-separated
	Size       int64  `json:"size"`
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable,omitempty"`
}

const format = 1

// The keys in the store. A package's entry in the index is written last and removed first.
const indexPrefix = "plugins/index/"

func indexKey(e Entry) string            { return indexPrefix + e.String() + ".json" }
func packagePrefix(digest string) string { return "plugins/packages/" + digest + "/" }
func packageKey(digest string) string    { return packagePrefix(digest) + "package.json" }

// pieceSize bounds the memory that a file of weights takes on its way to and from the store.
const pieceSize = 32 << 20

func pieceKey(digest string, f File, offset int64) string {
	return fmt.Sprintf("%s%s-%d", packagePrefix(digest), f.SHA256, offset/pieceSize)
}

var digestPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Package reads what an added plugin is made of, and checks it against the entry's digest.
func (r *Registry) Package(ctx context.Context, entry Entry) (Package, error) {
	if !entry.IsAdded() {
		return Package{}, input.Errorf("%s has no package in the store", entry)
	}
	encoded, err := r.store.Get(ctx, packageKey(entry.Digest))
	if err != nil {
		return Package{}, missing(entry, err)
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
