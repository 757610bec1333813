package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/plugins/linear/dataset"
	"github.com/suffice-acq/suffice/plugins/mri/proposal"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// proposers look at the data of a field, given by its absolute path.
var proposers = map[string]func(ctx context.Context, data string) (protocol.Proposal, error){
	"mri": proposeMRI, "rf": survey.Propose, "linear": dataset.Propose,
}

// A draft is what the user asks of a proposed protocol.
type draft struct {
	data, name, guarantee string
	targets               []string
	alpha                 float64
}

func (a *app) initCommand() *cobra.Command {
	var d draft
	fields := slices.Sorted(maps.Keys(proposers))
	cmd := &cobra.Command{
		Use:       "init " + strings.Join(fields, "|") + " --data PATH",
		Short:     "Look at data and print a protocol for it",
		Example:   "  suffice init mri --data scans --target 'psnr>=33' --target 'ssim>=0.9' > brain.yaml",
		Args:      cobra.ExactArgs(1),
		ValidArgs: fields,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("alpha") && d.alpha == 0 {
				return input.Errorf("alpha must be above 0")
			}
			text, _, err := a.propose(cmd.Context(), args[0], d)
			if err != nil {
				return err
			}
			return a.print(map[string]string{"protocol": text}, func(w io.Writer) { fmt.Fprint(w, text) })
		},
	}
	dataFlag(cmd, &d.data, true)
	cmd.Flags().StringArrayVar(&d.targets, "target", nil, "a metric and its threshold, such as 'psnr>=33'; may be repeated (default: the usual ones)")
	cmd.Flags().Float64Var(&d.alpha, "alpha", 0, "the share of runs that may be wrong (default: the usual one)")
	cmd.Flags().StringVar(&d.guarantee, "guarantee", string(conformal.Bounds), "bounds or thresholds")
	cmd.Flags().StringVar(&d.name, "name", "", "the protocol's name (default: that of the data)")
	return cmd
}

func dataFlag(cmd *cobra.Command, data *string, required bool) {
	cmd.Flags().StringVar(data, "data", "", "a file of recorded cases, or a folder of them")
	if required {
		_ = cmd.MarkFlagRequired("data") // it fails only for a flag that does not exist
	}
}

// propose writes a protocol, and checks it as calibrate would.
func (a *app) propose(ctx context.Context, field string, d draft) (string, *protocol.Protocol, error) {
	look, known := proposers[strings.ToLower(field)]
	if !known {
		return "", nil, input.Unknown("field", field, slices.Sorted(maps.Keys(proposers)))
	}
	data, err := filepath.Abs(d.data)
	if err != nil {
		return "", nil, err
	}
	proposed, err := look(ctx, data)
	if err != nil {
		return "", nil, err
	}
	if len(d.targets) > 0 {
		proposed.Targets = nil
	}
	for _, typed := range d.targets {
		target, err := conformal.ParseTarget(typed)
		if err != nil {
			return "", nil, err
		}
		proposed.Targets = append(proposed.Targets, target.String())
	}
	proposed.Alpha = cmp.Or(d.alpha, proposed.Alpha)
	name := cmp.Or(d.name, strings.TrimSuffix(filepath.Base(data), filepath.Ext(data)), field)
	text := proposed.Text(name, conformal.Guarantee(strings.ToLower(d.guarantee)))
	p, err := protocol.Parse("the proposed protocol", strings.NewReader(text))
	if err != nil {
		return "", nil, err
	}
	s, err := a.service(ctx)
	if err == nil {
		_, err = s.Resolve(ctx, p)
	}
	return text, p, err
}

func proposeMRI(ctx context.Context, data string) (protocol.Proposal, error) {
	settings, err := replay.Definition.Info.CheckSettings(nil)
	if err != nil {
		return protocol.Proposal{}, err
	}
	instrument, err := replay.Definition.Make(ctx, plugin.Config{Settings: settings})
	if err != nil {
		return protocol.Proposal{}, err
	}
	recordings, err := instrument.List(ctx, plugin.ListRequest{Path: data, Quick: true})
	if err != nil {
		return protocol.Proposal{}, err
	}
	c, err := instrument.Open(ctx, recordings[0].Source)
	if err != nil {
		return protocol.Proposal{}, err
	}
	proposed := proposal.Propose(c)
	proposed.Seen = fmt.Sprintf("For %d cases, the first of which is %s.", len(recordings), proposed.Seen)
	return proposed, nil
}
