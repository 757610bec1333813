package record

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// Acquisition reads the case of a run that has opened one, and the measurements of some of its steps.
func (h *History) Acquisition(ctx context.Context, steps []Step) (*round.Acquisition, error) {
	c, err := h.Run.Case(ctx, h.Opened.Case)
	if err != nil {
		return nil, err
	}
	a := &round.Acquisition{Case: c}
	if a.Posterior.State, err = h.Run.Bundle(ctx, h.Request.Start); err != nil {
		return nil, err
	}
	return a, h.Run.AddMeasurements(ctx, a, steps)
}

// AddMeasurements reads the values of some steps into an acquisition: all at once, unless they prove large.
func (r Records) AddMeasurements(ctx context.Context, a *round.Acquisition, steps []Step) error {
	const small = 1 << 20
	for len(steps) > 0 {
		ram.Release(a.Measured.Values.Size()) // what was read for the last step
		count := 1
		if len(a.Measured.Actions) > 0 && a.Measured.Values.Size() < small {
			count = len(steps)
		}
		measured, err := ReadAll(ctx, count, func(ctx context.Context, i int) (plugin.Measurements, error) {
			return r.Measurements(ctx, steps[i].Measurement)
		})
		if err != nil {
			return err
		}
		for _, m := range measured {
			if err := a.Add(m); err != nil {
				return err
			}
		}
		steps = steps[count:]
	}
	return nil
}

// Observations reads those of some rounds, all of which have been assessed.
func (r Records) Observations(ctx context.Context, rounds []Step) ([]conformal.Observation, error) {
	return ReadAll(ctx, len(rounds), func(ctx context.Context, i int) (conformal.Observation, error) {
		return r.Observation(ctx, rounds[i].Assessment.Observation)
	})
}

// Decided lists the rounds that have been assessed.
func (h *History) Decided() []Step {
	if n := len(h.Rounds); n > 0 && h.Rounds[n-1].Assessment == nil {
		return h.Rounds[:n-1]
	}
	return h.Rounds
}

// Observations reads those of the rounds that have been assessed.
func (h *History) Observations(ctx context.Context) ([]conformal.Observation, error) {
	return h.Run.Observations(ctx, h.Decided())
}

// FromStore measures by reading the run's own steps again, whatever is chosen.
func (h *History) FromStore() round.MeasureFunc {
	return func(ctx context.Context, round int, _ []int) (plugin.Measurements, error) {
		return h.Run.Measurements(ctx, h.Steps()[round].Measurement)
	}
}
