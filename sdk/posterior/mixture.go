package posterior

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
)

// A mixture holds the hidden variables of a prior that is a scale mixture of Gaussians.
//
// With a random source it draws each from its conditional, which is Gibbs sampling. Without one it takes the
// conditional's mean, which is mean-field variational Bayes, or expectation–maximisation for the mode.
type mixture struct {
	*model
	rng     *rand.Rand
	weights []float64
	// The horseshoe's 1/τ² and 1/λ², and the auxiliaries that make them conjugate (Makalic and Schmidt 2016).
	global, globalAux float64
	local, localAux   []float64
}

func (m *model) newMixture(rng *rand.Rand) *mixture {
	x := &mixture{model: m, rng: rng, weights: m.startingWeights(), global: 1, globalAux: 1}
	if m.family == Horseshoe {
		x.local, x.localAux = spread(nil, m.n/m.parts, 1), spread(nil, m.n/m.parts, 1)
	}
	return x
}

// energies sums the squares of each group of terms, and their variances if those are given.
func (m *model) energies(u, variances []float64) []float64 {
	z := make([]float64, m.terms.count())
	m.terms.Apply(z, u)
	if floats.Mul(z, z); variances != nil {
		floats.Add(z, variances)
	}
	return sumGroups(z, m.terms.group)
}

// update renews the weights, given each group's sum of squares.
func (x *mixture) update(energies []float64) {
	if x.family.isGaussian() {
		return
	}
	if x.family == Horseshoe {
		x.updateHorseshoe(energies)
	}
	size := x.terms.group
	for g, energy := range energies {
		var weight float64
		switch x.family {
		case SBL:
			weight = x.gamma(float64(1+size)/2, (1+energy)/2)
		case Horseshoe:
			weight = x.global * x.local[g]
		default:
			weight = x.inverseGaussian(1 / math.Sqrt(max(energy, 1e-60)))
		}
		for k := g * size; k < (g+1)*size; k++ {
			x.weights[k] = min(max(weight, 1e-60), 1e60)
		}
	}
}

func (x *mixture) updateHorseshoe(energies []float64) {
	total := 0.0
	for g, energy := range energies {
		x.local[g] = x.gamma(float64(1+x.parts)/2, x.localAux[g]+x.global*energy/2)
		x.localAux[g] = x.gamma(1, 1+x.local[g])
		total += x.local[g] * energy
	}
	x.global = x.gamma(float64(1+x.n)/2, x.globalAux+total/2)
	x.globalAux = x.gamma(1, 1+x.global)
}

func (x *mixture) gamma(shape, rate float64) float64 {
	if x.rng == nil {
		return shape / rate
	}
	return distuv.Gamma{Alpha: shape, Beta: 1, Src: x.rng}.Rand() / rate
}

// inverseGaussian has shape 1. This is Michael, Schucany and Haas's method (1976), in a form with no cancellation.
func (x *mixture) inverseGaussian(mean float64) float64 {
	if x.rng == nil {
		return mean
	}
	normal := x.rng.NormFloat64()
	t := mean * normal * normal / 2
	ratio := 1 + t + math.Sqrt(t*(t+2))
	if x.rng.Float64()*(1+ratio) < ratio {
		return mean / ratio
	}
	return mean * ratio
}

// A fit is a Gaussian on u, which is the posterior itself if the prior is Gaussian.
type fit struct {
	*conditional
	at      []float64 // the mean
	settled bool
}

// settle alternates between u and the weights' means. With variances that is variational Bayes; without, it finds
// the mode, with each kink rounded to a thousandth of a typical term.
func (m *model) settle(ctx context.Context, withVariances bool, iterations int) (f fit, err error) {
	const tolerance = 1e-3
	x := m.newMixture(nil)
	for range iterations {
		f.conditional = m.given(slices.Clone(x.weights))
		if f.at, err = f.mean(ctx); err != nil || m.family.isGaussian() {
			f.settled = true
			return f, err
		}
		var variances []float64
		if withVariances {
			if variances, err = f.variances(ctx, m.terms); err != nil {
				return f, err
			}
		}
		energies := m.energies(f.at, variances)
		if !withVariances && m.family != SBL {
			floats.AddConst(1e-6*floats.Sum(energies)/float64(len(energies))+1e-12, energies)
		}
		x.update(energies)
		f.settled = true
		for k, w := range x.weights {
			f.settled = f.settled && math.Abs(w-f.weights[k]) <= tolerance*w
		}
		if f.settled || ctx.Err() != nil {
			break
		}
	}
	return f, ctx.Err()
}

// gibbs alternates between all of u, drawn as one block, and the weights.
type gibbs struct{ *model }

func (g gibbs) Dimension() int { return g.n }

func (g gibbs) Start(ctx context.Context, rng *rand.Rand, warmup int) (mcmc.Chain, error) {
	c := &gibbsChain{g.newMixture(rng), make([]float64, g.n)}
	for range warmup {
		if _, err := c.Step(ctx); err != nil {
			return nil, err
		}
	}
	return c, nil
}

type gibbsChain struct {
	*mixture
	u []float64
}

func (c *gibbsChain) Step(ctx context.Context) (mcmc.Move, error) {
	given := c.given(c.weights)
	mean, err := given.mean(ctx)
	if err == nil {
		err = given.deviation(ctx, c.u, c.rng)
	}
	if err != nil {
		return mcmc.Move{}, err
	}
	floats.Add(c.u, mean)
	c.update(c.energies(c.u, nil))
	return mcmc.Move{Acceptance: 1}, ctx.Err()
}

func (c *gibbsChain) Draw(dst []float64) { c.lift(dst, c.u) }
