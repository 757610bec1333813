package registry_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage/memory"
)

// evaluator is a plugin that runs its setting `code`.
const evaluator = `import suffice, sys
class M(suffice.Metric):
  name, version, settings = "m", 1, [suffice.Setting("code", "string"), suffice.Setting("file", "string")]
  def __init__(self, code, file): exec(code or "")
  def score(self, r): ...
suffice.serve(M)`

func TestAPythonPluginRunsOnlyWhatItsDigestCovers(t *testing.T) {
	python, home := fixture.Python(t, "numpy", "grpc", "google.protobuf", "h5py"), filepath.ToSlash(t.TempDir())
	t.Setenv("PYTHONPATH", home+"/site"+string(os.PathListSeparator)+home+"/loose")
	write(t, home, map[string]string{
		"site/solver.dist-info/METADATA":     "Name: solver\nVersion: 1.0\n",
		"site/lab.dist-info/METADATA":        "Name: lab\nVersion: 0.1\n",
		"site/lab.dist-info/direct_url.json": fmt.Sprintf(`{"url": "file://%s/lab", "dir_info": {"editable": true}}`, home),
		"lab/lab/__init__.py":                "", "lab/lab/data/net.pt": "1", "lab/checkpoints/best.pt": "",
		"site/net.dist-info/METADATA": "Name: net\nVersion: 1\n", "site/net.dist-info/RECORD": "net/w.pt,sha256=old,1\n",
		"site/net.dist-info/direct_url.json": `{"url": "file:///net", "dir_info": {}}`,
		"site/patched.dist-info/METADATA":    "Name: patched\nVersion: 2\n", "site/patched.py": "",
		"site/patched.dist-info/RECORD": "patched.py,sha256=47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU,0\npatched.dist-info/RECORD,,\n",
		"loose/tools.py":                "", "other/unet.py": "", "other/config.yaml": "", "other/hub.pt": "", "other/native": "", "licence/key": "",
		".cache/fonts.json": "", ".cache/model.bin": "", ".cache/best.pth.tar": "", "cache_v2/net.txt": "",
		".cache/torch/hub/lab_net/hubconf.py": "", ".cache/checkpoints/vgg-e3b0c442.pth": "", ".cache/checkpoints/vgg-00000000.pth": "",
	})
	if err := os.Chtimes(home+"/site/patched.dist-info/RECORD", time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	r := registry.New(nil, memory.New(), t.TempDir())
	dir := write(t, t.TempDir(), map[string]string{
		"plugin.yaml": fmt.Sprintf("python: m.py\ninterpreter: %q\nenv: [PYTHONPATH]\nunchecked: [%q]", python, home+"/licence"),
		"m.py":        evaluator, "sibling.py": "", "own.pt": "", "suffice/__init__.py": "raise ImportError('a stale copy')",
	})
	entry := fixture.Must(add(t, r, dir))
	write(t, home, map[string]string{"site/linter.dist-info/METADATA": "Name: linter\nVersion: 3\n"}) // new and unrelated, so allowed
	process := fixture.Must(fixture.Must(r.Prepare(t.Context(), entry, io.Discard)).Start(t.Context(), func(string) {}))
	defer process.Close()

	for setting, allowed := range map[string]bool{
		"code import sibling, tools; open('own.pt'); open('~/lab/lab/data/net.pt'); open('~/licence/key'); open('~/.cache/fonts.json')": true,
		"code open(suffice.pinned('~/other/hub.pt', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855'))":               true,
		"code import tempfile\nwith tempfile.TemporaryDirectory() as d: open(d + '/a.npy', 'w').close(); open(d + '/a.npy').close()":    true,
		"code open('~/lab/checkpoints/best.pt')":                                                             false,
		"code open('~/other/config.yaml')":                                                                   false,
		"code open('~/.cache/best.pth.tar')":                                                                 false,
		"code open('~/cache_v2/net.txt')":                                                                    false,
		"code open('~/.cache/model.bin')":                                                                    false,
		"code sys.path.append('~/other'); import unet":                                                       false,
		"code open('" + filepath.ToSlash(dir) + "/own.pt')":                                                  false,
		"code import h5py; h5py.File('~/other/native')":                                                      false,
		"code open('~/.cache/checkpoints/vgg-e3b0c442.pth')":                                                 true,
		"code open('~/.cache/checkpoints/vgg-00000000.pth')":                                                 false,
		"code open('~/.cache/torch/hub/lab_net/hubconf.py')":                                                 false,
		"code import subprocess; subprocess.run([sys.executable, 'sibling.py', '--weights=own.pt'])":         true,
		"code import subprocess; subprocess.run([sys.executable, 'sibling.py', '--weights=~/other/native'])": false,
		"code import os; os.system('cat ~/other/native')":                                                    false,
		"file ~/other/native":                                                                                false,
	} {
		name, value, _ := strings.Cut(strings.ReplaceAll(setting, "~/", home+"/"), " ")
		_, err := process.Configure(t.Context(), plugin.Config{Settings: map[string]any{name: value}})
		if refused := strings.Contains(fmt.Sprint(err), "lies outside the plugin"); allowed && err != nil || !allowed && !refused {
			t.Errorf("%s gave %v", setting, err)
		}
	}

	write(t, home, map[string]string{
		"site/solver.dist-info/METADATA": "Name: solver\nVersion: 1.1\n", "site/net.dist-info/RECORD": "net/w.pt,sha256=new,1\n",
		"lab/lab/data/net.pt": "2", "site/patched.py": "pass", "loose/tools.py": "pass",
	})
	_, err := r.Prepare(t.Context(), entry, io.Discard)
	for _, change := range []string{"solver is 1.1, not 1.0", "lab is 0.1 (source", "net is 1 (source", "patched is 2 (source", "PYTHONPATH"} {
		expectRefusal(t, err, change)
	}

	t.Setenv("PYTHONPATH", filepath.Join(fixture.Root(), "sdk", "python"))
	_, err = add(t, r, write(t, t.TempDir(), map[string]string{"m.py": evaluator, "plugin.yaml": fmt.Sprintf("command: [%q, -B, m.py]\nenv: [PYTHONPATH]", python)}))
	expectRefusal(t, err, "nothing locks this Python")
}
