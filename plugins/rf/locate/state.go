package locate

import (
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A memory is what a round knows of the rounds before it. As a State it has the arrays
//
//	particles  (particle, 2)  positions from the posterior
//	readings   scalar         how many that posterior had seen
//	log_prior  (cell)         only for a fix that follows another
type memory struct {
	prior     []float32
	particles []int
	readings  int
	tracking  bool
}

// recall reads the state that the last round left, or the last fix of a series. The first round of all has none.
func (a atlas) recall(state array.Bundle) (memory, error) {
	if previous := state[plugin.Previous+"particles"]; !previous.IsZero() {
		points, err := a.points(previous)
		if err != nil {
			return memory{}, err
		}
		prior := a.radio.PriorAfter(points)
		return memory{prior: prior, particles: resample(a.radio.Posterior(prior, nil).Weights, priorParticles), tracking: true}, nil
	}
	m := memory{prior: a.radio.Prior()}
	if state["particles"].IsZero() {
		m.particles = resample(a.radio.Usual.Weights, priorParticles)
		return m, nil
	}
	var err error
	if m.particles, err = a.cells(state["particles"]); err != nil {
		return m, err
	}
	readings, err := array.Get[int64](state, "readings", 1)
	if err != nil {
		return m, err
	}
	m.readings, m.tracking = int(readings[0]), !state["log_prior"].IsZero()
	if m.tracking {
		m.prior, err = array.Get[float32](state, "log_prior", len(m.prior))
	}
	return m, err
}

// priorParticles is how many positions stand for a prior.
const priorParticles = 128

func (a atlas) remember(before memory, particles []int, readings int) array.Bundle {
	points := make([]geo.Point, len(particles))
	for i, cell := range particles {
		points[i] = a.radio.Point(cell)
	}
	state := array.Bundle{"particles": a.positions(points), "readings": array.New([]int64{int64(readings)})}
	if before.tracking {
		state["log_prior"] = array.New(slices.Clone(before.prior))
	}
	return state
}
