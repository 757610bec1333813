package record

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Acquisition reads the run's case, and the measurements of some of its steps.
func (r Run) Acquisition(ctx context.Context, steps []Step) (*round.Acquisition, error) {
	a := &round.Acquisition{}
	var measured []plugin.Measurements
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() error {
		opened, err := r.Opened().Get(ctx)
		if err == nil {
			a.Case, err = r.Case(ctx, opened.Case)
		}
		return err
	})
	reads.Go(func() (err error) {
		measured, err = ReadAll(ctx, len(steps), func(ctx context.Context, i int) (plugin.Measurements, error) {
			return r.Measurements(ctx, steps[i].Measurement)
		})
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	for _, m := range measured {
		if err := a.Add(m); err != nil {
			return nil, err
		}
	}
	return a, nil
}
