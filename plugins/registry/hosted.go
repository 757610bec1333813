package registry

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// hostedPrefix starts the digest of a plugin that lives in the program which started this one, as the functions of a
// Python notebook do. That program makes the plugin's version a hash of its code, so the digest rests on the version.
const hostedPrefix = "hosted-"

// IsHosted reports whether the plugin came through [Registry.Host].
func (e Entry) IsHosted() bool { return strings.HasPrefix(e.Digest, hostedPrefix) }

type hostedPlugin struct {
	Entry
	number uint32 // by which the link knows it
}

// hostedPlugins holds the newest first.
type hostedPlugins struct {
	mutex   sync.Mutex
	plugins []hostedPlugin
	link    atomic.Pointer[link] // the newest, which may have closed
}

// Host lets protocols name a plugin that is served over the link (see [Registry.ServeLink]), for as long as this registry lives.
// It takes the place of a hosted plugin with the same name and version.
func (r *Registry) Host(ctx context.Context, number uint32) (Entry, error) {
	if r.hosted.link.Load() == nil {
		return Entry{}, input.Errorf("open the link before naming a plugin")
	}
	info, _, err := r.hosted.client(number).Describe(ctx)
	if err != nil {
		return Entry{}, err
	}
	if err := info.Validate(); err != nil {
		return Entry{}, err
	}
	entry := Entry{Info: info}
	entry.Digest = hostedPrefix + hash([]byte(entry.String()))
	r.hosted.mutex.Lock()
	defer r.hosted.mutex.Unlock()
	others := slices.DeleteFunc(r.hosted.plugins, func(p hostedPlugin) bool { return p.Digest == entry.Digest })
	r.hosted.plugins = slices.Insert(others, 0, hostedPlugin{entry, number})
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
	client := h.client(h.plugins[at].number)
	connect := func(context.Context, func(string)) (*launch.Process, error) { return launch.Reached(client), nil }
	return Program{Processes: 1, Startup: math.MaxInt64, Start: connect}, nil
}

func (h *hostedPlugins) client(number uint32) *plugin.Client {
	return plugin.NewStreamClient(func(ctx context.Context) (plugin.Stream, error) {
		return &linkStream{life: ctx, number: number, newest: &h.link, responses: make(chan *pb.CallResponse)}, nil
	})
}
