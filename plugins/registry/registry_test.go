package registry_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/memory"
)

// With the argument "as-plugin" the test program is an estimator that returns the file "weights" of its folder.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "as-plugin" {
		name, version, _ := strings.Cut(string(fixture.Must(os.ReadFile("name"))), "@")
		plugin.Serve(plugin.Definition{
			Info: plugin.Info{Name: name, Version: version, Kind: plugin.KindEstimator, Models: []string{"linear/v1"}},
			New:  func(context.Context, plugin.Config) (any, error) { return reader{}, nil },
		})
	}
	os.Exit(m.Run())
}

type reader struct{}

func (reader) Estimate(context.Context, plugin.EstimateRequest) (array.Array, error) {
	weights, err := os.ReadFile("weights")
	return array.New(weights), err
}

var builtins = []plugin.Definition{
	{Info: plugin.Info{Name: "variance", Version: "1", Kind: plugin.KindPolicy, Models: []string{"a/v1"}}},
	{Info: plugin.Info{Name: "variance", Version: "1", Kind: plugin.KindPolicy, Models: []string{"b/v1"}}},
	{Info: plugin.Info{Name: "taken", Version: "1", Kind: plugin.KindEstimator}},
}

func write(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return dir
}

func folder(t *testing.T, name, weights string) string {
	manifest := fmt.Sprintf("command: [%q, as-plugin]\nignore: [notes/, /name.old, '**/*.ckpt', 'logs/**', 'data\\raw']", fixture.Must(os.Executable()))
	return write(t, t.TempDir(), map[string]string{"plugin.yaml": manifest, "name": name, "weights": weights})
}

func add(t *testing.T, r *registry.Registry, dir string) (registry.Entry, error) {
	draft, err := r.Build(t.Context(), dir, io.Discard)
	if err != nil {
		return registry.Entry{}, err
	}
	defer draft.Close()
	entries, err := r.Add(t.Context(), draft)
	if err != nil {
		return registry.Entry{}, err
	}
	return entries[0], nil
}

func weightsOf(t *testing.T, r *registry.Registry, entry registry.Entry) string {
	process := fixture.Must(fixture.Must(r.Prepare(t.Context(), entry, io.Discard)).Start(t.Context(), func(string) {}))
	defer process.Close()
	remote := fixture.Must(process.Configure(t.Context(), plugin.Config{}))
	return string(fixture.Must(remote.Estimate(t.Context(), plugin.EstimateRequest{})).Bytes())
}

func expectRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if !input.IsError(err) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want bad input with %q", err, words)
	}
}

func keys(t *testing.T, store storage.Store) (all []string) {
	for entry := range store.List(t.Context(), "", "") {
		all = append(all, entry.Key)
	}
	return all
}

func TestFind(t *testing.T) {
	r := registry.New(builtins, memory.New(), t.TempDir())
	for _, name := range []string{"mine@1.9", "mine@1.10", "mine@1.10-rc1", "mine-too@7"} {
		fixture.Must(add(t, r, folder(t, name, "")))
	}
	for use, want := range map[string]string{"mine": "mine@1.10", "mine@1.9": "mine@1.9"} {
		if got, err := r.Find(t.Context(), plugin.KindEstimator, use, "linear/v1"); got.String() != want {
			t.Errorf("%s is %v, %v", use, got, err)
		}
	}
	if got, _ := r.Find(t.Context(), plugin.KindPolicy, "variance", "b/v1"); got.Digest != registry.BuiltinEntry(builtins[1].Info).Digest {
		t.Errorf("the model chose %+v", got)
	}
	for use, words := range map[string]string{
		"mien": `did you mean "mine"`, "mine@2": "unknown version", "variance": "of the kind policy", "../x y": "unknown estimator", "mine": "not with b/v1",
	} {
		_, err := r.Find(t.Context(), plugin.KindEstimator, use, "b/v1")
		expectRefusal(t, err, words)
	}
}

func TestAVersionNeverChanges(t *testing.T) {
	store := memory.New()
	r, dir := registry.New(builtins, store, t.TempDir()), folder(t, "mine@1", "old")
	first := fixture.Must(add(t, r, dir))
	write(t, dir, map[string]string{".env": "secret", "notes/a": "", "venv/pyvenv.cfg": "", "__pycache__/a.pyc": ""})
	write(t, dir, map[string]string{"name.old": "", "a/b/c.ckpt": "", "logs/1/2": "", "data/raw/scan.h5": ""})
	if again, err := add(t, r, dir); err != nil || again.Digest != first.Digest {
		t.Errorf("ignored files changed the digest: %v", err)
	}
	_, err := add(t, r, write(t, dir, map[string]string{"weights": "new"}))
	expectRefusal(t, err, "differed in weights; a version never changes")
	if got := weightsOf(t, r, first); got != "old" {
		t.Errorf("it runs with weights %q", got)
	}
	_, err = add(t, r, folder(t, "taken@1", ""))
	expectRefusal(t, err, "built-in")

	if _, err := r.Remove(t.Context(), "mine"); err != nil || len(keys(t, store)) > 0 {
		t.Errorf("removing left %q, %v", keys(t, store), err)
	}
	if second := fixture.Must(add(t, r, dir)); second.Digest == first.Digest {
		t.Error("other weights have the same digest")
	}
	_, err = r.Prepare(t.Context(), first, io.Discard)
	expectRefusal(t, err, "no longer in the store")
}

