// Package cli is the command line: a small file for each command, which parses flags, calls a package and prints.
//
// It imports neither the Temporal server nor any domain: see [Program].
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// The exit statuses.
const (
	exitDone       = 0
	exitFailure    = 1
	exitBadInput   = 2
	exitNotCleared = 3
)

// errNotCleared ends a command whose run has been reported and did not clear.
var errNotCleared = errors.New("the run did not clear")

// Main runs the command in os.Args and returns the exit status.
func (p Program) Main() int {
	ram.CollectLate()
	host.ServeBuiltin(p.Builtins)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	a := p.newApp()
	err := a.root().ExecuteContext(ctx)
	if a.opened != nil {
		_ = a.opened.Close() // the command's result stands however its plugins end
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errNotCleared):
		return exitNotCleared
	}
	fmt.Fprintln(a.log, "suffice:", plain(err.Error()))
	if input.IsError(err) || !a.started {
		return exitBadInput
	}
	return exitFailure
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "suffice",
		Short:         "Measure until it is enough",
		Long:          "suffice measures in rounds, and stops once guaranteed bounds on the result's quality clear your thresholds.",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), applyVariables(cmd.Root())); err != nil {
				return err
			}
			a.started = true
			return nil
		},
	}
	a.globalFlags(root)
	cobra.EnableCommandSorting = false
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("From data to a certificate", a.demoCommand(), a.initCommand(), a.trialCommand(), a.calibrateCommand(), a.evaluateCommand(), a.compareCommand(), a.thresholdsCommand(), a.runCommand())
	section("Results", a.runsCommand(), a.calibrationsCommand(), a.reportCommand(), a.reconstructCommand())
	section("Scanners and sensors", append([]*cobra.Command{a.orderCommand(), a.askCommand(), a.tellCommand()}, a.program.Devices(Session{a})...)...)
	section("Research", a.pluginCommand(), a.boundsCommand(), a.sampleCommand(), a.studyCommand())
	section("Service", a.serveCommand(), a.workerCommand(), a.checkCommand(), a.collectCommand())
	root.AddCommand(a.versionCommand(), a.sidecarCommand())
	return root
}

// group is a command that only holds others. Cobra would answer a mistyped one with help and success.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}
