package round

import (
	"context"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Rollout is every round of a case, played as a run would, and scored against the truth.
type Rollout struct {
	Scores   conformal.Case
	Features []string
	Actions  []int
	Levels   [][]Level // by round
	Geometry string
	Caveats  []string
	// VolumePeak is set if the case has the mark [plugin.VolumePeak].
	VolumePeak bool
}

// NewRollout has what is known of a case before its first round.
func NewRollout(c plugin.Case) Rollout {
	return Rollout{
		Scores:   conformal.Case{FullCost: c.FullCost(), SecondsPerCost: c.SecondsPerCost, Stratum: c.Stratum, Widening: c.Widening},
		Geometry: c.Geometry, Caveats: c.Caveats, VolumePeak: c.HasVolumePeak(),
	}
}

// Rollout plays every round of a case whose truth is known.
func (p Player) Rollout(ctx context.Context, c plugin.Case, truth plugin.Truth, measure MeasureFunc) (Rollout, error) {
	return p.RolloutUntil(ctx, c, truth, measure, func(Rollout) bool { return false })
}

// RolloutUntil is [Player.Rollout], but ends as soon as the rounds so far are enough.
// Without a truth every accuracy is 0.
func (p Player) RolloutUntil(ctx context.Context, c plugin.Case, truth plugin.Truth, measure MeasureFunc, enough func(Rollout) bool) (Rollout, error) {
	a, r := p.Begin(c), NewRollout(c)
	for observation, err := range p.Play(ctx, a, measure) {
		if err != nil {
			return r, err
		}
		if played := len(r.Scores.Rounds); played > 0 && !slices.Equal(r.Features, a.Features()) {
			return r, fmt.Errorf("the sampler gave the features %q in round %d, after %q; every round needs the same", a.Features(), played+1, r.Features)
		}
		accuracy := make([]float64, len(p.Metrics))
		if !truth.Value.IsZero() {
			accuracy, err = p.Accuracy(ctx, c, a.Posterior.Estimate, truth)
		}
		if err != nil {
			return r, err
		}
		testimony, err := a.Testify(ctx, len(r.Scores.Rounds), measure)
		if err != nil {
			return r, err
		}
		r.Scores.Checks = append(r.Scores.Checks, conformal.Check{Down: a.Down(), Testimony: testimony})
		r.Levels = append(r.Levels, Levels(c, a.Measured, len(r.Actions), a.Posterior))
		r.Features, r.Actions = a.Features(), a.Measured.Actions
		r.Scores.Rounds = append(r.Scores.Rounds, observation)
		r.Scores.Truth = append(r.Scores.Truth, accuracy)
		r.Scores.Cost = append(r.Scores.Cost, a.Cost())
		if enough(r) {
			break
		}
	}
	return r, nil
}
