package play

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Resume reads a run's case, and the measurements of some of its steps, from the store.
func Resume(ctx context.Context, run record.Run, steps []record.Step) (*Progress, error) {
	g := &Progress{}
	var measured []plugin.Measurements
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() error {
		opened, err := run.Opened().Get(ctx)
		if err == nil {
			g.Name = opened.Name
			g.Case, err = run.Case(ctx, opened.Case)
		}
		return err
	})
	reads.Go(func() (err error) {
		measured, err = record.ReadAll(ctx, len(steps), func(ctx context.Context, i int) (plugin.Measurements, error) {
			return run.Measurements(ctx, steps[i].Measurement)
		})
		return err
	})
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
