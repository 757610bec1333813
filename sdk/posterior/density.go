package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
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

// withGaussian is base − ½·Σ weights·(Ru)².
func (m *model) withGaussian(base mcmc.Density, weights []float64) mcmc.Density {
	return m.withTerm(base, func(pull, z []float64) float64 { return -kernel.Dot64(floats.MulTo(pull, weights, z), z) / 2 })
}

// withTerm adds to base a function of z = Ru, which sets pull to its negative gradient.
func (m *model) withTerm(base mcmc.Density, term func(pull, z []float64) float64) mcmc.Density {
	count := m.terms.count()
	return func(u, gradient []float64) float64 {
		loan := scratch.Get(2*count + m.n)
		defer loan.Release()
		z, pull, force := loan.Values[:count], loan.Values[count:2*count], loan.Values[2*count:]
		m.terms.Apply(z, u)
		value := base(u, gradient) + term(pull, z)
		if gradient != nil {
			m.terms.Adjoint(force, pull)
			kernel.AddScaled(gradient, -1, force)
		}
		return value
	}
}

// withPrior adds to base the log prior of u, which is not the horseshoe. The gradient rounds each kink over the width lambda.
func (m *model) withPrior(base mcmc.Density, lambda float64) mcmc.Density {
	switch m.family {
	case Laplace, TV:
		return mcmc.MoreauYosida(base, groupNorms(m.terms.group), m.terms, lambda)
	case SBL:
		return m.withTerm(base, func(pull, z []float64) float64 { return student(pull, z, m.parts) })
	}
	return m.withGaussian(base, m.startingWeights())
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
