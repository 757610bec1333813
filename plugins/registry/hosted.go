package registry

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
)

// hostedPrefix starts the digest of a plugin that lives in the program which started this one, as the functions of a
// Python notebook do. That program makes the plugin's version a hash of its code, so the digest rests on the version.
const hostedPrefix = "hosted-"

// IsHosted reports whether the plugin came through [Registry.Host].
func (e Entry) IsHosted() bool { return strings.HasPrefix(e.Digest, hostedPrefix) }

type hostedPlugin struct {
	Entry
	launch.Attachment
}

// hostedPlugins holds the newest first.
type hostedPlugins struct {
	mutex   sync.Mutex
	plugins []hostedPlugin
}

// Host lets protocols name a plugin that another process serves, for as long as this registry lives.
// It takes the place of a hosted plugin with the same name and version.
func (r *Registry) Host(ctx context.Context, a launch.Attachment) (Entry, error) {
	entry, err := attachedEntry(ctx, a)
	if err != nil {
		return Entry{}, err
	}
	entry.Digest = hostedPrefix + hash([]byte(entry.String()))
	r.hosted.mutex.Lock()
	defer r.hosted.mutex.Unlock()
	others := slices.DeleteFunc(r.hosted.plugins, func(p hostedPlugin) bool { return p.Digest == entry.Digest })
	r.hosted.plugins = slices.Insert(others, 0, hostedPlugin{entry, a})
	return entry, nil
}

func (h *hostedPlugins) named(name string) (entries []Entry) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, p := range h.plugins {
		if p.Info.Name == name {
			entries = append(entries, p.Entry)
		}
	}
	return entries
}

func (h *hostedPlugins) program(entry Entry) (Program, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	at := slices.IndexFunc(h.plugins, func(p hostedPlugin) bool { return p.Digest == entry.Digest })
	if at < 0 {
		return Program{}, input.Errorf("%s is a function in a Python script or notebook, and runs only from there", entry)
	}
	attachment := h.plugins[at].Attachment
	connect := func(context.Context, func(string)) (*launch.Process, error) { return attachment.Connect() }
	return Program{Processes: 1, Startup: math.MaxInt64, Start: connect}, nil
}
