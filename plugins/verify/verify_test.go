package verify_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/suffice-acq/suffice/plugins/builtin"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/plugins/scaffold"
	"github.com/suffice-acq/suffice/plugins/verify"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage/memory"
)

func TestMain(m *testing.M) {
	host.ServeBuiltin(builtin.All())
	os.Exit(m.Run())
}

func TestEveryBuiltinPasses(t *testing.T) {
	r := registry.New(builtin.All(), memory.New(), t.TempDir())
	for _, definition := range builtin.All() {
		info := definition.Info
		t.Run(fmt.Sprint(info.Name, info.Models), func(t *testing.T) {
			options := verify.Options{Log: io.Discard}
			if info.Name == "linear-replay" {
				dir := t.TempDir()
				if _, err := (scaffold.Plugin{Name: "x", Kind: plugin.KindSampler, Language: "python"}).Write(dir); err != nil {
					t.Fatal(err)
				}
				options.Data = filepath.Join(dir, "testdata")
			}
			report, err := verify.Entry(t.Context(), r, registry.BuiltinEntry(info), options)
			if t.Log(report.Results); err != nil || !report.Passed {
				t.Errorf("it does not pass: %v", err)
			}
		})
	}
}
