package posterior

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/krylov"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// A conditional is the posterior of u given the prior's weights: the Gaussian of precision H = BᵀB + RᵀWR.
// It is factored if the model is formed, and otherwise solved by conjugate gradients.
type conditional struct {
	*model
	weights  []float64
	whitener whitener
	// Without a whitener, jacobi approximates the diagonal of H⁻¹.
	jacobi []float64
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x706f7374)) }

func (m *model) given(weights []float64) *conditional {
	c := &conditional{model: m, weights: weights}
	switch {
	case m.formed && m.isWide():
		c.whitener = newWide(m, weights)
	case m.formed:
		c.whitener = newTall(m, weights)
	default:
		c.jacobi = c.inverseDiagonal()
	}
	return c
}

// inverseDiagonal leaves the data out of a wide model, whose H is then the identity but for a few directions.
func (c *conditional) inverseDiagonal() []float64 {
	const probes = 8
	diagonal := make([]float64, c.n)
	if !c.isWide() {
		rng, noise, response := newRand(0), make([]float64, len(c.y)), make([]float64, c.n)
		for range probes {
			c.b.Adjoint(response, dense.Normal(noise, rng))
			floats.Mul(response, response)
			kernel.AddScaled(diagonal, 1.0/probes, response)
		}
	}
	c.terms.precision(c.weights, func(i, j int, v float64) {
		if i == j {
			diagonal[i] += v
		}
	})
	return floats.DivTo(diagonal, spread(nil, c.n, 1), diagonal)
}

// slope sets dst = Bᵀ(y − Bu) − RᵀWRu, the gradient of the log density. A nil y is zero.
func (c *conditional) slope(dst, u, y []float64) {
	loan := scratch.Get(len(c.y) + len(c.weights) + c.n)
	defer loan.Release()
	residual, z, force := loan.Values[:len(c.y)], loan.Values[len(c.y):][:len(c.weights)], loan.Values[len(c.y)+len(c.weights):]
	c.b.Apply(residual, u)
	if floats.Scale(-1, residual); y != nil {
		floats.Add(residual, y)
	}
	c.b.Adjoint(dst, residual)
	c.terms.Apply(z, u)
	floats.Mul(z, c.weights)
	c.terms.Adjoint(force, z)
	floats.Sub(dst, force)
}

// divide sets dst = H⁻¹g. Conjugate gradients stop within about a hundredth of a posterior sd, in all directions
// together.
func (c *conditional) divide(ctx context.Context, dst, g []float64) error {
	if c.whitener != nil {
		operator.Product(c.whitener, operator.Adjoint(c.whitener)).Apply(dst, g)
		return nil
	}
	leastPrecision := slices.Min(c.weights)
	if c.family == TV {
		leastPrecision /= float64(c.terms.side * c.terms.side)
	}
	system := krylov.System[float64]{
		Apply: func(dst, u []float64) {
			if clear(dst); ctx.Err() == nil { // no curvature ends the iteration
				c.slope(dst, u, nil)
				floats.Scale(-1, dst)
			}
		},
		Jacobi:     c.jacobi,
		Iterations: min(1000+100*c.n, 20_000),
		Tolerance:  min(0.01*math.Sqrt(leastPrecision)/floats.Norm(g, 2), 1e-3),
	}
	clear(dst)
	iterations, residual := new(krylov.Solver[float64]).Solve(system, dst, g)
	if ctx.Err() == nil && !(residual <= 2*system.Tolerance) {
		return input.Errorf("conjugate gradients did not converge in %d steps: the problem is too ill-conditioned to solve without a matrix, "+
			"or the operator's adjoint is wrong; use exact, or a narrower prior", iterations)
	}
	return ctx.Err()
}

// mean solves, and solves again for what round-off left, until a step is a small part of a posterior sd.
func (c *conditional) mean(ctx context.Context) ([]float64, error) {
	u, g, step := make([]float64, c.n), make([]float64, c.n), make([]float64, c.n)
	for range 8 {
		c.slope(g, u, c.y)
		if err := c.divide(ctx, step, g); err != nil {
			return nil, err
		}
		// Conjugate gradients have a tolerance of their own, which holds unless the step was vast.
		if floats.Add(u, step); floats.Dot(step, g) < 1e-2 || c.whitener == nil && floats.Dot(step, g) < 1e12 {
			return u, nil
		}
	}
	return nil, input.Errorf("the posterior is too narrow for double precision, beside the prior's scale or the size of y; raise noise_sd, or narrow the prior")
}

// deviation sets dst to a draw less the mean: Tξ, or else by perturbing and solving.
func (c *conditional) deviation(ctx context.Context, dst []float64, rng *rand.Rand) error {
	if c.whitener == nil {
		return c.perturb(ctx, dst, rng)
	}
	noise := scratch.Get(c.n)
	defer noise.Release()
	c.whitener.Apply(dst, dense.Normal(noise.Values, rng))
	return nil
}

// perturb sets dst = H⁻¹(Bᵀξ + RᵀW^½η), which has the covariance H⁻¹ (Papandreou and Yuille 2010).
func (c *conditional) perturb(ctx context.Context, dst []float64, rng *rand.Rand) error {
	loan := scratch.Get(max(len(c.y), len(c.weights)) + c.n)
	defer loan.Release()
	g, noise := loan.Values[:c.n], loan.Values[c.n:]
	c.b.Adjoint(g, dense.Normal(noise[:len(c.y)], rng))
	for k, w := range c.weights {
		noise[k] = math.Sqrt(w) * rng.NormFloat64()
	}
	c.terms.Adjoint(dst, noise[:len(c.weights)])
	floats.Add(g, dst)
	return c.divide(ctx, dst, g)
}

// variances is the diagonal of KH⁻¹Kᵀ: exact if there is a factor, and otherwise from a few draws.
func (c *conditional) variances(ctx context.Context, k operator.Operator) ([]float64, error) {
	if c.whitener != nil {
		return c.whitener.variances(k), ctx.Err()
	}
	return c.sampledVariances(ctx, k, 12, newRand(0))
}

func (c *conditional) sampledVariances(ctx context.Context, k operator.Operator, count int, rng *rand.Rand) ([]float64, error) {
	u, z := make([]float64, c.n), make([]float64, k.Shape().Rows)
	moments := draws.NewMoments(len(z))
	for range count {
		if err := c.deviation(ctx, u, rng); err != nil {
			return nil, err
		}
		k.Apply(z, u)
		moments.Add(z)
	}
	return moments.Variance(), ctx.Err()
}