func TestAnotherMachineFetchesAndChecksAtEveryLaunch(t *testing.T) {
	store, cache := memory.New(), t.TempDir()
	weights := strings.Repeat("0123456", 5<<20) // more than one piece
	entry := fixture.Must(add(t, registry.New(nil, store, t.TempDir()), folder(t, "mine@1", weights)))
	other := registry.New(nil, store, cache)
	fixture.Must(other.Prepare(t.Context(), entry, io.Discard))
	copied := write(t, filepath.Join(cache, "packages", entry.Digest), map[string]string{"weights": "changed", "numpy.py": ""})
	if weightsOf(t, other, entry) != weights {
		t.Error("changed weights ran")
	}
	if _, err := os.Stat(filepath.Join(copied, "numpy.py")); err == nil {
		t.Error("a stray file stayed")
	}
}

func TestAnAlteredStoreIsRefused(t *testing.T) {
	store := memory.New()
	entry := fixture.Must(add(t, registry.New(nil, store, t.TempDir()), folder(t, "mine@1", "weights")))
	for _, key := range keys(t, store)[1:] { // all but the index
		was := fixture.Must(store.Get(t.Context(), key))
		_ = store.Put(t.Context(), key, append([]byte(" "), was...))
		_, err := registry.New(nil, store, t.TempDir()).Prepare(t.Context(), entry, io.Discard)
		expectRefusal(t, err, "does not match its digest")
		_ = store.Put(t.Context(), key, was)
	}
}

type unreachable struct{ storage.Store }

func (unreachable) Get(context.Context, string) ([]byte, error) {
	return nil, errors.New("connection refused")
}

func TestAStoreFaultIsNotThePlugins(t *testing.T) {
	store := memory.New()
	entry := fixture.Must(add(t, registry.New(nil, store, t.TempDir()), folder(t, "mine@1", "weights")))
	_, err := registry.New(nil, unreachable{store}, t.TempDir()).Prepare(t.Context(), entry, io.Discard)
	if !errors.Is(err, registry.ErrStore) || input.IsError(err) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWhatIsIdleAndUnneededIsDeleted(t *testing.T) {
	cache := t.TempDir()
	r := registry.New(nil, memory.New(), cache)
	entry, gone := fixture.Must(add(t, r, folder(t, "mine@1", ""))), strings.Repeat("0", 64)
	stays := map[string]bool{
		"python/a/needed-by-" + entry.Digest: true, "python/b/needed-by-" + gone: false, "python/c/ready": false,
		"packages/" + entry.Digest + "/name": true, "packages/" + gone + "/name": false, "drafts/1/name": false,
	}
	for name := range stays {
		write(t, cache, map[string]string{name: ""})
		_ = os.Chtimes(filepath.Dir(filepath.Join(cache, name)), time.Time{}, time.Now().AddDate(0, 0, -8))
	}
	write(t, cache, map[string]string{"python/recent/ready": ""})
	stays["python/recent/ready"] = true
	fixture.Must(r.Prepare(t.Context(), entry, io.Discard))
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(cache, name)); (err == nil) != want {
			t.Errorf("%s must stay: %v", name, want)
		}
	}
}

func TestAnotherStoreLeavesARunningPluginAlone(t *testing.T) {
	cache := t.TempDir()
	first, second := registry.New(nil, memory.New(), cache), registry.New(nil, memory.New(), cache)
	entry := fixture.Must(add(t, first, folder(t, "mine@1", "")))
	process := fixture.Must(fixture.Must(first.Prepare(t.Context(), entry, io.Discard)).Start(t.Context(), func(string) {}))
	defer process.Close()
	dir := filepath.Join(cache, "packages", entry.Digest)
	fixture.Must(0, os.Chtimes(dir, time.Time{}, time.Now().AddDate(0, 0, -8)))
	fixture.Must(add(t, second, folder(t, "other@1", "")))
	if _, err := os.Stat(dir); err != nil {
		t.Error(err)
	}
}

func TestBadManifests(t *testing.T) {
	r := registry.New(nil, memory.New(), t.TempDir())
	for manifest, words := range map[string]string{
		"":                                    "exactly one",
		"pyton: a.py":                         `did you mean "python"`,
		"python: ../a.py":                     "not in the plugin's folder",
		"command: [a]\nprocesses: 0":          "`processes`",
		"command: [a]\nstartup: 600":          "a time such as",
		"ignore: [*.ckpt]":                    "single quotes",
		"command: [a]\nenv: [AWS_SECRET_KEY]": "host's own keys",
		"command: node main.js":               "must be a list",
		"command: [a]\nignore: ['!keep']":     "`ignore` cannot take",
		"command: [a]\nenv: [A=1]":            "only whole names",
		"command: [./missing]":                "does not start",
		"\ufeffcommand: [./missing]\r\n":      "does not start",
	} {
		_, err := add(t, r, write(t, t.TempDir(), map[string]string{"plugin.yaml": manifest}))
		expectRefusal(t, err, words)
	}
}
