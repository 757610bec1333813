package mcmc

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// divergence is the error in energy at which a trajectory is given up.
const divergence = 1000

// leapfrog advances a point and its momentum, and returns their energy: +∞ if that is not a number.
func (w *walker) leapfrog(p *point, momentum []float64, step float64) float64 {
	kernel.AddScaled(momentum, step/2, p.gradient)
	w.metric.push(p.x, step, momentum, w.spare)
	w.evaluate(p)
	kernel.AddScaled(momentum, step/2, p.gradient)
	if e := energy(p, momentum); !math.IsNaN(e) {
		return e
	}
	return math.Inf(1)
}

func energy(p *point, momentum []float64) float64 {
	return kernel.Dot64(momentum, momentum)/2 - p.logDensity
}

// launch puts the trial point here with a fresh momentum, which it keeps in noise, and returns the energy.
func (w *walker) launch() float64 {
	w.trial.set(w.here)
	return energy(&w.trial, dense.Normal(w.noise, w.rng))
}

// trajectory takes leapfrog steps and accepts or rejects their end.
func (w *walker) trajectory(steps int, step float64) Move {
	before, after := w.launch(), 0.0
	for range steps {
		if after = w.leapfrog(&w.trial, w.noise, step); after-before > divergence {
			return Move{Divergent: true}
		}
	}
	return Move{Acceptance: w.decide(before - after)}
}

func hamiltonianPlan(n int, move func(share float64) Move) plan {
	return plan{step: math.Pow(float64(n), -0.25), mostStep: unlimited, acceptance: 0.8, sweep: 1, move: move}
}

// HMC is Hamiltonian Monte Carlo. Warm-up measures how long trajectories take to turn back, and each then runs for a
// random part of that time, around half.
type HMC struct {
	Target
	Tuning
}

// Start implements [Sampler].
func (s HMC) Start(ctx context.Context, rng *rand.Rand, warmup int) (Chain, error) {
	w, err := newWalker(s.Target, rng, true)
	if err != nil {
		return nil, err
	}
	c := &hamiltonian{walker: w, turn: math.Pi, travelled: make([]float64, s.Dimension())}
	return c, w.warmUp(ctx, warmup, s.Tuning, hamiltonianPlan(s.Dimension(), func(share float64) Move {
		limit := 1 << depthAt(share, defaultDepth)
		c.measureTurn(limit)
		return c.move(limit)
	}))
}

type hamiltonian struct {
	*walker
	turn      float64 // a moving average; π for a standard normal
	travelled []float64
}

func (c *hamiltonian) Step(context.Context) (Move, error) { return c.move(1 << defaultDepth), nil }

// move also shortens the step at random, since few steps of one size can come full circle every time.
func (c *hamiltonian) move(limit int) Move {
	time := c.turn * (0.25 + 0.5*c.rng.Float64())
	steps := math.Ceil(time / c.step)
	if steps > float64(limit) {
		move := c.trajectory(limit, c.step*(0.8+0.2*c.rng.Float64()))
		move.Saturated = true
		return move
	}
	return c.trajectory(int(steps), time/steps)
}

func (c *hamiltonian) measureTurn(limit int) {
	before, steps := c.launch(), 0
	copy(c.travelled, c.noise)
	for ; steps < limit && kernel.Dot64(c.travelled, c.noise) > 0; steps++ {
		if c.leapfrog(&c.trial, c.noise, c.step)-before > divergence {
			return
		}
		kernel.AddScaled(c.travelled, 1, c.noise)
	}
	c.turn += 0.05 * (float64(steps)*c.step - c.turn)
}
