// Package program links the built-in domains into the command line, which knows none of them.
package program

import (
	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/cli"
	"github.com/suffice-acq/suffice/internal/temporal/engine"
	"github.com/suffice-acq/suffice/plugins/builtin"
)

// New returns suffice as it is released. It calls embedded if it needs a Temporal server of its own.
func New(embedded engine.Starter) cli.Program {
	return cli.Program{Embedded: embedded, Builtins: builtin.All(), Devices: deviceCommands}
}

func deviceCommands(session cli.Session) []*cobra.Command {
	a := &app{session}
	return []*cobra.Command{a.simulateCommand()}
}

type app struct{ cli.Session }
