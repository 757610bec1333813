package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/report"
)

func (a *app) reportCommand() *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:   "report ID --out FILE.html",
		Short: "Write a run or a calibration as one self-contained HTML file",
		Long:  "ID is that of a run or a calibration. The name of a protocol stands for its newest calibration.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := a.service(cmd.Context())
			if err != nil {
				return err
			}
			if err := report.Save(cmd.Context(), s, args[0], path); err != nil {
				return err
			}
			return a.print(map[string]string{"report": path}, func(w io.Writer) { fmt.Fprintln(w, path) })
		},
	}
	cmd.Flags().StringVar(&path, "out", "", "the file to write")
	_ = cmd.MarkFlagRequired("out") // it was defined just above
	return cmd
}
