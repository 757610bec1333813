package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/sdk/array"
)

func (a *app) evaluateCommand() *cobra.Command {
	var data, cases, scores string
	cmd := &cobra.Command{
		Use:   "evaluate PROTOCOL --data PATH",
		Short: "Measure a calibrated protocol's coverage and cost on unseen cases",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkFolders(cases, scores); err != nil {
				return err
			}
			s, p, err := a.load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			var bar stageBar
			e, err := s.EvaluateWith(cmd.Context(), p, data, activities.EvaluateOptions{Scores: scores != ""}, bar.show)
			bar.close()
			if err == nil && cases != "" {
				err = writeCases(cases, e)
			}
			if err == nil && scores != "" {
				err = array.SaveBundle(scores, e.Scores.Bundle())
			}
			if err != nil {
				return err
			}
			return a.print(e, func(w io.Writer) {
				printEvaluation(w, e.Evaluation)
				printValidFixed(w, e.ValidFixed)
				if e.Drift.Alarm {
					fmt.Fprintf(w, "\nDrift: ALARM after %d cases. They are not like the calibration's, so from there on runs would acquire everything and claim nothing.\n"+
						"The figures above leave that out. Calibrate on data like this.\n", e.Drift.At)
				} else {
					fmt.Fprintln(w, "\nDrift: no alarm")
				}
				if e.OtherGeometry > 0 {
					fmt.Fprintf(w, "%d of the cases have a geometry that the calibration has not seen. They count as unusual, and claim nothing.\n", e.OtherGeometry)
				}
				if e.SeenGroups > 0 {
					fmt.Fprintf(w, "%d of the groups share a subject or place with the calibration, which flatters these figures.\n", e.SeenGroups)
				}
			})
		},
	}
	dataFlag(cmd, &data, true)
	cmd.Flags().StringVar(&cases, "cases", "", "write a row for each case to this .csv file")
	cmd.Flags().StringVar(&scores, "scores", "", "write the cases' scores to this .npz file")
	return cmd
}
