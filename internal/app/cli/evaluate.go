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
	var options activities.EvaluateOptions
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
			options.Scores = scores != ""
			e, err := s.EvaluateWith(cmd.Context(), p, data, options, bar.show)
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
				printDrift(w, e)
				if e.OtherGeometry > 0 {
					fmt.Fprintf(w, "%d of the cases have a geometry that the calibration has not seen. They count as unusual, and claim nothing.\n", e.OtherGeometry)
				}
				if e.NearGeometry > 0 {
					fmt.Fprintf(w, "%d of the cases have a geometry that is only near one that the calibration has seen. Their bounds are wider, and the promise is assumed for them.\n", e.NearGeometry)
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
	cmd.Flags().BoolVar(&options.Stream, "stream", false, "meet the cases in order as a server would, with its alarms, corrections and renewals")
	cmd.Flags().Float64Var(&options.Truths, "truths", 0, "with --stream: the share of the cases that are acquired completely, and whose truth is shown")
	return cmd
}

func printDrift(w io.Writer, e activities.Evaluation) {
	if e.Stream != nil {
		printStream(w, *e.Stream)
		return
	}
	printValidFixed(w, e.ValidFixed)
	if e.Alarm == nil {
		fmt.Fprintln(w, "\nDrift: no alarm")
		return
	}
	fmt.Fprintf(w, "\nDrift: ALARM after %d cases: %s.\nFrom there on runs would acquire everything and claim nothing. "+
		"The figures above leave that out, and --stream counts it. Calibrate on data like this.\n", e.Drift.At, caseFinding(*e.Alarm))
}
