package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/plugins/scaffold"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/plugintest"
)

func (a *app) pluginNewCommand() *cobra.Command {
	var p scaffold.Plugin
	var dir string
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a working plugin to start from, with a test, a protocol and some cases",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			p.Name, dir = args[0], cmp.Or(dir, args[0])
			written := plugin.Info{Name: p.Name, Kind: p.Kind, Models: []string{plugintest.LinearModel}}
			if slices.ContainsFunc(a.program.Builtins, func(d plugin.Definition) bool { return registry.Hides(d.Info, written) }) {
				return input.Errorf("a built-in plugin is called %s; give yours another name", p.Name)
			}
			if p.Interpreter != "" && filepath.Base(p.Interpreter) != p.Interpreter {
				if p.Interpreter, err = filepath.Abs(p.Interpreter); err != nil {
					return err
				}
			}
			main, err := p.Write(dir)
			if err != nil {
				return err
			}
			main = filepath.Join(dir, main)
			return a.print(map[string]string{"dir": dir, "main": main}, func(w io.Writer) {
				fmt.Fprintf(w, "Wrote the %s %s. Its code is in %s; check it by giving that folder to `suffice plugin verify`.\n", p.Kind, p.Name, main)
			})
		},
	}
	cmd.Flags().StringVar((*string)(&p.Kind), "kind", "sampler", "instrument, sampler, estimator, metric or policy")
	cmd.Flags().StringVar(&p.Language, "lang", "python", "go or python")
	cmd.Flags().StringVar(&dir, "dir", "", "the folder to write (default: NAME)")
	cmd.Flags().StringVar(&p.Interpreter, "interpreter", "", "a Python to use as it is (default: an environment of the plugin's own)")
	return cmd
}
