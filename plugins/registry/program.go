package registry

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/suffice-acq/suffice/sdk/launch"
)

// A Program is a plugin that is ready to be started on this machine.
type Program struct {
	launch.Command
	Processes int           // the most to start, if one takes only one call at a time
	Startup   time.Duration // the time limit for the handshake and for loading
}

// BuiltinFlag is the first argument of a suffice that is to serve a built-in. Its kind, name@version and digest follow.
const BuiltinFlag = "--serve-builtin"

const defaultStartup = 30 * time.Minute

// Prepare makes a plugin ready to be started.
func (r *Registry) Prepare(_ context.Context, entry Entry, _ io.Writer) (Program, error) {
	if _, err := r.Definition(entry); err != nil {
		return Program{}, err
	}
	self, err := os.Executable()
	args := []string{self, BuiltinFlag, string(entry.Info.Kind), entry.String(), entry.Digest}
	return Program{launch.Command{Args: args}, 1, defaultStartup}, err
}
