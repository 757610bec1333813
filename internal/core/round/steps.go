package round

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// Choose gives the actions of a round, once the round before it has been assessed.
// There are none past the last round, or if the round's budget allows none.
func (p Player) Choose(ctx context.Context, a *Acquisition, round int) ([]int, error) {
	if p.Policy == nil || round >= len(p.Rounds) || len(a.Remaining()) == 0 {
		return nil, nil
	}
	budget := p.Rounds[round] - a.Cost()
	request := plugin.ChooseRequest{Case: a.Case, Measured: a.Measured, Posterior: a.Posterior, Budget: budget, Seed: a.policySeed(round)}
	if a.Case.ShotSize() > 0 {
		return p.chooseShots(ctx, request)
	}
	actions, err := p.Policy.Choose(ctx, request)
	if err == nil && round == 0 && len(actions) == 0 {
		return nil, input.Errorf("the policy %s chose nothing within the first round's cost of %v; raise it", p.Names.Policy, budget)
	}
	if a.Down() > 0 { // a policy need not know of outages
		actions = a.Case.Afford(actions, nil, math.Inf(1))
	}
	return actions, err
}

// chooseShots has the policy rank all that is left, so that it need not know of shots.
func (p Player) chooseShots(ctx context.Context, request plugin.ChooseRequest) ([]int, error) {
	c, taken, budget := request.Case, request.Measured.Actions, request.Budget
	request.Case.ShotPositions = nil
	request.Budget = request.Case.Cost(c.Untaken(taken))
	ranked, err := p.Policy.Choose(ctx, request)
	if err != nil {
		return nil, err
	}
	actions := c.Shots(ranked, taken, budget)
	if len(taken)+len(actions) == 0 && c.ShotPositions != nil {
		return nil, input.Errorf("the first round has %v shots; give each round a whole number of them", budget)
	}
	if len(taken)+len(actions) == 0 {
		return nil, input.Errorf("the first round has %v %s, but a shot has %d; make each round a multiple of that", budget, c.Unit, c.ShotSize())
	}
	return actions, nil
}

// Sample brings the posterior and its estimate up to date with the measurements.
func (p Player) Sample(ctx context.Context, a *Acquisition) error {
	a.Posterior = plugin.Posterior{State: a.Posterior.State} // so that two rounds' samples are never held together
	go ram.Release(a.Measured.Values.Size())                 // the sampler is about to need the memory
	seed := a.samplerSeed()
	posterior, err := p.Sampler.Sample(ctx, plugin.SampleRequest{Case: a.Case, Measured: a.Measured, State: a.Posterior.State, Seed: seed})
	if err != nil {
		return err
	}
	if p.Estimator != nil {
		estimate, err := p.Estimator.Estimate(ctx, plugin.EstimateRequest{Case: a.Case, Measured: a.Measured, Seed: seed})
		if err != nil {
			return err
		}
		if !slices.Equal(estimate.Shape(), posterior.Estimate.Shape()) {
			return fmt.Errorf("the estimator %s returned %v, but a sample is %v", p.Names.Estimator, estimate, posterior.Estimate)
		}
		posterior.Estimate = estimate
	}
	a.Posterior, a.seed = withSurprise(posterior), seed
	return nil
}

// Assess samples, and scores the estimate against each sample.
func (p Player) Assess(ctx context.Context, a *Acquisition) (conformal.Observation, error) {
	if err := p.Sample(ctx, a); err != nil {
		return conformal.Observation{}, err
	}
	samples, err := p.score(ctx, plugin.ScoreRequest{Case: a.Case, Estimate: a.Posterior.Estimate, References: a.Posterior.Samples})
	observation := conformal.Observation{Samples: samples}
	for _, name := range a.Features() {
		observation.Features = append(observation.Features, a.Posterior.Features[name])
	}
	return observation, err
}

// Accuracy scores an estimate against the truth, by each metric.
func (p Player) Accuracy(ctx context.Context, c plugin.Case, estimate array.Array, truth plugin.Truth) ([]float64, error) {
	references, err := truth.Value.Reshape(append([]int{1}, truth.Value.Shape()...)...)
	if err != nil || !slices.Equal(estimate.Shape(), truth.Value.Shape()) {
		return nil, fmt.Errorf("the estimate is %v, but the truth is %v", estimate, truth.Value)
	}
	scores, err := p.score(ctx, plugin.ScoreRequest{Case: c, Estimate: estimate, References: references, Extra: truth.Extra})
	return slices.Concat(scores...), err
}

func (p Player) score(ctx context.Context, request plugin.ScoreRequest) (scores [][]float64, err error) {
	scores = make([][]float64, len(p.Metrics))
	for k, metric := range p.Metrics {
		if scores[k], err = metric.Score(ctx, request); err != nil {
			return nil, err
		}
	}
	return scores, nil
}
