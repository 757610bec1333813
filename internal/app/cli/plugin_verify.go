package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/plugins/verify"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugintest"
)

func (a *app) pluginVerifyCommand() *cobra.Command {
	var options verify.Options
	var settings []string
	cmd := &cobra.Command{
		Use:   "verify DIR|NAME",
		Short: "Run the conformance suite on a plugin",
		Args:  cobra.ExactArgs(1),
		RunE: a.withRegistry(func(ctx context.Context, r *registry.Registry, args []string) (err error) {
			if options.Settings, err = parseSettings(settings); err != nil {
				return err
			}
			if options.Log = a.log; !a.json {
				options.Progress = func(result plugintest.Result) { printCheck(a.out, result) }
			}
			report, err := verifyPlugin(ctx, r, args[0], options)
			if err == nil {
				err = a.print(report, func(io.Writer) {})
			}
			if err == nil && !report.Passed {
				err = errors.New("the plugin does not pass")
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&settings, "set", nil, "a setting of the plugin, as NAME=VALUE; may be repeated")
	flags.StringVar(&options.Data, "data", "", "cases to try it on (default: simulated ones; for an instrument, DIR/testdata)")
	flags.StringVar(&options.Instrument, "instrument", "", "the instrument that reads --data (default: the built-in one of the plugin's model)")
	flags.BoolVar(&options.Live, "live", false, "open and measure a case of a live instrument, which may drive real hardware")
	flags.DurationVar(&options.Patience, "timeout", 10*time.Minute, "the time limit of each check")
	return cmd
}

func verifyPlugin(ctx context.Context, r *registry.Registry, what string, options verify.Options) (plugintest.Report, error) {
	if _, err := os.Stat(what); err == nil || filepath.Base(what) != what {
		return verify.Folder(ctx, r, what, options)
	}
	entries, err := r.Named(ctx, what)
	if err != nil {
		return plugintest.Report{}, fmt.Errorf("there is no folder %s, and %w", what, err)
	}
	if entries[0].Digest == registry.Ask.Digest {
		return plugintest.Report{}, input.Errorf("ask is part of a run and has no process; verify the instrument that its setting replay names")
	}
	return verify.Entry(ctx, r, entries[0], options)
}

// parseSettings reads each value as a protocol would.
func parseSettings(pairs []string) (map[string]any, error) {
	settings := map[string]any{}
	for _, pair := range pairs {
		var value any
		name, text, ok := strings.Cut(pair, "=")
		if !ok || yaml.Unmarshal([]byte(text), &value) != nil {
			return nil, input.Errorf("--set %q must be NAME=VALUE, with the value as in a protocol", pair)
		}
		settings[name] = value
	}
	return settings, nil
}

func printCheck(w io.Writer, result plugintest.Result) {
	line := strings.ToUpper(string(result.Status)) + "  " + result.Check
	if result.Detail != "" {
		line += ": " + strings.ReplaceAll(plain(result.Detail), "\n", "\n      ")
	}
	fmt.Fprintln(w, line)
}
