package mcmc

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// RandomWalk is the Metropolis sampler with the proposal x + step·Tξ, where ξ is standard normal and TTᵀ is the
// covariance that warm-up learns. It needs no gradient, and about 3n steps for an independent draw in n dimensions.
// An iteration of its warm-up is several steps, more in more dimensions.
type RandomWalk struct {
	Target
	Tuning
}

// Start implements [Sampler].
func (s RandomWalk) Start(ctx context.Context, rng *rand.Rand, warmup int) (Chain, error) {
	w, err := newWalker(s.Target, rng, false)
	if err != nil {
		return nil, err
	}
	c, n := randomWalk{w}, s.Dimension()
	p := plan{
		step: 2.38 / math.Sqrt(float64(n)), mostStep: unlimited, acceptance: 0.234 + 0.2/float64(n),
		sweep: min(10+3*n, 300), move: func(float64) Move { return c.move() },
	}
	if s.Metric == Unit || s.Step > 0 {
		p.sweep = min(1+n/20, 20)
	}
	return c, w.warmUp(ctx, warmup, s.Tuning, p)
}

type randomWalk struct{ *walker }

func (c randomWalk) Step(context.Context) (Move, error) { return c.move(), nil }

func (c randomWalk) move() Move {
	copy(c.trial.x, c.here.x)
	c.metric.push(c.trial.x, c.step, dense.Normal(c.noise, c.rng), c.spare)
	c.evaluate(&c.trial)
	return Move{Acceptance: c.decide(c.trial.logDensity - c.here.logDensity)}
}

// PCN is the preconditioned Crank–Nicolson sampler (Cotter, Roberts, Stuart and White 2013), with the proposal
// √(1−β²)·x + β·ξ, where ξ comes from a Gaussian prior of mean zero and β ≤ 1 is the step size. The proposal preserves
// that prior, so the target's density is the likelihood alone, and acceptance does not fall with the dimension.
type PCN struct {
	Target
	Tuning // its Metric is not used
	// Prior sets dst to a draw from the prior. If nil, that is the standard normal.
	Prior func(ctx context.Context, dst []float64, rng *rand.Rand) error
}

// Start implements [Sampler].
func (s PCN) Start(ctx context.Context, rng *rand.Rand, warmup int) (Chain, error) {
	w, err := newWalker(s.Target, rng, false)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := crankNicolson{w, s.Prior}
	s.Metric = Unit
	err = w.warmUp(ctx, warmup, s.Tuning, plan{step: 0.5, mostStep: 1, acceptance: 0.25, sweep: 1, move: func(float64) Move {
		move, err := c.Step(ctx)
		if err != nil {
			cancel(err)
		}
		return move
	}})
	if cause := context.Cause(ctx); cause != nil {
		err = cause
	}
	return c, err
}

type crankNicolson struct {
	*walker
	prior func(ctx context.Context, dst []float64, rng *rand.Rand) error
}

func (c crankNicolson) Step(ctx context.Context) (Move, error) {
	if c.prior == nil {
		dense.Normal(c.noise, c.rng)
	} else if err := c.prior(ctx, c.noise, c.rng); err != nil {
		return Move{}, err
	}
	floats.ScaleTo(c.trial.x, math.Sqrt(1-c.step*c.step), c.here.x)
	kernel.AddScaled(c.trial.x, c.step, c.noise)
	c.evaluate(&c.trial)
	return Move{Acceptance: c.decide(c.trial.logDensity - c.here.logDensity)}, nil
}
