package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) calibrateCommand() *cobra.Command {
	var data, scores string
	cmd := &cobra.Command{
		Use:   "calibrate PROTOCOL --data PATH",
		Short: "Make a protocol's bounds valid, from recorded cases",
		Long: "Calibrate plays every round of each recorded case and keeps the scores. It replaces the protocol's current calibration.\n" +
			"If it is interrupted, the same command goes on from the cases that are finished.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			s, p, err := a.load(ctx, args[0])
			if err != nil {
				return err
			}
			var bar stageBar
			calibration, err := s.Calibrate(ctx, p, data, bar.show)
			if bar.close(); err != nil {
				return err
			}
			next := fmt.Sprintf("\nNext, check it on unseen data: suffice evaluate %s --data PATH\n", args[0])
			return a.showCalibration(ctx, s, calibration, p.Spec, scores, next)
		},
	}
	dataFlag(cmd, &data, true)
	cmd.Flags().StringVar(&scores, "scores", "", "write the scores of the tuning and calibration cases, in the order of the data, to this .npz file")
	return cmd
}
