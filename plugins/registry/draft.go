package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Draft is a copy of a plugin's folder, built and ready to be verified or added. It must be closed.
type Draft struct {
	Program Program
	content Package
	dir     string
	python  interpreter
	log     io.Writer
}

const (
	platform = runtime.GOOS + "/" + runtime.GOARCH
	// programFile is where a Go plugin's program goes in its package. Windows needs the ending, and no other system minds it.
	programFile = ".suffice/plugin.exe"
)

// Build copies the plugin in dir, and compiles it or installs its dependencies. It reports on long steps to log.
func (r *Registry) Build(ctx context.Context, dir string, log io.Writer) (*Draft, error) {
	manifest, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	d := &Draft{content: Package{Format: format, Manifest: manifest}, log: log}
	if dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(filepath.Join(r.cacheDir, drafts), 0o700)
	}
	if err == nil {
		d.dir, err = os.MkdirTemp(filepath.Join(r.cacheDir, drafts), "")
	}
	if err == nil {
		err = r.fill(ctx, d, dir)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	r.prune(ctx)
	return d, nil
}

// Close deletes the copy.
func (d *Draft) Close() error { return os.RemoveAll(d.dir) }

func (r *Registry) fill(ctx context.Context, d *Draft, source string) (err error) {
	p := &d.content
	found := survey{root: source, manifest: &p.Manifest, cacheDir: r.cacheDir, parts: map[string]int64{}}
	if err := found.walk("."); err != nil {
		return err
	}
	found.announce(d.log)
	for _, name := range found.names {
		if err := errors.Join(ctx.Err(), copyFile(os.DirFS(source), name, d.dir)); err != nil {
			return err
		}
	}
	switch m := p.Manifest; {
	case m.Go != "":
		p.Platform, err = platform, compile(ctx, source, m.Go, filepath.Join(d.dir, programFile), d.log)
	case m.Python != "":
		err = supplyPython(d.dir, m.Python)
	default:
		p.Outside, err = namedOutside(ctx, m.Command)
	}
	if err == nil {
		p.Files, err = inventory(ctx, d.dir)
	}
	if err == nil && p.Manifest.Python != "" {
		d.python, err = r.lockPython(ctx, p, source, d.dir, d.log)
	}
	d.Program = p.program(d.dir, d.python.path)
	return err
}

// namedOutside hashes the files that a command names by absolute paths, such as a program that is built elsewhere.
func namedOutside(ctx context.Context, command []string) (files []File, _ error) {
	for _, word := range command {
		if info, err := os.Stat(word); filepath.IsAbs(word) && err == nil && info.Mode().IsRegular() {
			f, err := describeFile(ctx, "", word)
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
	}
	return files, nil
}

// compile builds in the author's folder, where go.mod may point to modules beside it. The program is part of the package,
// so the digest covers those too, and a worker needs no Go.
func compile(ctx context.Context, dir, main, output string, log io.Writer) error {
	fmt.Fprintln(log, "Compiling", dir)
	return runTool(ctx, dir, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", output, "./"+path.Clean(main))
}

// describe starts the plugin to learn what it declares.
func (d *Draft) describe(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, d.Program.Startup, fmt.Errorf("it gave no handshake within %v", d.Program.Startup))
	defer cancel()
	stamps := d.stamps()
	process, err := d.Program.Start(ctx, func(line string) { fmt.Fprintln(d.log, line) })
	if err != nil {
		return input.Errorf("the plugin does not start: %w", err)
	}
	infos, _, err := process.DescribeAll(ctx)
	err = process.Explain(err)
	_ = process.Close() // how it leaves concerns only `plugin verify`
	if err != nil {
		return input.Errorf("the plugin does not describe itself: %w", err)
	}
	for i, now := range d.stamps() {
		if !now.Equal(stamps[i]) {
			return input.Errorf("the plugin changes its own file %s; write to a temporary folder instead, or list it under `ignore`", d.content.Files[i].Path)
		}
	}
	d.content.Info, d.content.More = infos[0], infos[1:]
	return plugin.ValidateAll(infos)
}

// stamps says when each file was last written; zero if it is gone.
func (d *Draft) stamps() []time.Time {
	stamps := make([]time.Time, len(d.content.Files))
	for i, f := range d.content.Files {
		if info, err := os.Stat(f.in(d.dir)); err == nil {
			stamps[i] = info.ModTime()
		}
	}
	return stamps
}
