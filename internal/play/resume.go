package play

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Resume reads a run's case, and the measurements of some of its steps, from the store.
func Resume(ctx context.Context, run record.Run, steps []record.Step) (*Progress, error) {
	g, measured := &Progress{}, make([]plugin.Measurements, len(steps))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	reads.Go(func() error {
		opened, err := run.Opened().Get(ctx)
		if err == nil {
			g.Name = opened.Name
			g.Case, err = run.Case(ctx, opened.Case)
		}
		return err
	})
	for i, step := range steps {
		reads.Go(func() (err error) {
			measured[i], err = run.Measurements(ctx, step.Measurement)
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	for _, m := range measured {
		if err := g.Add(m); err != nil {
			return nil, err
		}
	}
	return g, nil
}
