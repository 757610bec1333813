package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// likelihood is −½‖Bu − y‖².
func (m *model) likelihood(u, gradient []float64) float64 {
	loan := scratch.Get(len(m.y))
	defer loan.Release()
	residual := loan.Values
	m.b.Apply(residual, u)
	if floats.SubTo(residual, m.y, residual); gradient != nil {
		m.b.Adjoint(gradient, residual)
	}
	return -kernel.Dot64(residual, residual) / 2
}

// density is the log posterior of u, for any prior but the horseshoe.
// Its gradient rounds each kink over the width lambda.
func (m *model) density(lambda float64) mcmc.Density {
	if m.family == Laplace || m.family == TV {
		return mcmc.MoreauYosida(m.likelihood, groupNorms(m.terms.group), m.terms, lambda)
	}
	weights := m.startingWeights()
	return func(u, gradient []float64) float64 {
		loan := scratch.Get(2*len(weights) + m.n)
		defer loan.Release()
		z, pull, force := loan.Values[:len(weights)], loan.Values[len(weights):2*len(weights)], loan.Values[2*len(weights):]
		m.terms.Apply(z, u)
		value := m.likelihood(u, gradient)
		if m.family == SBL {
			value += student(pull, z, m.parts)
		} else {
			value -= kernel.Dot64(floats.MulTo(pull, weights, z), z) / 2
		}
		if gradient != nil {
			m.terms.Adjoint(force, pull)
			kernel.AddScaled(gradient, -1, force)
		}
		return value
	}
}

// student is the log density of groups of k normal values whose precision is Gamma(½, ½): −(1 + k)/2·log(1 + ‖z‖²).
// It sets pull to the negative gradient.
func student(pull, z []float64, size int) (value float64) {
	for k := 0; k < len(z); k += size {
		group := z[k : k+size]
		base := 1 + squaredNorm(group)
		value -= float64(1+size) / 2 * math.Log(base)
		for i, v := range group {
			pull[k+i] = float64(1+size) / base * v
		}
	}
	return value
}

func squaredNorm(group []float64) (sum float64) {
	for _, v := range group {
		sum += v * v
	}
	return sum
}

// groupNorms is the penalty that adds up the norms of groups of this size.
type groupNorms int

func (size groupNorms) Value(z []float64) (sum float64) {
	for k := 0; k < len(z); k += int(size) {
		sum += math.Sqrt(squaredNorm(z[k : k+int(size)]))
	}
	return sum
}

func (size groupNorms) Prox(dst, z []float64, lambda float64) {
	for k := 0; k < len(z); k += int(size) {
		group, shrink := z[k:k+int(size)], 0.0
		if norm := math.Sqrt(squaredNorm(group)); norm > lambda {
			shrink = 1 - lambda/norm
		}
		for i, v := range group {
			dst[k+i] = shrink * v
		}
	}
}

// A frame is the change of coordinates u = origin + Tv.
type frame struct {
	origin []float64
	t      operator.Operator
}

func (f frame) place(u, v []float64) {
	f.t.Apply(u, v)
	kernel.AddScaled(u, 1, f.origin)
}

// target is a density of u as one of v, whose draws are x. Chains start from the standard normal in v.
func (m *model) target(f frame, density mcmc.Density) mcmc.Target {
	return mcmc.Target{
		Initial: make([]float64, m.n),
		Density: func(v, gradient []float64) float64 {
			loan := scratch.Get(2 * m.n)
			defer loan.Release()
			u, slope := loan.Values[:m.n], loan.Values[m.n:]
			if f.place(u, v); gradient == nil {
				return density(u, nil)
			}
			value := density(u, slope)
			f.t.Adjoint(gradient, slope)
			return value
		},
		Transform: func(x, v []float64) {
			u := scratch.Get(m.n)
			defer u.Release()
			f.place(u.Values, v)
			m.lift(x, u.Values)
		},
	}
}
