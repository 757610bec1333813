package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/out"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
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
			result := map[string]any{"case": progress.Name, "cost": cost, "full_cost": full, "out": dir}
			held := fmt.Sprintf("%s of %s %s", record.Figure(cost), record.Figure(full), progress.Case.Unit)
			if density := densityOf(progress.Measured); density < 0.75 {
				result["cost"], result["share"] = cost*density, cost*density/full
				held = fmt.Sprintf("%.1f %% of the points of its %s %s", 100*cost*density/full, record.Figure(full), progress.Case.Unit)
			}
			return a.print(result, func(w io.Writer) {
				fmt.Fprintf(w, "Reconstructed %s from %s into %s. No bounds are claimed.\n", plain(progress.Name), held, dir)
			})
		},
	}
	dataFlag(cmd, &data, true)
	caseFlag(cmd, &number)
	cmd.Flags().StringVar(&dir, "out", "", "folder for estimate.npy, sd.npy, pictures and the domain's own formats")
	return cmd
}

// densityOf is the share of complex samples that are not exactly zero, as those are that a mask of points left out.
// A position that is zero in every action is padding, and does not count.
func densityOf(measured plugin.Measurements) float64 {
	held, points := 0, 0
	for _, values := range measured.Values {
		if !values.DType().IsComplex() || values.Size() == 0 {
			continue
		}
		samples, _ := array.Values[complex64](values) // any complex type converts
		counts := make([]int, len(samples)/values.Len())
		for i, v := range samples {
			if v != 0 {
				counts[i%len(counts)]++
			}
		}
		for _, count := range counts {
			held, points = held+count, points+min(count, 1)*values.Len()
		}
	}
	if points == 0 {
		return 1
	}
	return float64(held) / float64(points)
}
