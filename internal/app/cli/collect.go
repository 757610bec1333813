package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/sdk/input"
)

func (a *app) collectCommand() *cobra.Command {
	var age time.Duration
	cmd := &cobra.Command{
		Use:   "collect",
		Short: "Remove what no run or current calibration refers to",
		Long:  "Collect removes replaced calibrations that no run uses, cached rollouts, and their blobs. Runs may be going on.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if age < 0 {
				return input.Errorf("--older-than cannot be negative")
			}
			s, err := a.service(cmd.Context())
			if err != nil {
				return err
			}
			removed, err := s.Records.Collect(cmd.Context(), time.Now().Add(-age))
			if err != nil {
				return err
			}
			return a.print(removed, func(w io.Writer) {
				fmt.Fprintf(w, "Removed %d objects, %.1f MB.\n", removed.Keys, float64(removed.Bytes)/1e6)
			})
		},
	}
	cmd.Flags().DurationVar(&age, "older-than", 72*time.Hour, "keep anything younger; it must exceed the age of any calibration under way")
	return cmd
}
