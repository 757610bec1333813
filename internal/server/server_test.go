package server

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/suffice-acq/suffice/internal/fixture"
)

// The API as a whole is tested on a real server, in the package system.

func TestOpenAPIDescribesEveryRoute(t *testing.T) {
	var document struct{ Paths map[string]map[string]any }
	if err := yaml.Unmarshal(description, &document); err != nil {
		t.Fatal(err)
	}
	var described []string
	for path, operations := range document.Paths {
		delete(operations, "parameters")
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	slices.Sort(described)
	if routes := slices.Sorted(maps.Keys(new(Server).api())); !slices.Equal(described, routes) {
		t.Errorf("described %q\nserved %q", described, routes)
	}
}

func TestRootsConfineCallers(t *testing.T) {
	top := fixture.Must(filepath.EvalSymlinks(t.TempDir()))
	at := func(name string) string { return filepath.Join(top, name) }
	for _, file := range []string{"data/scans/a", "data/leaky/a", "data-private/a", "more/b"} {
		fixture.Must(0, os.MkdirAll(filepath.Dir(at(file)), 0o700))
		fixture.Must(0, os.WriteFile(at(file), nil, 0o600))
	}
	for link, target := range map[string]string{
		"alias": "data", "data/scans/loop": "data/scans", "data/near": "more/b", "data/far": "data-private", "data/leaky/b": "data-private/a",
	} {
		if err := os.Symlink(at(target), at(link)); err != nil {
			t.Skip(err)
		}
	}
	r := fixture.Must(newRoots([]string{at("alias"), at("more")}))
	for name, want := range map[string]string{
		"scans/a": at("data/scans/a"), "scans": at("data/scans"), at("alias/scans/a"): at("data/scans/a"), "b": at("more/b"), "near": at("more/b"),
		"far": "", "far/a": "", "leaky": "", "../data-private/a": "", at("data-private/a"): "", "..": "", "missing": "", "a\x00": "",
	} {
		if got, err := r.find(name); got != want || (err == nil) != (want != "") {
			t.Errorf("find(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestKnownHost(t *testing.T) {
	for host, want := range map[string]bool{
		"127.0.0.1:8642": true, "[::1]:8642": true, "LOCALHOST": true, "localhost.other.example": false, "127.0.0.1.other.example:80": false,
	} {
		if knownHost(host, []string{"localhost"}) != want {
			t.Errorf("knownHost(%q) is not %v", host, want)
		}
	}
}
