package mcmc

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// Langevin proposes x + γ·∇log p + √(2γ)·ξ, where γ = step²/2. On a density from [MoreauYosida] it is MYULA
// (Durmus, Moulines and Pereyra 2018).
//
// A Metropolis test follows each proposal, and removes the bias of both the finite step and the smoothing.
type Langevin struct {
	Target
	Tuning
	// Unadjusted leaves out the test, as the published method does. It needs a fixed Step, and its draws are biased.
	Unadjusted bool
}

// Start implements [Sampler].
func (s Langevin) Start(ctx context.Context, rng *rand.Rand, warmup int) (Chain, error) {
	if s.Unadjusted && s.Step == 0 {
		return nil, input.Errorf("an unadjusted Langevin chain has no acceptance rate to tune its step by; fix the step, or keep the adjustment")
	}
	w, err := newWalker(s.Target, rng, true)
	if err != nil {
		return nil, err
	}
	c := langevin{w, s.Unadjusted}
	return c, w.warmUp(ctx, warmup, s.Tuning, plan{
		step: 1.65 * math.Pow(float64(s.Dimension()), -1.0/6), mostStep: unlimited, acceptance: 0.6, sweep: 4,
		move: func(float64) Move { return c.move() },
	})
}

type langevin struct {
	*walker
	unadjusted bool
}

func (c langevin) Step(context.Context) (Move, error) {
	move := c.move()
	if c.unadjusted && math.IsInf(c.here.logDensity, -1) {
		return move, errors.New("the unadjusted Langevin chain left the density's support or overflowed; shorten its step")
	}
	return move, nil
}

// move is one leapfrog step. A wild proposal is only a rejection here.
func (c langevin) move() Move {
	if c.unadjusted {
		c.launch()
		c.leapfrog(&c.trial, c.noise, c.step)
		return Move{Acceptance: c.decide(0)}
	}
	return Move{Acceptance: c.trajectory(1, c.step).Acceptance}
}

// A Penalty is a convex function g that need not be smooth.
type Penalty interface {
	Value(z []float64) float64
	// Prox sets dst to the minimiser of g(v) + ‖v − z‖²/2λ.
	Prox(dst, z []float64, lambda float64)
}

// MoreauYosida is the log density smooth(x) − g(Kx). Its value is exact. Its gradient takes, in place of g, the
// envelope with parameter λ, whose gradient is (z − prox(z))/λ.
func MoreauYosida(smooth Density, g Penalty, k operator.Operator, lambda float64) Density {
	rows := k.Shape().Rows
	return func(x, gradient []float64) float64 {
		loan := scratch.Get(2*rows + len(x))
		defer loan.Release()
		z, shrunk, force := loan.Values[:rows], loan.Values[rows:2*rows], loan.Values[2*rows:]
		k.Apply(z, x)
		value := smooth(x, gradient) - g.Value(z)
		if gradient != nil {
			g.Prox(shrunk, z, lambda)
			kernel.AddScaled(shrunk, -1, z)
			k.Adjoint(force, shrunk)
			kernel.AddScaled(gradient, 1/lambda, force)
		}
		return value
	}
}
