package mcmc

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// A Density returns a log density at x, up to a constant; −∞ or NaN outside its support. Unless gradient is nil, it
// sets that to the gradient. [RandomWalk] and [PCN] never ask for one. Several chains call it at once.
type Density func(x, gradient []float64) float64

// A Target is a distribution to draw from.
type Target struct {
	Density Density
	// Chains start at Initial plus normal noise of sd Spread (1 if zero), so that their agreement means something.
	// The noise shrinks until the density is finite.
	Initial []float64
	Spread  float64
	// Transform, if set, maps a position to the draw that is kept, such as a logarithm to the parameter itself.
	Transform func(dst, x []float64)
}

// Dimension implements [Sampler] for the samplers that embed a target.
func (t Target) Dimension() int { return len(t.Initial) }

// A point is a position, and the density there.
type point struct {
	x          []float64
	gradient   []float64 // in the metric's coordinates; nil for samplers that need none
	logDensity float64
}

func newPoint(n int, withGradient bool) point {
	p := point{x: make([]float64, n)}
	if withGradient {
		p.gradient = make([]float64, n)
	}
	return p
}

func (p *point) set(to point) {
	copy(p.x, to.x)
	copy(p.gradient, to.gradient)
	p.logDensity = to.logDensity
}

// A walker is what the chains of all samplers share.
type walker struct {
	Target
	rng          *rand.Rand
	here, trial  point
	metric       metric
	step         float64
	noise, spare []float64
}

func newWalker(t Target, rng *rand.Rand, withGradient bool) (*walker, error) {
	n := t.Dimension()
	if t.Density == nil {
		return nil, input.Errorf("the target has no density")
	}
	w := &walker{
		Target: t, rng: rng, here: newPoint(n, withGradient), trial: newPoint(n, withGradient),
		metric: unitMetric(n), noise: make([]float64, n), spare: make([]float64, n),
	}
	for spread := cmp.Or(t.Spread, 1); spread > 1e-30; spread *= 0.8 {
		copy(w.here.x, t.Initial)
		kernel.AddScaled(w.here.x, spread, dense.Normal(w.noise, rng))
		w.evaluate(&w.here)
		if size := w.here.logDensity + kernel.Dot64(w.here.gradient, w.here.gradient); size*0 == 0 {
			return w, nil
		}
	}
	return nil, input.Errorf("the density or its gradient is not finite near the initial point; start inside its support")
}

// evaluate completes a point from its position. Whatever is not a finite density counts as none.
func (w *walker) evaluate(p *point) {
	if p.gradient == nil {
		p.logDensity = w.Density(p.x, nil)
	} else {
		p.logDensity = w.Density(p.x, w.spare)
		w.metric.pull(p.gradient, w.spare)
	}
	if p.logDensity*0 != 0 {
		p.logDensity = math.Inf(-1)
	}
}

// decide moves to the trial point with probability min(1, exp(logRatio)), and returns that probability.
func (w *walker) decide(logRatio float64) float64 {
	chance := probability(logRatio)
	if w.rng.Float64() < chance {
		w.here, w.trial = w.trial, w.here
	}
	return chance
}

func probability(logRatio float64) float64 {
	switch {
	case logRatio >= 0:
		return 1
	case logRatio < 0:
		return math.Exp(logRatio)
	}
	return 0
}

// Draw implements [Chain].
func (w *walker) Draw(dst []float64) {
	if w.Transform != nil {
		w.Transform(dst, w.here.x)
	} else {
		copy(dst, w.here.x)
	}
}
