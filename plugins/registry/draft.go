package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
)

// A Draft is a copy of a plugin's folder, built and ready to be verified or added. It must be closed.
type Draft struct {
	Program Program
	content Package
	dir     string
	log     io.Writer
}

const (
	platform = runtime.GOOS + "/" + runtime.GOARCH
	// binary is where a Go plugin's program goes in its package. Windows needs the ending, and no other system minds it.
	binary = ".suffice/plugin.exe"
)

// Build copies the plugin in dir, and compiles it or installs its dependencies. It reports on long steps to log.
func (r *Registry) Build(ctx context.Context, dir string, log io.Writer) (*Draft, error) {
	manifest, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	d := &Draft{content: Package{Format: format, Manifest: manifest}, log: log}
	if dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(r.cacheDir, 0o700)
	}
	if err == nil {
		d.dir, err = os.MkdirTemp(r.cacheDir, "draft-")
	}
	if err == nil {
		err = r.fill(ctx, d, dir)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Close deletes the copy.
func (d *Draft) Close() error { return os.RemoveAll(d.dir) }

func (r *Registry) fill(ctx context.Context, d *Draft, source string) (err error) {
	p := &d.content
	found := survey{root: source, manifest: &p.Manifest, cacheDir: r.cacheDir}
	if err := found.walk("."); err != nil {
		return err
	}
	for _, name := range found.names {
		if err := errors.Join(ctx.Err(), copyFile(os.DirFS(source), name, d.dir)); err != nil {
			return err
		}
	}
	if p.Manifest.Go != "" {
		p.Platform, err = platform, compile(ctx, source, p.Manifest.Go, filepath.Join(d.dir, binary), d.log)
	} else if p.Manifest.Python != "" {
		err = supplySDK(filepath.Join(d.dir, filepath.Dir(p.Manifest.Python)))
	}
	if err != nil {
		return err
	}
	if p.Files, err = inventory(ctx, d.dir); err != nil {
		return err
	}
	var python string
	if p.Manifest.Python != "" {
		if python, err = r.lockPython(ctx, p, source, d.dir, d.log); err != nil {
			return err
		}
	}
	d.Program = p.program(d.dir, python)
	return nil
}

// compile builds in the author's folder, where go.mod may point to modules beside it. The program is part of the package,
// so the digest covers those too, and a worker needs no Go.
func compile(ctx context.Context, dir, main, output string, log io.Writer) error {
	fmt.Fprintln(log, "Compiling", dir)
	return runTool(ctx, dir, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", output, "./"+path.Clean(main))
}

// supplySDK puts the Python SDK beside a script that has none, so that the package holds all of its code.
func supplySDK(dir string) error {
	if exists(filepath.Join(dir, "suffice")) {
		return nil
	}
	source, err := fs.Sub(sdk.Python, "python")
	if err != nil {
		return err
	}
	return os.CopyFS(dir, source)
}

// runTool runs a compiler or installer. These need the user's proxy and index settings, but none of the host's keys.
func runTool(ctx context.Context, dir, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return launch.Reserved(name) || name == "PYTHONPATH" // pip would count what is on that path as installed
	})
	output, err := cmd.CombinedOutput()
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return input.Errorf("%s: %w\n%s", strings.Join(cmd.Args[:min(len(cmd.Args), 4)], " "), err, strings.TrimSpace(string(output)))
	}
	return nil
}

// describe starts the plugin to learn what it declares.
func (d *Draft) describe(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, d.Program.Startup, fmt.Errorf("it gave no handshake within %v", d.Program.Startup))
	defer cancel()
	process, err := d.Program.Start(ctx, func(line string) { fmt.Fprintln(d.log, line) })
	if err != nil {
		return input.Errorf("the plugin does not start: %w", err)
	}
	d.content.Info, _, err = process.Describe(ctx)
	err = process.Explain(err)
	_ = process.Close() // how it leaves concerns only `plugin verify`
	if err != nil {
		return input.Errorf("the plugin does not describe itself: %w", err)
	}
	for _, f := range d.content.Files {
		if now, _ := describeFile(d.dir, f.Path); now != f {
			return input.Errorf("the plugin changes its own file %s; write to a temporary folder instead, or list it under `ignore`", f.Path)
		}
	}
	return d.content.Info.Validate()
}
