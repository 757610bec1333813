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
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// proposers look at the data of a field. Only the first has a use for more than their path.
var proposers = map[string]func(context.Context, proposal.Request) (protocol.Proposal, error){
	"mri": proposal.Propose,
	"rf": func(ctx context.Context, r proposal.Request) (protocol.Proposal, error) {
		return survey.Propose(ctx, r.Data)
	},
	"linear": func(ctx context.Context, r proposal.Request) (protocol.Proposal, error) {
		return dataset.Propose(ctx, r.Data)
	},
}

// A draft is what the user asks of a proposed protocol.
type draft struct {
	data, name, guarantee string
	targets               []string
	alpha                 float64
	live                  bool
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
	cmd.Flags().BoolVar(&d.live, "live", false, "for mri: runs take their lines from a scanner, in a fixed order")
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
	field = strings.ToLower(field)
	look, known := proposers[field]
	if !known {
		return "", nil, input.Unknown("field", field, slices.Sorted(maps.Keys(proposers)))
	}
	if d.live && field != "mri" {
		return "", nil, input.Errorf("--live is for mri only")
	}
	request, err := d.request()
	if err != nil {
		return "", nil, err
	}
	proposed, err := look(ctx, request)
	if err != nil {
		return "", nil, err
	}
	if len(request.Targets) > 0 {
		proposed.Targets = nil
	}
	for _, target := range request.Targets {
		proposed.Targets = append(proposed.Targets, target.String())
	}
	proposed.Alpha = cmp.Or(d.alpha, proposed.Alpha)
	name := cmp.Or(d.name, strings.TrimSuffix(filepath.Base(request.Data), filepath.Ext(request.Data)), field)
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

func (d draft) request() (proposal.Request, error) {
	data, err := filepath.Abs(d.data)
	if err != nil {
		return proposal.Request{}, err
	}
	request := proposal.Request{Data: data, Live: d.live}
	for _, typed := range d.targets {
		target, err := conformal.ParseTarget(typed)
		if err != nil {
			return request, err
		}
		request.Targets = append(request.Targets, target)
	}
	return request, nil
}
