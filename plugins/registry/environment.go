package registry

import (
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
)

const requirements = "requirements.txt"

var (
	// fromIndex matches a requirement that is a name, perhaps with versions: no option, path, archive or URL.
	fromIndex = regexp.MustCompile(`^\w[\w-]*(\[[\w, -]*\])?\s*([<>=!~;][^/\\]*)?$`)
	editable  = regexp.MustCompile(`^(-e|--editable)`)
)

// readRequirements returns the lines of the package's requirements, without comments. It may have none.
func readRequirements(dir string) (lines []string) {
	text, _ := os.ReadFile(filepath.Join(dir, requirements))
	for line := range strings.Lines(string(text)) {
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
	return filepath.Join(r.cacheDir, "python", hash(encoded)[:16])
}

func pythonIn(environment string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(environment, "Scripts", "python.exe")
	}
	return filepath.Join(environment, "bin", "python")
}

// environment returns the Python of a virtual environment with the requirements of the package in dir:
// at the versions of the lock, or at the newest if that is nil.
func (r *Registry) environment(ctx context.Context, p Package, dir string, lock *Lock, log io.Writer) (string, error) {
	if slices.ContainsFunc(readRequirements(dir), editable.MatchString) {
		return "", input.Errorf("%s has an editable requirement, whose code could change under a calibration; drop the -e", requirements)
	}
	home := r.environmentDir(p, dir, lock)
	unlock, err := lockFolder(ctx, home)
	if err != nil {
		return "", err
	}
	defer unlock()
	python, ready := pythonIn(home), filepath.Join(home, "ready")
	if exists(ready) && exists(python) {
		return python, nil
	}
	candidates := []string{"python3", "python"}
	if lock != nil {
		candidates = append([]string{"python" + lock.Python}, candidates...)
	}
	base, err := findPython(candidates...)
	if err != nil {
		return "", err
	}
	fmt.Fprintln(log, "Installing the plugin's Python packages in", home)
	if err = runTool(ctx, dir, base, "-I", "-m", "venv", "--clear", home); err == nil {
		err = install(ctx, home, dir, lock)
	}
	if err == nil && lock != nil {
		err = checkLock(ctx, python, p, dir)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(home))
	}
	return python, os.WriteFile(ready, nil, 0o600)
}

// install gives pip the lock as constraints, so that the indexes and URLs in the requirements still say where things are.
func install(ctx context.Context, home, dir string, lock *Lock) error {
	args := append([]string{"-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"}, sdkNeeds...)
	if exists(filepath.Join(dir, requirements)) {
		args = append(args, "--requirement", requirements)
	}
	if lock != nil {
		var pins []byte
		for name, version := range lock.Packages {
			number, _, _ := strings.Cut(version, " ")
			pins = fmt.Appendf(pins, "%s==%s\n", name, number)
		}
		constraints := filepath.Join(home, "constraints.txt")
		if err := os.WriteFile(constraints, pins, 0o600); err != nil {
			return err
		}
		args = append(args, "--constraint", constraints)
	}
	return runTool(ctx, dir, pythonIn(home), args...)
}
