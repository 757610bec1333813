package verify_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/builtin"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/plugins/verify"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage/memory"
)

func TestMain(m *testing.M) {
	host.ServeBuiltin(builtin.All())
	os.Exit(m.Run())
}

// The other examples need JAX or PyTorch, which are too large to install for a test.
func TestTheBARTExamplePasses(t *testing.T) {
	release := fixture.Must(exec.Command(fixture.Program(t, "bart"), "version").Output())
	dir, manifest := t.TempDir(), fmt.Appendf(nil, "python: plugin.py\ninterpreter: %q", fixture.Python(t, "numpy", "grpc", "google.protobuf"))
	example := os.DirFS(filepath.Join(fixture.Root(), "examples", "plugins", "bart"))
	if err := errors.Join(os.CopyFS(dir, example), os.WriteFile(filepath.Join(dir, "plugin.yaml"), manifest, 0o600)); err != nil {
		t.Fatal(err)
	}
	options := verify.Options{Log: io.Discard, Settings: map[string]any{"iterations": 2, "release": strings.TrimSpace(string(release))}}
	if report, err := verify.Folder(t.Context(), registry.New(builtin.All(), memory.New(), t.TempDir()), dir, options); err != nil || !report.Passed {
		t.Errorf("got %v, %v", report.Results, err)
	}
}

func TestEveryBuiltinPasses(t *testing.T) {
	r := registry.New(builtin.All(), memory.New(), t.TempDir())
	for _, definition := range builtin.All() {
		info := definition.Info
		t.Run(fmt.Sprint(info.Name, info.Models), func(t *testing.T) {
			options := verify.Options{Log: io.Discard}
			if len(info.Models) == 0 && info.Kind == plugin.KindMetric { // most of them need images
				options.Instrument = "mri-replay"
			}
			if info.Task && info.Declares("mask") {
				mask := filepath.Join(t.TempDir(), "mask.npy")
				options.Instrument, options.Settings = "", map[string]any{"mask": mask}
				if err := array.Save(mask, array.Ints(0, 1, 1, 0)); err != nil {
					t.Fatal(err)
				}
			}
			report, err := verify.Entry(t.Context(), r, registry.BuiltinEntry(info), options)
			if t.Log(report.Results); err != nil || !report.Passed {
				t.Errorf("it does not pass: %v", err)
			}
		})
	}
}
