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

	"github.com/suffice-acq/suffice/internal/testing/fixture"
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
	if !fixture.Long() {
		t.Skip("it sleeps for a minute, so it needs LONG=true")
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

func TestAFileThatACommandNamesIsCovered(t *testing.T) {
	r, outside := registry.New(nil, memory.New(), t.TempDir()), write(t, t.TempDir(), map[string]string{"net": "old"})
	manifest := fmt.Sprintf("command: [%q, as-plugin, %q]", fixture.Must(os.Executable()), filepath.Join(outside, "net"))
	entry := fixture.Must(add(t, r, write(t, folder(t, "mine@1", ""), map[string]string{"plugin.yaml": manifest})))
	fixture.Must(r.Prepare(t.Context(), entry, io.Discard))
	write(t, outside, map[string]string{"net": "new"})
	_, err := r.Prepare(t.Context(), entry, io.Discard)
	expectRefusal(t, err, "has changed since mine@1 was added")
}
