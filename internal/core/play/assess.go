package play

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Progress is how far the acquisition of a case has come.
type Progress struct {
	Name     string
	Case     plugin.Case
	Measured plugin.Measurements
	// Posterior is that of the last round assessed. Only its State is needed to assess the next.
	Posterior plugin.Posterior
}

// Add appends a round's measurements.
func (g *Progress) Add(measured plugin.Measurements) (err error) {
	if g.Measured, err = g.Measured.Join(measured); err != nil {
		return Failure{fmt.Errorf("the instrument changed its layout between rounds: %w", err)}
	}
	return nil
}

// Cost is what has been spent.
func (g *Progress) Cost() float64 { return g.Case.Cost(g.Measured.Actions) }

// Features lists the names of the posterior's features, in the order of an observation's.
func (g *Progress) Features() []string { return slices.Sorted(maps.Keys(g.Posterior.Features)) }

// Sample brings the posterior and its estimate up to date with the measurements.
//
// The seed comes from the measurements alone. So the result does not depend on what a file is called,
// nor on whether the measurements were replayed or arrived live.
func (p Player) Sample(ctx context.Context, g *Progress) error {
	seed := seedOf(g.Measured.Actions, g.Measured.Values.Digest())
	posterior, err := call(ctx, p, &p.Pipeline.Sampler, func(s host.Plugin) (plugin.Posterior, error) {
		return s.Sample(ctx, plugin.SampleRequest{Case: g.Case, Measured: g.Measured, State: g.Posterior.State, Seed: seed})
	})
	if err != nil {
		return err
	}
	if p.Pipeline.Estimator != nil {
		estimate, err := call(ctx, p, p.Pipeline.Estimator, func(e host.Plugin) (array.Array, error) {
			return e.Estimate(ctx, plugin.EstimateRequest{Case: g.Case, Measured: g.Measured, Seed: seed})
		})
		if err != nil {
			return err
		}
		if !slices.Equal(estimate.Shape(), posterior.Estimate.Shape()) {
			return Failure{fmt.Errorf("the estimator %s returned %v, but a sample is %v", p.Pipeline.Estimator.Info.Name, estimate, posterior.Estimate)}
		}
		posterior.Estimate = estimate
	}
	g.Posterior = posterior
	return nil
}

// Assess samples, and scores the estimate against each sample.
func (p Player) Assess(ctx context.Context, g *Progress) (conformal.Observation, error) {
	if err := p.Sample(ctx, g); err != nil {
		return conformal.Observation{}, err
	}
	samples, err := p.score(ctx, plugin.ScoreRequest{Case: g.Case, Estimate: g.Posterior.Estimate, References: g.Posterior.Samples})
	observation := conformal.Observation{Samples: samples}
	for _, name := range g.Features() {
		observation.Features = append(observation.Features, g.Posterior.Features[name])
	}
	return observation, err
}

// Accuracy scores an estimate against the truth, by each metric.
func (p Player) Accuracy(ctx context.Context, c plugin.Case, estimate array.Array, truth plugin.Truth) ([]float64, error) {
	references, err := truth.Value.Reshape(append([]int{1}, truth.Value.Shape()...)...)
	if err != nil || !slices.Equal(estimate.Shape(), truth.Value.Shape()) {
		return nil, Failure{fmt.Errorf("the estimate is %v, but the truth is %v", estimate, truth.Value)}
	}
	scores, err := p.score(ctx, plugin.ScoreRequest{Case: c, Estimate: estimate, References: references, Extra: truth.Extra})
	return slices.Concat(scores...), err
}

func (p Player) score(ctx context.Context, request plugin.ScoreRequest) (scores [][]float64, err error) {
	scores = make([][]float64, len(p.Pipeline.Metrics))
	for k := range scores {
		scores[k], err = call(ctx, p, &p.Pipeline.Metrics[k].Plugin, func(m host.Plugin) ([]float64, error) { return m.Score(ctx, request) })
		if err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// Choose gives the actions of a round: none past the last round, or if the round's budget allows none.
func (p Player) Choose(ctx context.Context, g *Progress, round int) ([]int, error) {
	if round >= len(p.Pipeline.Rounds) || len(g.Case.Untaken(g.Measured.Actions)) == 0 {
		return nil, nil
	}
	request := plugin.ChooseRequest{
		Case: g.Case, Measured: g.Measured, Posterior: g.Posterior,
		Budget: p.Pipeline.Rounds[round] - g.Cost(), Seed: seedOf(g.Name, round),
	}
	actions, err := call(ctx, p, &p.Pipeline.Policy, func(policy host.Plugin) ([]int, error) { return policy.Choose(ctx, request) })
	if err == nil && round == 0 && len(actions) == 0 {
		err = input.Errorf("the policy %s chose nothing within the first round's cost of %v; raise it", p.Pipeline.Policy.Info.Name, request.Budget)
	}
	return actions, err
}

func seedOf(parts ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return binary.LittleEndian.Uint64(sum[:])
}
