package cli

import (
	"github.com/spf13/cobra"
)

func (a *app) workerCommand() *cobra.Command {
	var queues []string
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Serve runs and calibrations until interrupted",
		Long:  "A worker takes the work of every command and server that has the same --temporal and --store.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			logger := a.logAsJSON()
			s, err := a.service(ctx)
			if err != nil {
				return err
			}
			if len(queues) == 0 {
				queues = []string{""}
			}
			if err := s.Work(ctx, queues...); err != nil {
				return err
			}
			logger.Info("working", "queues", queues)
			<-ctx.Done()
			return nil
		},
	}
	cmd.Flags().StringArrayVar(&queues, "queue", nil, "serve only the plugins that name this queue; may be repeated, and '' is all other work")
	return cmd
}
