package scaffold_test

import (
	"go/format"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/plugins/scaffold"
	"github.com/suffice-acq/suffice/plugins/verify"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/plugintest"
	"github.com/suffice-acq/suffice/sdk/protocol"
	"github.com/suffice-acq/suffice/storage/memory"
)

func write(t *testing.T, p scaffold.Plugin) string {
	t.Helper()
	dir := t.TempDir()
	if _, err := p.Write(dir); err != nil {
		t.Fatal(err)
	}
	if _, err := protocol.Load(filepath.Join(dir, "protocol.yaml")); err != nil {
		t.Error(err)
	}
	return dir
}

func expectVerified(t *testing.T, dir string) {
	t.Helper()
	report, err := verify.Folder(t.Context(), registry.New(nil, memory.New(), t.TempDir()), dir, verify.Options{Log: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range report.Results {
		if result.Status != plugintest.Pass {
			t.Error(result)
		}
	}
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestPythonPluginsPassUntouched(t *testing.T) {
	t.Parallel()
	python := fixture.Python(t, "numpy", "grpc", "google.protobuf")
	for _, kind := range plugin.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			dir := write(t, scaffold.Plugin{Name: "mine", Kind: kind, Language: "python", Interpreter: python})
			run(t, dir, python, "-m", "unittest", "test_plugin")
			expectVerified(t, dir)
		})
	}
}

// All kinds are built in one folder, so that its copy of the SDK is compiled once. Linking each still takes seconds,
// so in the short form the instrument's own test and the sampler stand for the rest.
func TestGoPluginsPassUntouched(t *testing.T) {
	t.Parallel()
	shared := write(t, scaffold.Plugin{Name: "mine", Kind: plugin.KindInstrument, Language: "go"})
	run(t, shared, fixture.Program(t, "go"), "test", "-vet=off", "-ldflags=-s -w")
	for _, kind := range plugin.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			code := fixture.Must(os.ReadFile(filepath.Join(write(t, scaffold.Plugin{Name: "mine", Kind: kind, Language: "go"}), "main.go")))
			if formatted, err := format.Source(code); err != nil || string(formatted) != string(code) {
				t.Errorf("the code is not formatted: %v", err)
			}
			if kind != plugin.KindSampler && !fixture.Long() {
				return
			}
			if err := os.WriteFile(filepath.Join(shared, "main.go"), code, 0o600); err != nil {
				t.Fatal(err)
			}
			expectVerified(t, shared)
		})
	}
}

func TestGoPluginsRequireWhatSufficeDoes(t *testing.T) {
	ours := string(fixture.Must(os.ReadFile(filepath.Join(fixture.Root(), "go.sum"))))
	for line := range strings.Lines(string(fixture.Must(os.ReadFile("templates/go/go.sum.tmpl")))) {
		if !strings.Contains(ours, line) {
			t.Errorf("update the templates go.mod and go.sum: suffice no longer has %s", line)
		}
	}
}
