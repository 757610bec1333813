package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// app is what every command shares: the global flags and the two streams.
type app struct {
	out, log  io.Writer // results; progress and logs
	started   bool      // the command line was understood
	program   Program
	logger    *slog.Logger     // for Temporal's messages, if a command sets it before opening the service
	pluginLog io.Writer        // likewise, for what plugins print
	opened    *service.Service // by the first call that needs it

	json     bool
	home     string
	store    string
	temporal string
}

func (a *app) globalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the result as one JSON value")
	flags.StringVar(&a.home, "home", "", "folder for state (default: suffice in your data directory)")
	flags.StringVar(&a.store, "store", "", "where artifacts are kept: a folder or s3://bucket/prefix (default: in the home)")
	flags.StringVar(&a.temporal, "temporal", "", "address of a Temporal server (default: one inside this program)")
}

// applyVariables gives each global flag that is not on the command line the value of its SUFFICE_* variable.
func applyVariables(root *cobra.Command) (err error) {
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
		variable := "SUFFICE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !flag.Changed && flag.Value.Set(value) != nil {
			err = errors.Join(err, input.Errorf("%s=%q is not a valid %s", variable, value, flag.Value.Type()))
		}
	})
	return err
}

// service opens the store. Main closes it.
func (a *app) service(ctx context.Context) (_ *service.Service, err error) {
	if a.opened == nil {
		a.opened, err = service.Open(ctx, service.Options{
			Home: a.home, Store: a.store, Temporal: a.temporal, Embedded: a.program.Embedded, Builtins: a.program.Builtins, Log: cmp.Or(a.pluginLog, a.log), Logger: a.logger,
		})
	}
	return a.opened, err
}

// load reads a protocol, and opens the service.
func (a *app) load(ctx context.Context, path string) (*service.Service, *protocol.Protocol, error) {
	p, err := protocol.Load(path)
	if err != nil {
		return nil, nil, err
	}
	s, err := a.service(ctx)
	return s, p, err
}

// print writes a command's result: value under --json, and otherwise whatever forPeople writes.
func (a *app) print(value any, forPeople func(w io.Writer)) error {
	if !a.json {
		forPeople(a.out)
		return nil
	}
	encoder := json.NewEncoder(a.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
