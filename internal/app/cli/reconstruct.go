package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/out"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

func (a *app) reconstructCommand() *cobra.Command {
	var data, dir string
	var number int
	cmd := &cobra.Command{
		Use:     "reconstruct PROTOCOL --data PATH --out DIR",
		Short:   "Estimate from whatever a file holds, with no calibration and no bounds",
		Example: "  suffice reconstruct brain.yaml --data undersampled.h5 --case 2 --out image",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dir == "" {
				return input.Errorf("--out must name a folder for the estimate")
			}
			s, p, err := a.load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			progress, err := s.Reconstruct(cmd.Context(), p, data, number)
			if err != nil {
				return err
			}
			exported, err := s.Export(cmd.Context(), progress)
			if err := a.saveResult(out.Result{Arrays: progress.Arrays, Exported: exported}, err, dir); err != nil {
				return err
			}
			cost, full := progress.Cost(), progress.Case.FullCost()
			return a.print(map[string]any{"case": progress.Name, "cost": cost, "full_cost": full, "out": dir}, func(w io.Writer) {
				fmt.Fprintf(w, "Reconstructed %s from %s of %s %s into %s. No bounds are claimed.\n",
					plain(progress.Name), record.Figure(cost), record.Figure(full), progress.Case.Unit, dir)
			})
		},
	}
	dataFlag(cmd, &data, true)
	caseFlag(cmd, &number)
	cmd.Flags().StringVar(&dir, "out", "", "folder for estimate.npy, sd.npy, pictures and the domain's own formats")
	return cmd
}
