// Package registry knows the plugins that a protocol may name: the built-in ones, and the packages that an operator
// has added to the store.
package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
)

// An Entry is one version of a plugin.
type Entry struct {
	Info plugin.Info `json:"info"`
	// Digest changes whenever the plugin's results may. It is part of a calibration's fingerprint.
	Digest  string `json:"digest"`
	Builtin bool   `json:"builtin"`
	// Shared says that the package holds other plugins too, which have the same digest.
	Shared bool `json:"shared,omitempty"`
}

// String is name@version.
func (e Entry) String() string { return e.Info.Name + "@" + e.Info.Version }

// IsAdded reports whether the plugin has a package in the store: it is neither built in nor under a debugger.
func (e Entry) IsAdded() bool { return !e.Builtin && digestPattern.MatchString(e.Digest) }

// A Registry finds plugins by name. It is safe for concurrent use.
type Registry struct {
	builtins []plugin.Definition
	store    storage.Store
	cacheDir string
	hosted   hostedPlugins
}

// New returns the registry of the given built-ins and of the packages in store, which it unpacks under cacheDir.
func New(builtins []plugin.Definition, store storage.Store, cacheDir string) *Registry {
	if absolute, err := filepath.Abs(cacheDir); err == nil {
		cacheDir = absolute // plugins run in folders of their own
	}
	return &Registry{builtins: builtins, store: store, cacheDir: cacheDir}
}

// BuiltinEntry is the entry of a built-in. Its digest rests on what it declares, so rebuilding suffice keeps calibrations.
func BuiltinEntry(info plugin.Info) Entry {
	declared := fmt.Appendf(nil, "builtin %q %q %q", info.Name, info.Models, info.Version)
	return Entry{Info: info, Digest: hash(declared), Builtin: true}
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Definition is the built-in that an entry stands for.
func (r *Registry) Definition(entry Entry) (plugin.Definition, error) {
	for _, d := range r.builtins {
		if d.Info.Kind == entry.Info.Kind && BuiltinEntry(d.Info).Digest == entry.Digest {
			return d, nil
		}
	}
	return plugin.Definition{}, input.Errorf("this build of suffice has no %s %s; use the same release everywhere, or calibrate again", entry.Info.Kind, entry)
}

// List returns every plugin: by kind, then by name, then with the highest version first.
func (r *Registry) List(ctx context.Context) ([]Entry, error) {
	entries, err := r.added(ctx, "")
	entries = slices.Concat(r.builtinEntries(), []Entry{Ask}, entries)
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Info.Kind, b.Info.Kind), cmp.Compare(a.Info.Name, b.Info.Name))
	})
	return entries, err
}

func (r *Registry) builtinEntries() []Entry {
	entries := make([]Entry, len(r.builtins))
	for i, d := range r.builtins {
		entries[i] = BuiltinEntry(d.Info)
	}
	return entries
}

// Named returns the plugins of any kind that use names, as name or name@version, with the highest version first.
func (r *Registry) Named(ctx context.Context, use string) ([]Entry, error) {
	if use == Ask.Info.Name || use == Ask.String() {
		return []Entry{Ask}, nil
	}
	return r.named(ctx, "", use, "")
}

// Find returns the plugin that use names: name@version, or a name alone for its highest version.
// The plugin must accept the model, unless that is empty.
func (r *Registry) Find(ctx context.Context, kind plugin.Kind, use, model string) (Entry, error) {
	entries, err := r.named(ctx, kind, use, model)
	if err != nil {
		return Entry{}, err
	}
	var models []string
	for _, e := range entries {
		if model == "" || e.Info.Accepts(model) {
			return e, nil
		}
		models = append(models, e.Info.Models...)
		if !e.Builtin {
			break // an older version must be asked for by its number
		}
	}
	return Entry{}, input.Errorf("the %s %s works with %s, not with %s", kind, use, strings.Join(models, " and "), model)
}

// named returns at least one entry, or an error. An empty kind means any.
func (r *Registry) named(ctx context.Context, kind plugin.Kind, use, model string) ([]Entry, error) {
	name, version, pinned := strings.Cut(use, "@")
	entries, err := r.withName(ctx, name, kind, model)
	if err != nil {
		return nil, err
	}
	ofKind := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return kind != "" && e.Info.Kind != kind })
	switch {
	case len(entries) == 0:
		return nil, r.unknown(ctx, kind, name)
	case len(ofKind) == 0:
		return nil, input.Errorf("%s is of the kind %s, not %s", name, entries[0].Info.Kind, kind)
	}
	var versions []string
	found := slices.DeleteFunc(ofKind, func(e Entry) bool {
		versions = append(versions, e.String())
		return pinned && e.Info.Version != version
	})
	if len(found) == 0 {
		return nil, input.Unknown("version", use, slices.Compact(versions))
	}
	return found, nil
}

// withName asks the store only if no built-in of that name is of the kind, and accepts the model.
func (r *Registry) withName(ctx context.Context, name string, kind plugin.Kind, model string) ([]Entry, error) {
	if entries := r.hosted.named(name); len(entries) > 0 {
		return entries, nil
	}
	if attachment, err := launch.Attached(); err != nil {
		return nil, err
	} else if name != "" && attachment.Name == name {
		entry, err := attachedEntry(ctx, attachment)
		return []Entry{entry}, err
	}
	builtins := slices.DeleteFunc(r.builtinEntries(), func(e Entry) bool { return e.Info.Name != name })
	serves := func(e Entry) bool { return e.Info.Kind == kind && (model == "" || e.Info.Accepts(model)) }
	if slices.ContainsFunc(builtins, serves) || storage.CheckKey(name) != nil || strings.Contains(name, "/") {
		return builtins, nil
	}
	added, err := r.added(ctx, name+"@")
	return append(added, builtins...), err
}

func (r *Registry) unknown(ctx context.Context, kind plugin.Kind, name string) error {
	all, err := r.List(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, e := range all {
		if kind == "" || e.Info.Kind == kind {
			names = append(names, e.Info.Name)
		}
	}
	return input.Unknown(cmp.Or(string(kind), "plugin"), name, slices.Compact(names))
}
