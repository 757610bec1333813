package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
)

const (
	requirements = "requirements.txt"
	readyMark    = "ready" // the last file written into an environment
	oldestPython = "3.10"
)

// sdkNeeds are the distributions that the Python SDK imports, with their oldest versions.
var sdkNeeds = []string{"numpy>=1.23", "grpcio>=1.50", "protobuf>=4.22"}

var (
	// fromIndex matches a requirement that is a name, perhaps with versions, or the address of an index.
	fromIndex = regexp.MustCompile(`^\w[\w-]*(\[[\w, -]*\])?\s*([<>=!~;][^/\\]*)?$|^(-i|-f|--(extra-)?index-url|--find-links)[ =]+https?://\S+$`)
	editable  = regexp.MustCompile(`^(-e|--editable)`)
)

// readRequirements returns the lines of the package's requirements, without comments. It may have none.
func readRequirements(dir string) (lines []string) {
	text, _ := readText(filepath.Join(dir, requirements))
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "\\\r\n", " ").Replace(string(text))) {
		if line, _, _ = strings.Cut(" "+line, " #"); strings.TrimSpace(line) != "" {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// environmentDir is named after all that decides what pip installs, so plugins and versions with equal needs share it.
func (r *Registry) environmentDir(p Package, dir string, lock *Lock) string {
	needs := readRequirements(dir)
	inputs := []any{sdkNeeds, needs, lock}
	if slices.ContainsFunc(needs, func(line string) bool { return !fromIndex.MatchString(line) }) {
		inputs = append(inputs, p.Files) // pip may read any of them
	}
	encoded, _ := json.Marshal(inputs)
	return filepath.Join(r.cacheDir, environments, hash(encoded)[:16])
}

func pythonIn(environment string) interpreter {
	if runtime.GOOS == "windows" {
		return interpreter{filepath.Join(environment, "Scripts", "python.exe"), environment}
	}
	return interpreter{filepath.Join(environment, "bin", "python"), environment}
}

// environment returns the Python of a virtual environment with the requirements of the package in dir:
// at the versions of the lock, or at the newest if that is nil.
func (r *Registry) environment(ctx context.Context, p Package, dir string, lock *Lock, log io.Writer) (interpreter, error) {
	home := r.environmentDir(p, dir, lock)
	python, ready := pythonIn(home), filepath.Join(home, readyMark)
	if slices.ContainsFunc(readRequirements(dir), editable.MatchString) {
		return python, input.Errorf("%s has an editable requirement, whose code could change under a calibration; drop the -e", requirements)
	}
	unlock, err := lockFolder(ctx, home)
	if err != nil {
		return python, err
	}
	defer unlock()
	if exists(ready) && exists(python.path) {
		return python, nil
	}
	base, err := basePython(ctx, lock)
	if err != nil {
		return python, err
	}
	fmt.Fprintln(log, "Installing the plugin's Python packages in", home)
	if err = runTool(ctx, dir, base, "-I", "-m", "venv", "--clear", home); err == nil {
		err = install(ctx, python, dir, lock)
	}
	if err == nil && lock != nil {
		err = checkLock(ctx, python.path, p, dir)
	}
	if err != nil {
		return python, errors.Join(err, os.RemoveAll(home))
	}
	return python, os.WriteFile(ready, nil, 0o600)
}

// basePython finds a Python of the lock's version, or any that the SDK runs on. Each is asked, because the python3 of
// macOS is too old, and pyenv and Windows put programs on PATH that only complain.
func basePython(ctx context.Context, lock *Lock) (string, error) {
	names, wanted := []string{"python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "python3.10"}, oldestPython+" or later"
	if lock != nil {
		names, wanted = []string{"python" + lock.Python, "python3", "python"}, lock.Python
	}
	for _, name := range names {
		said, err := lastLine(ctx, launch.Command{Args: []string{name, "-I", "-X", "utf8", "-c", "import sys; print('%d.%d' % sys.version_info[:2], sys.executable)"}})
		version, path, _ := strings.Cut(string(said), " ")
		if err == nil && (version == wanted || lock == nil && compareVersions(version, oldestPython) >= 0) {
			return path, nil
		}
	}
	return "", cmp.Or(ctx.Err(), input.Errorf("the plugin needs Python %s on PATH; install it, or name an `interpreter` in %s", wanted, ManifestName))
}

// install gives pip the lock as constraints, so that the indexes and URLs in the requirements still say where things are.
func install(ctx context.Context, python interpreter, dir string, lock *Lock) error {
	pip := []string{python.path, "-m", "pip", "install", "--quiet", "--no-input", "--no-user", "--disable-pip-version-check"}
	if lock != nil {
		var pins []byte
		for name, version := range lock.Packages {
			number, _, _ := strings.Cut(version, " ")
			pins = fmt.Appendf(pins, "%s==%s\n", name, number)
		}
		constraints := filepath.Join(python.environment, "constraints.txt")
		if err := os.WriteFile(constraints, pins, 0o600); err != nil {
			return err
		}
		pip = append(pip, "--constraint", constraints)
	}
	// Apart from the SDK's needs, because once a requirement has a hash pip refuses any that has none.
	if len(readRequirements(dir)) > 0 {
		if err := runTool(ctx, dir, slices.Concat(pip, []string{"--requirement", requirements})...); err != nil {
			return err
		}
	}
	return runTool(ctx, dir, slices.Concat(pip, sdkNeeds)...)
}
