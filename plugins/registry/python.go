package registry

import (
	"context"
	"embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/suffice-acq/suffice/sdk"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
)

// scripts lock and start a Python plugin. Each package has its own copy, so a new suffice leaves old locks valid.
//
//go:embed python/*.py
var scripts embed.FS

const scriptsDir = ".suffice"

// An interpreter is the Python of a plugin.
type interpreter struct {
	path        string
	environment string // the folder of the cache that it is in; empty if the manifest names it
}

// supplyPython adds the scripts to the package in dir, and the SDK beside the plugin's script. That replaces its author's
// copy, which may be from an older suffice.
func supplyPython(dir, script string) error {
	supply := func(from fs.FS, to string) error {
		source, err := fs.Sub(from, "python")
		if err != nil {
			return err
		}
		return os.CopyFS(to, source)
	}
	beside := filepath.Join(dir, filepath.Dir(script))
	return errors.Join(supply(scripts, filepath.Join(dir, scriptsDir)), os.RemoveAll(filepath.Join(beside, "suffice")), supply(sdk.Python, beside))
}

// pythonCommand runs one of the scripts of the package in dir.
func (p Package) pythonCommand(dir, python, script string, args ...string) launch.Command {
	// Unbuffered, so that prints arrive with their call; no bytecode, which the digest would not cover;
	// sets iterate in the same order in every process; and no progress bars, which a log cannot redraw.
	env := append([]string{"PYTHONHASHSEED=0", "PYTHONUTF8=1", "TQDM_DISABLE=1"}, launch.Environment(p.Manifest.Env...)...)
	return launch.Command{
		Args: append([]string{python, "-u", "-B", filepath.Join(dir, scriptsDir, script)}, args...),
		Dir:  dir,
		Env:  append(env, "PATH="+filepath.Dir(python)+string(os.PathListSeparator)+os.Getenv("PATH")),
	}
}

// lockPython finds or makes the Python of a package that is being built from source into dir, and records its lock.
func (r *Registry) lockPython(ctx context.Context, p *Package, source, dir string, log io.Writer) (python interpreter, err error) {
	if named := &p.Manifest.Interpreter; *named == "" {
		python, err = r.environment(ctx, *p, dir, nil, log)
	} else {
		if !filepath.IsAbs(*named) && filepath.Base(*named) != *named && !strings.HasPrefix(*named, "~") {
			*named = filepath.Join(source, *named)
		}
		python, err = findPython(*named)
	}
	if err == nil {
		p.Lock, err = readLock(ctx, python.path, *p, dir)
	}
	if err != nil {
		return python, err
	}
	for _, need := range sdkNeeds {
		name, oldest, _ := strings.Cut(need, ">=")
		if have := p.Lock.Packages[name]; have == "" || compareVersions(have+".0", oldest) < 0 {
			return python, input.Errorf("%s lacks %s %s or later; run `%[1]s -m pip install %[4]q`", python.path, name, oldest, need)
		}
	}
	return python, nil
}

// lockedPython returns a Python that matches the lock of the package in dir, making an environment if it needs one.
func (r *Registry) lockedPython(ctx context.Context, p Package, dir string, log io.Writer) (python interpreter, err error) {
	if p.Manifest.Interpreter != "" {
		python, err = findPython(p.Manifest.Interpreter)
	} else if python = pythonIn(r.environmentDir(p, dir, nil)); exists(python.path) && checkLock(ctx, python.path, p, dir) == nil {
		return python, nil // this is the machine where the plugin was added
	} else {
		python, err = r.environment(ctx, p, dir, p.Lock, log)
	}
	if err != nil {
		return python, err
	}
	return python, checkLock(ctx, python.path, p, dir)
}

// findPython takes a program on PATH, its path, or the folder of its environment. A path may start with ~.
func findPython(name string) (interpreter, error) {
	path := name
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(name), "~/") {
		path = filepath.Join(home, name[2:])
	}
	for _, candidate := range []string{path, pythonIn(path).path, filepath.Join(path, "python.exe")} {
		if found, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(found) {
			return interpreter{path: found}, nil
		}
	}
	return interpreter{}, input.Errorf("the plugin needs %s, which this machine lacks; install it, or name another `interpreter` in %s", name, ManifestName)
}
