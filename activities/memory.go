package activities

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A memory holds the arrays of a run that this worker has seen. Any of them can be read from the store again.
type memory struct {
	acquisition  *round.Acquisition
	steps        int         // whose measurements the acquisition has
	state        record.Blob // that its posterior has
	observations []conformal.Observation
}

// acquisition has the measurements of a run's first steps, and the sampler's state of the given name.
func (r *run) acquisition(ctx context.Context, steps []record.Step, state record.Blob) (_ *round.Acquisition, err error) {
	m := &r.memory
	if m.acquisition == nil || m.steps > len(steps) {
		*m = memory{state: r.request.Start}
		m.acquisition, err = r.history.Acquisition(ctx, steps)
	} else {
		err = r.AddMeasurements(ctx, m.acquisition, steps[m.steps:])
	}
	if err == nil && m.state != state {
		m.acquisition.Posterior.State, err = r.Bundle(ctx, state)
	}
	m.steps, m.state = len(steps), state
	return m.acquisition, err
}

// keepMeasured spares the next assessment reading back the step that has just been measured. It reports whether it could.
func (m *memory) keepMeasured(steps int, measured plugin.Measurements) bool {
	if m.acquisition == nil || m.steps != steps-1 {
		return false
	}
	if err := m.acquisition.Add(measured); err != nil { // that assessment meets the same error
		return false
	}
	m.steps = steps
	return true
}

// keepState lets go of all of a posterior that the next round does not need.
func (m *memory) keepState(state record.Blob) {
	m.acquisition.Posterior, m.state = plugin.Posterior{State: m.acquisition.Posterior.State}, state
}

// observations are those of the rounds before the given one.
func (r *run) observations(ctx context.Context, round int) ([]conformal.Observation, error) {
	known := r.memory.observations[:min(round, len(r.memory.observations))]
	more, err := r.Observations(ctx, r.history.Rounds[len(known):round])
	return append(known, more...), err
}
