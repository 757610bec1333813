package cli

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/suffice-acq/suffice/internal/engine"
	"github.com/suffice-acq/suffice/sdk/input"
)

// app is what every command shares: the global flags and the two streams.
type app struct {
	out, log io.Writer // results; progress and logs
	started  bool      // the command line was understood
	embedded engine.Starter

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
