package cli

import (
	"context"
	"os/user"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
)

func (a *app) runCommand() *cobra.Command {
	var start service.Start
	var out string
	cmd := &cobra.Command{
		Use:   "run PROTOCOL",
		Short: "Acquire one case until it is enough",
		Long: "Run measures in rounds until every target clears, and leaves a certificate. With --data it replays a recorded case.\n" +
			"It exits with 0 if the run cleared, and with 3 if it ended another way short of failing.",
		Example: "  suffice run brain.yaml --data unseen/scan.h5 --case 2 --out result",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if cmd.Flags().Changed("id") { // an empty one is a script's unset variable
				if err := record.CheckID(start.ID); err != nil {
					return err
				}
			}
			s, p, err := a.load(ctx, args[0])
			if err != nil {
				return err
			}
			if err := prepareOut(out); err != nil {
				return err
			}
			start.Protocol, start.By = p, operatorName()
			certificate, err := a.acquire(ctx, s, start)
			if err != nil {
				return err
			}
			if err := a.saveRun(ctx, s, &certificate, out); err != nil {
				return err
			}
			err = a.conclude(ctx, s, &certificate)
			if certificate.Audit != nil {
				a.renew(ctx, s, certificate.ID)
			}
			return err
		},
	}
	dataFlag(cmd, &start.Data, false)
	caseFlag(cmd, &start.Case)
	cmd.Flags().StringVar(&out, "out", "", "folder for certificate.json, estimate.npy, sd.npy, pictures and the domain's own formats")
	cmd.Flags().StringSliceVar(&start.Down, "down", nil, "the names or IDs of sensors that are unavailable, between commas")
	cmd.Flags().StringVar(&start.After, "after", "", "the run that this one follows in a series, such as the last fix of a track")
	cmd.Flags().StringVar(&start.ID, "id", "", "the run's ID, which must not identify a patient; an existing run is attached to, or resumed")
	return cmd
}

func caseFlag(cmd *cobra.Command, number *int) {
	cmd.Flags().IntVar(number, "case", 0, "which case of the data, counting from 0")
}

func operatorName() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "unknown"
}

// acquire starts a run, and shows its rounds on standard error until it has ended.
func (a *app) acquire(ctx context.Context, s *service.Service, start service.Start) (record.Certificate, error) {
	id, err := s.Start(ctx, start)
	if err != nil {
		return record.Certificate{}, err
	}
	story := narrator{w: a.log}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	watched := make(chan error)
	go func() { watched <- s.Watch(watching, id, story.tell) }()
	certificate, err := s.Wait(ctx, id)
	if err != nil {
		stop()
	}
	<-watched // the certificate stands even if its rounds could not be shown
	return certificate, err
}
