// Package registry knows the plugins that a protocol may name: the built-in ones, and the packages that an operator
// has added to the store.
package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
)

// An Entry is one version of a plugin.
type Entry struct {
	Info plugin.Info `json:"info"`
	// Digest changes whenever the plugin's results may. It is part of a calibration's fingerprint.
	Digest  string `json:"digest"`
	Builtin bool   `json:"builtin"`
}

// String is name@version.
func (e Entry) String() string { return e.Info.Name + "@" + e.Info.Version }

// A Registry finds plugins by name. It is safe for concurrent use.
type Registry struct {
	builtins []plugin.Definition
	store    storage.Store
	cacheDir string
}

// New returns the registry of the given built-ins and of the packages in store, which it unpacks under cacheDir.
func New(builtins []plugin.Definition, store storage.Store, cacheDir string) *Registry {
	return &Registry{builtins, store, cacheDir}
}

// BuiltinEntry is the entry of a built-in. Its digest rests on what it declares, so rebuilding suffice keeps calibrations.
func BuiltinEntry(info plugin.Info) Entry {
	declared := fmt.Appendf(nil, "builtin %q %q %q", info.Name, info.Models, info.Version)
	return Entry{Info: info, Digest: fmt.Sprintf("%x", sha256.Sum256(declared)), Builtin: true}
}

// Definition is the built-in that an entry stands for.
func (r *Registry) Definition(entry Entry) (plugin.Definition, error) {
	for _, d := range r.builtins {
		if d.Info.Kind == entry.Info.Kind && BuiltinEntry(d.Info).Digest == entry.Digest {
			return d, nil
		}
	}
	return plugin.Definition{}, input.Errorf("this build of suffice has no %s %s; use the same release everywhere, or calibrate again", entry.Info.Kind, entry)
}

// List returns every plugin, by kind and then by name.
func (r *Registry) List(context.Context) ([]Entry, error) {
	var entries []Entry
	for _, d := range r.builtins {
		entries = append(entries, BuiltinEntry(d.Info))
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Info.Kind, b.Info.Kind), cmp.Compare(a.Info.Name, b.Info.Name))
	})
	return entries, nil
}

// Find returns the plugin that use names, as name or name@version. It must accept the model, unless that is empty.
func (r *Registry) Find(ctx context.Context, kind plugin.Kind, use, model string) (Entry, error) {
	all, err := r.List(ctx)
	if err != nil {
		return Entry{}, err
	}
	name, version, _ := strings.Cut(use, "@")
	var names, models []string
	for _, e := range all {
		if e.Info.Kind != kind {
			continue
		}
		names = append(names, e.Info.Name)
		if e.Info.Name == name && (version == "" || version == e.Info.Version) {
			if model == "" || e.Info.Accepts(model) {
				return e, nil
			}
			models = append(models, e.Info.Models...)
		}
	}
	if models != nil {
		return Entry{}, input.Errorf("the %s %s works with %s, not with %s", kind, use, strings.Join(models, " and "), model)
	}
	return Entry{}, input.Unknown(string(kind), use, slices.Compact(names))
}
