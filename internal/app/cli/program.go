package cli

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/temporal/engine"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A Program is what gets linked into the command line.
type Program struct {
	Embedded engine.Starter // called if a command needs a Temporal server of its own
	Builtins []plugin.Definition
	// Devices gives the commands that stand in for a device, such as a scanner.
	Devices func(Session) []*cobra.Command
}

// Commands is the tree of the program's commands.
func (p Program) Commands() *cobra.Command { return p.newApp().root() }

func (p Program) newApp() *app { return &app{out: os.Stdout, log: os.Stderr, program: p} }

// A Session lets a command from another package behave like the others.
type Session struct{ app *app }

// Log takes progress and messages.
func (s Session) Log() io.Writer { return s.app.log }

// Load reads a protocol, and opens the service.
func (s Session) Load(ctx context.Context, path string) (*service.Service, *protocol.Protocol, error) {
	return s.app.load(ctx, path)
}

// Print writes a command's result: value under --json, and otherwise whatever forPeople writes.
func (s Session) Print(value any, forPeople func(w io.Writer)) error {
	return s.app.print(value, forPeople)
}

// CaseFlags adds --data, which is required, and --case.
func (Session) CaseFlags(cmd *cobra.Command, data *string, number *int) {
	dataFlag(cmd, data, true)
	caseFlag(cmd, number)
}

// Progress shows a bar on a terminal, until finish is called.
func (Session) Progress(label string) (set func(done, total int), finish func()) {
	bar := newProgress(label)
	return bar.set, bar.close
}

// Plain makes text from elsewhere safe to print on a terminal.
func Plain(text string) string { return plain(text) }
