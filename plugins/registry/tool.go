package registry

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
)

// runTool runs a compiler or installer. These need the user's proxy and index settings, but none of the host's keys.
func runTool(ctx context.Context, dir string, args ...string) error {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		// pip would count what is on PYTHONPATH as installed, and go would believe PWD.
		return launch.Reserved(name) || slices.Contains([]string{"PYTHONPATH", "PYTHONHOME", "PWD"}, name)
	})
	_, err := lastLine(ctx, launch.Command{Args: args, Dir: dir, Env: env})
	return err
}

// lastLine runs a program to its end, and returns the last line that it printed: a site's start-up code may print before it.
func lastLine(ctx context.Context, command launch.Command) ([]byte, error) {
	cmd := exec.CommandContext(ctx, command.Args[0], command.Args[1:]...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = command.Dir, command.Env, &complaint
	cmd.WaitDelay = 10 * time.Second // its children may outlive it, and hold its output open
	output, err := cmd.Output()
	output = bytes.TrimSpace(output)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output[bytes.LastIndexByte(output, '\n')+1:], nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	said := strings.TrimSpace(string(output) + "\n" + complaint.String())
	return nil, input.Errorf("%s: %w\n%s", strings.Join(cmd.Args[:min(len(cmd.Args), 4)], " "), err, said)
}
