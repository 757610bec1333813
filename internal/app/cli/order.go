package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func (a *app) orderCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "order PROTOCOL",
		Short: "Print the order in which a calibrated protocol takes its lines",
		Long: "Order prints every action of a calibrated protocol, one on each line, in the order in which an instrument must take them.\n" +
			"For MRI they are indices along the phase axis (kspace_encode_step_1), counted from 0.\n" +
			"A 3-D scan adds its kspace_encode_step_2 times the lines of the grid, as `suffice init` says in the protocol.",
		Example: "  suffice order brain.yaml > lines.txt",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, p, err := a.load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			order, err := s.Order(cmd.Context(), p)
			if err != nil {
				return err
			}
			return a.print(order, func(w io.Writer) {
				for _, action := range order {
					fmt.Fprintln(w, action)
				}
			})
		},
	}
}
