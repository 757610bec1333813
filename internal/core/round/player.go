// Package round plays the rounds of a case: choose, measure, assess.
//
// It needs no store and no processes, only plugins behind their interfaces. [Player.Play] is the one loop, which
// calibration, verification, proposals, tests and benchmarks share. A live run calls the same steps one at a time,
// which is why it agrees with them exactly.
package round

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Player is the plugins of one protocol, and its rounds.
type Player struct {
	Instrument plugin.Instrument // may be nil if measurements come from elsewhere
	Sampler    plugin.Sampler
	Estimator  plugin.Estimator // nil for the sampler's own estimate
	Policy     plugin.Policy    // nil if the measurements come without being chosen
	Metrics    []plugin.Metric
	// Rounds has the total cost after each round.
	Rounds []float64
	// Geometries names those of the calibration in use; none while calibrating.
	Geometries []string
	// Start is the state that a case of a series starts from: see [Player.HandOver].
	Start array.Bundle
	// Lookup is the instrument's [plugin.Info.Lookup].
	Lookup bool
	// Names are for messages.
	Names struct{ Instrument, Estimator, Policy string }
}

// A MeasureFunc takes the actions that the policy chose for a round, counted from 0.
type MeasureFunc func(ctx context.Context, round int, actions []int) (plugin.Measurements, error)

// Begin returns an acquisition of which nothing has been measured.
func (p Player) Begin(c plugin.Case) *Acquisition {
	return &Acquisition{Case: c, Posterior: plugin.Posterior{State: p.Start}}
}

// HandOver plays the first round of a case of a series, and returns the state that the next case starts from.
//
// Every run has a first round, wherever it stops. So a series can be played before the rule is known, and be calibrated.
func (p Player) HandOver(ctx context.Context, c plugin.Case, measure MeasureFunc) (array.Bundle, error) {
	a := p.Begin(c)
	_, err := p.playRound(ctx, a, 0, measure)
	return StartAfter(a.Posterior.State), err
}

// StartAfter turns the state of a first round into that which the next case of the series starts from.
func StartAfter(state array.Bundle) array.Bundle {
	start := array.Bundle{}
	for name, values := range state {
		if !strings.HasPrefix(name, plugin.Previous) {
			start[plugin.Previous+name] = values
		}
	}
	return start
}

// Play takes an acquisition through its rounds, and yields what each one observed. It ends at the first error.
// The caller reads the round's posterior and cost from the acquisition, and may stop whenever that is enough.
func (p Player) Play(ctx context.Context, a *Acquisition, measure MeasureFunc) iter.Seq2[conformal.Observation, error] {
	return func(yield func(conformal.Observation, error) bool) {
		for round := range p.Rounds {
			observation, err := p.playRound(ctx, a, round, measure)
			if err != nil {
				yield(observation, fmt.Errorf("round %d: %w", round+1, err))
				return
			}
			if !yield(observation, nil) {
				return
			}
		}
	}
}

func (p Player) playRound(ctx context.Context, a *Acquisition, round int, measure MeasureFunc) (conformal.Observation, error) {
	actions, err := p.Choose(ctx, a, round)
	if err != nil {
		return conformal.Observation{}, err
	}
	measured, err := measure(ctx, round, actions)
	if err != nil {
		return conformal.Observation{}, err
	}
	if err := a.Add(measured); err != nil {
		return conformal.Observation{}, err
	}
	return p.Assess(ctx, a)
}
