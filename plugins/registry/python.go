package registry

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
)

// A Lock is what a Python had installed when a plugin was added. The plugin starts only with all of it unchanged.
type Lock struct {
	Python   string            `json:"python"`   // major.minor
	Packages map[string]string `json:"packages"` // versions by name
}

// sdkNeeds are the distributions that the Python SDK imports, with their oldest versions.
var sdkNeeds = []string{"numpy>=1.23", "grpcio>=1.50", "protobuf>=4.22"}

//go:embed lock.py
var lockScript string

// lockPython finds or makes the Python of a package that is being built from source into dir, and records its lock.
func (r *Registry) lockPython(ctx context.Context, p *Package, source, dir string, log io.Writer) (python string, err error) {
	named := &p.Manifest.Interpreter
	if *named == "" {
		python, err = r.environment(ctx, *p, dir, nil, log)
	} else {
		if !filepath.IsAbs(*named) && filepath.Base(*named) != *named {
			*named = filepath.Join(source, *named)
		}
		python, err = findPython(*named)
	}
	if err != nil {
		return "", err
	}
	if p.Lock, err = readLock(ctx, python, *p, dir); err != nil {
		return "", err
	}
	for _, need := range sdkNeeds {
		if name, _, _ := strings.Cut(need, ">="); p.Lock.Packages[name] == "" {
			return "", input.Errorf("%s lacks %s; run `%[1]s -m pip install numpy grpcio protobuf`", python, name)
		}
	}
	return python, nil
}

// lockedPython returns a Python that matches the lock of the package in dir, making an environment if it needs one.
func (r *Registry) lockedPython(ctx context.Context, p Package, dir string, log io.Writer) (python string, err error) {
	if p.Manifest.Interpreter != "" {
		python, err = findPython(p.Manifest.Interpreter)
	} else if python = pythonIn(r.environmentDir(p, dir, nil)); exists(python) && checkLock(ctx, python, p, dir) == nil {
		return python, nil // this is the machine where the plugin was added
	} else {
		python, err = r.environment(ctx, p, dir, p.Lock, log)
	}
	if err != nil {
		return "", err
	}
	return python, checkLock(ctx, python, p, dir)
}

// findPython returns the first of the given programs that there is.
func findPython(names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", input.Errorf("the plugin needs %s, which this machine lacks; install it, or name another `interpreter` in %s", names[0], ManifestName)
}

func readLock(ctx context.Context, python string, p Package, dir string) (*Lock, error) {
	cmd := exec.CommandContext(ctx, python, "-B", "-c", "import sys; del sys.path[0]\n"+lockScript)
	cmd.Dir, cmd.Env = dir, launch.Environment(p.Manifest.Env...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	var lock Lock
	if err == nil { // a sitecustomize may have printed before it
		err = json.Unmarshal(output[bytes.LastIndexByte(bytes.TrimSpace(output), '\n')+1:], &lock)
	}
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, input.Errorf("%s cannot list its packages; it must be Python 3.10 or later: %w\n%s", python, err, complaint.String())
	}
	return &lock, nil
}

func checkLock(ctx context.Context, python string, p Package, dir string) error {
	found, err := readLock(ctx, python, p, dir)
	if err != nil {
		return err
	}
	var changes []error
	if found.Python != p.Lock.Python {
		changes = append(changes, fmt.Errorf("  Python is %s, not %s", found.Python, p.Lock.Python))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Lock.Packages)) {
		if have, want := found.Packages[name], p.Lock.Packages[name]; have == "" {
			changes = append(changes, fmt.Errorf("  %s %s is missing", name, want))
		} else if have != want {
			changes = append(changes, fmt.Errorf("  %s is %s, not %s", name, have, want))
		}
	}
	if len(changes) == 0 {
		return nil
	}
	return input.Errorf("%s no longer has what %s@%s was added with; restore that, or add a new version and calibrate again:\n%w",
		python, p.Info.Name, p.Info.Version, errors.Join(changes[:min(len(changes), 10)]...))
}
