package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

func (a *app) initCommand() *cobra.Command {
	var d service.Draft
	var settings []string
	cmd := &cobra.Command{
		Use:       "init DOMAIN --data PATH",
		Short:     "Look at data and print a protocol for it",
		Long:      "Init looks at data and prints a protocol for it. " + a.whatADomainIs(),
		Example:   "  suffice init mri --data scans --target 'psnr>=33' --target 'ssim>=0.9' > brain.yaml",
		Args:      cobra.ExactArgs(1),
		ValidArgs: a.domains(),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("alpha") && d.Alpha == 0 {
				return input.Errorf("alpha must be above 0")
			}
			if d.Settings, err = parseSettings(settings); err != nil {
				return err
			}
			s, err := a.service(cmd.Context())
			if err != nil {
				return err
			}
			text, _, err := s.Propose(cmd.Context(), args[0], d)
			if err != nil {
				return err
			}
			return a.print(map[string]string{"protocol": text}, func(w io.Writer) { fmt.Fprint(w, text) })
		},
	}
	dataFlag(cmd, &d.Data, true)
	flags := cmd.Flags()
	flags.StringArrayVar(&settings, "set", nil, "a setting of the instrument, as NAME=VALUE; may be repeated")
	flags.StringArrayVar(&d.Targets, "target", nil, "a metric and its threshold, such as 'psnr>=33'; may be repeated (default: the usual ones)")
	flags.Float64Var(&d.Alpha, "alpha", 0, "the share of runs that may be wrong (default: the usual one)")
	flags.StringVar((*string)(&d.Guarantee), "guarantee", string(conformal.Bounds), "bounds or thresholds")
	flags.StringVar(&d.Name, "name", "", "the protocol's name (default: that of the data)")
	flags.BoolVar(&d.Live, "live", false, "runs measure with a device, as MRI takes its lines from a scanner in a fixed order")
	return cmd
}

// domains lists the built-in ones.
func (a *app) domains() (names []string) {
	for _, d := range a.program.Builtins {
		if d.Info.Domain != "" {
			names = append(names, d.Info.Domain)
		}
	}
	return names
}

func (a *app) whatADomainIs() string {
	return fmt.Sprintf("DOMAIN is %s, or the name of an added instrument.", strings.Join(a.domains(), ", "))
}

func dataFlag(cmd *cobra.Command, data *string, required bool) {
	cmd.Flags().StringVar(data, "data", "", "a file of recorded cases, or a folder of them")
	if required {
		_ = cmd.MarkFlagRequired("data") // it fails only for a flag that does not exist
	}
}
