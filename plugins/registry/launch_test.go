package registry_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/fixture"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage/memory"
)

func TestAPluginThatNeverGreetsIsExplained(t *testing.T) {
	r, sh := registry.New(nil, memory.New(), t.TempDir()), fixture.Program(t, "sh")
	for rest, words := range map[string]string{
		"'echo no module named torch >&2; exit 3']": "exit status 3). It last printed:\n  no module named torch",
		"'sleep 1000']\nstartup: 50ms":              "no handshake within 50ms",
	} {
		_, err := add(t, r, write(t, t.TempDir(), map[string]string{"plugin.yaml": fmt.Sprintf("command: [%q, -c, %s", sh, rest)}))
		expectRefusal(t, err, words)
	}
}

func TestLoadingMayTakeLongerThanGoPluginsMinute(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("it sleeps for a minute, so it runs only in CI")
	}
	t.Parallel()
	manifest := fmt.Sprintf(`command: [%q, -c, 'sleep 62; exec "$0" as-plugin', %q]`, fixture.Program(t, "sh"), fixture.Must(os.Executable()))
	dir := write(t, folder(t, "slow@1", ""), map[string]string{"plugin.yaml": manifest})
	if _, err := add(t, registry.New(nil, memory.New(), t.TempDir()), dir); err != nil {
		t.Error(err)
	}
}

func TestAnAttachedPluginHasADigestOfItsOwn(t *testing.T) {
	r := registry.New(nil, memory.New(), t.TempDir())
	added := fixture.Must(add(t, r, folder(t, "mine@1", "added")))
	debugged := exec.CommandContext(t.Context(), fixture.Must(os.Executable()), "as-plugin", "--debug")
	debugged.Dir = folder(t, "mine@1", "being edited")
	lines := bufio.NewScanner(fixture.Must(debugged.StdoutPipe()))
	if err := debugged.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = debugged.Wait() })
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "SUFFICE_ATTACH=") {
	}
	t.Setenv("SUFFICE_ATTACH", strings.TrimPrefix(lines.Text(), "SUFFICE_ATTACH="))
	attached := fixture.Must(r.Find(t.Context(), plugin.KindEstimator, "mine", ""))
	if attached.Digest == added.Digest || weightsOf(t, r, attached) != "being edited" || weightsOf(t, r, added) != "added" {
		t.Errorf("%+v and %+v are mixed up", attached, added)
	}
	t.Setenv("SUFFICE_ATTACH", "")
	_, err := r.Prepare(t.Context(), attached, io.Discard)
	expectRefusal(t, err, "debugger")
}

func TestChangedPythonDependenciesAreRefused(t *testing.T) {
	python, site, source := fixture.Python(t, "numpy", "grpc", "google.protobuf"), t.TempDir(), t.TempDir()
	t.Setenv("PYTHONPATH", site)
	write(t, source, map[string]string{"lab/__init__.py": "", "lab/data/net.pt": "1"})
	write(t, site, map[string]string{
		"solver.dist-info/METADATA": "Name: solver\nVersion: 1.0\n", "lab.dist-info/METADATA": "Name: lab\nVersion: 0.1\n",
		"net.dist-info/METADATA": "Name: net\nVersion: 1\n", "net.dist-info/direct_url.json": `{"url": "file:///net", "dir_info": {}}`,
		"net.dist-info/RECORD": "net/w.pt,sha256=old,1\n", "net/w.pt": "",
		"lab.dist-info/direct_url.json": fmt.Sprintf(`{"url": "file://%s", "dir_info": {"editable": true}}`, filepath.ToSlash(source)),
	})
	r := registry.New(nil, memory.New(), t.TempDir())
	entry := fixture.Must(add(t, r, write(t, t.TempDir(), map[string]string{
		"plugin.yaml": fmt.Sprintf("python: m.py\ninterpreter: %q\nenv: [PYTHONPATH]", python),
		"m.py":        "import suffice\nclass M(suffice.Metric):\n  name, version = 'm', 1\n  def score(self, r): ...\nsuffice.serve(M)",
	})))
	write(t, site, map[string]string{"linter.dist-info/METADATA": "Name: linter\nVersion: 3\n"})
	if _, err := r.Prepare(t.Context(), entry, io.Discard); err != nil {
		t.Errorf("a new, unrelated package gave %v", err)
	}
	write(t, site, map[string]string{"solver.dist-info/METADATA": "Name: solver\nVersion: 1.1\n", "net.dist-info/RECORD": "net/w.pt,sha256=new,1\n"})
	write(t, source, map[string]string{"lab/data/net.pt": "2"})
	_, err := r.Prepare(t.Context(), entry, io.Discard)
	expectRefusal(t, err, "solver is 1.1, not 1.0")
	expectRefusal(t, err, "lab is 0.1 (source")
	expectRefusal(t, err, "net is 1 (source")
}
