package registry

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
)

// A Program is a plugin that is ready to be started on this machine.
type Program struct {
	Processes int           // the most to start, if one takes only one call at a time
	Startup   time.Duration // the time limit for the handshake and for loading
	// Start launches the plugin, or connects to it if it runs under a debugger. See [launch.Command.Start].
	Start func(ctx context.Context, log func(line string)) (*launch.Process, error)
}

// BuiltinFlag is the first argument of a suffice that is to serve a built-in. Its kind, name@version and digest follow.
const BuiltinFlag = "--serve-builtin"

// Prepare makes a plugin ready to be started. For an added one it fetches what this machine lacks, reporting to log,
// and checks every file and dependency against the digest.
func (r *Registry) Prepare(ctx context.Context, entry Entry, log io.Writer) (Program, error) {
	if strings.HasPrefix(entry.Digest, attachedPrefix) {
		return attachedProgram(entry)
	}
	if strings.HasPrefix(entry.Digest, hostedPrefix) {
		return r.hosted.program(entry)
	}
	if entry.Builtin {
		if _, err := r.Definition(entry); err != nil {
			return Program{}, err
		}
		self, err := os.Executable()
		command := launch.Command{Args: []string{self, BuiltinFlag, string(entry.Info.Kind), entry.String(), entry.Digest}}
		command.Env = []string{r.spoolVariable()}
		return Program{1, defaultStartup, command.Start}, err
	}
	p, err := r.Package(ctx, entry)
	if err != nil {
		return Program{}, err
	}
	if p.Platform != "" && p.Platform != platform {
		return Program{}, input.Errorf("%s was compiled for %s, and this machine is %s; add a version of it from here", entry, p.Platform, platform)
	}
	if outside, err := namedOutside(ctx, p.Manifest.Command); err != nil {
		return Program{}, err
	} else if !slices.Equal(outside, p.Outside) {
		return Program{}, input.Errorf("a file that the command %q names has changed since %s was added; restore it, or add a new version and calibrate again",
			p.Manifest.Command, entry)
	}
	if err := r.unpack(ctx, entry, p); err != nil {
		return Program{}, err
	}
	var python interpreter
	if p.Lock != nil {
		if python, err = r.lockedPython(ctx, p, r.unpacked(entry), log); err != nil {
			return Program{}, err
		}
	}
	defer r.prune(ctx)
	program := p.program(r.unpacked(entry), python.path, r.spoolVariable())
	return program.using(r.unpacked(entry), python.environment), claim(python.environment, entry.Digest)
}

func (p Package) program(dir, python string, variables ...string) Program {
	m := p.Manifest
	command := launch.Command{Args: m.Command, Dir: dir, Env: launch.Environment(m.Env...)}
	switch {
	case m.Go != "":
		command.Args = []string{filepath.Join(dir, programFile)}
	case m.Python != "":
		command = p.pythonCommand(dir, python, "start.py", append([]string{filepath.Join(dir, m.Python)}, m.Unchecked...)...)
	}
	command.Env = append(command.Env, variables...)
	return Program{m.Processes, m.Startup, command.Start}
}
