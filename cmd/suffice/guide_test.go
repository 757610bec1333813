package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/fixture"
)

// TestThePluginGuideEndsInAClearedRun types the guide's commands in an empty folder. Its one liberty is to name an
// interpreter, which spares it pip. Then it goes on with the same plugin: see testdata/after_guide.py.
func TestThePluginGuideEndsInAClearedRun(t *testing.T) {
	t.Parallel()
	python, dir := fixture.Python(t, "numpy", "grpc", "google.protobuf"), t.TempDir()
	run := func(program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SUFFICE_HOME="+filepath.Join(dir, "home"), "PYTHONPATH="+filepath.Join(dir, "mine"))
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return string(output)
	}
	var script string
	guide := fixture.Must(os.ReadFile(filepath.Join(fixture.Root(), "docs", "plugins.md")))
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(guide, -1) {
		script += string(block[1])
	}
	script = strings.Replace(script, "--lang python", fmt.Sprintf("--lang python --interpreter %q", python), 1)
	if output := run(fixture.Program(t, "sh"), "-ec", script); !strings.Contains(output, "Cleared after") || strings.Contains(output, "WARN") {
		t.Fatal(output)
	}
	run(python, fixture.Must(filepath.Abs(filepath.Join("testdata", "after_guide.py"))), fixture.FreePorts(t, 1)[0])
}
