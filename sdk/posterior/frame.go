package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// A frame is the change of coordinates u = origin + Tv.
type frame struct {
	origin []float64
	t      operator.Operator
	// weights, if set, are those of a Gaussian prior under which the posterior of v is exactly the standard normal.
	weights []float64
}

func (f frame) place(u, v []float64) {
	f.t.Apply(u, v)
	kernel.AddScaled(u, 1, f.origin)
}

// within is a density of u as one of v.
func (f frame) within(density mcmc.Density) mcmc.Density {
	n := len(f.origin)
	return func(v, gradient []float64) float64 {
		loan := scratch.Get(2 * n)
		defer loan.Release()
		u, slope := loan.Values[:n], loan.Values[n:]
		f.place(u, v)
		if gradient == nil {
			return density(u, nil)
		}
		value := density(u, slope)
		f.t.Adjoint(gradient, slope)
		return value
	}
}

// target is the posterior of v, whose draws are x. Chains start from the standard normal in v.
// The gradient rounds each kink of the prior over the width lambda.
func (m *model) target(f frame, lambda float64) mcmc.Target {
	return mcmc.Target{
		Initial: make([]float64, m.n),
		Density: m.density(f, lambda),
		Transform: func(x, v []float64) {
			u := scratch.Get(m.n)
			defer u.Release()
			f.place(u.Values, v)
			m.lift(x, u.Values)
		},
	}
}

// density is the log posterior of v. If the frame has weights, the likelihood times their Gaussian prior is the standard
// normal. The posterior is then that normal times the ratio of the true prior to theirs, which needs no product with B.
func (m *model) density(f frame, lambda float64) mcmc.Density {
	if f.weights == nil {
		return f.within(m.withPrior(m.likelihood, lambda))
	}
	ratio := flat
	if !m.family.isGaussian() {
		negated := floats.ScaleTo(make([]float64, len(f.weights)), -1, f.weights)
		ratio = f.within(m.withPrior(m.withGaussian(flat, negated), lambda))
	}
	return func(v, gradient []float64) float64 {
		value := ratio(v, gradient) - kernel.Dot64(v, v)/2
		kernel.AddScaled(gradient, -1, v)
		return value
	}
}

// rounding is the width over which a trajectory's gradient rounds the prior's kinks. A sharp kink forces short steps,
// and a wide one parts the gradient from the density, which stays exact. Each weight is 1 over a term's root mean square,
// and at this share of the least of those, all terms together add about 0.04 to the variance of the energy.
func (m *model) rounding(f frame) float64 {
	const sharpest = 1e-7 // below it, round-off swallows the gradient
	if f.weights == nil {
		return sharpest
	}
	greatest := 1.0
	for k, w := range f.weights {
		if !m.terms.isZero(k) {
			greatest = max(greatest, w)
		}
	}
	return max(1/greatest/math.Cbrt(float64(len(f.weights))), sharpest)
}

func flat(_, gradient []float64) float64 {
	clear(gradient)
	return 0
}
