package posterior

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// A VarianceMethod is a way to find the diagonal of a Gaussian posterior's covariance Σ.
type VarianceMethod string

// The ways. All but the first take memory in proportion to the number of unknowns.
const (
	// ExactVariance uses a Cholesky factor.
	ExactVariance VarianceMethod = "exact"
	// Hutchinson is the mean of z ⊙ Σz over random signs z. It is best where correlations are weak.
	Hutchinson VarianceMethod = "hutchinson"
	// LowRank subtracts from the prior's variance what the best measured directions explain, found by randomised SVD.
	// It is best where the data inform few directions, and errs high.
	LowRank VarianceMethod = "low-rank"
	// Sampled is the variance of draws. Its relative error is √(2/count), whatever the problem.
	Sampled VarianceMethod = "samples"
)

// VarianceMethods lists the ways by name.
func VarianceMethods() []string { return names(ExactVariance, Hutchinson, LowRank, Sampled) }

// VarianceOptions choose how to make a variance map.
type VarianceOptions struct {
	Method     VarianceMethod // [ExactVariance] by default
	Count      int            // of probes, directions or draws; 100 by default
	Seed       uint64
	MatrixFree bool // as in [Options]
}

// Check refuses options that cannot serve the prior.
func (o VarianceOptions) Check(family Family) error {
	switch family = (Prior{Family: family}).family(); {
	case o.Method != "" && !slices.Contains(VarianceMethods(), string(o.Method)):
		return input.Unknown("kind of variance map", string(o.Method), VarianceMethods())
	case !family.isGaussian():
		return input.Errorf("the %s prior has no Gaussian posterior; take the variance of samples instead", family)
	case o.Method == LowRank && family == MRF:
		return input.Errorf("a low-rank map needs the prior's own variances, which mrf does not give; use hutchinson or samples")
	case o.Count < 0 || o.Count == 1:
		return input.Errorf("a variance map needs at least 2 probes, not %d", o.Count)
	}
	return nil
}

// VarianceMap is the posterior variance E|x − mean|² of each unknown, for a Gaussian prior.
func VarianceMap(ctx context.Context, p Problem, o VarianceOptions) ([]float64, error) {
	if err := o.Check(p.Prior.Family); err != nil {
		return nil, err
	}
	m, err := newModel(p, o.MatrixFree || o.Method == LowRank)
	if err != nil {
		return nil, err
	}
	var variances []float64
	count, rng := cmp.Or(o.Count, 100), newRand(o.Seed)
	switch o.Method {
	case Hutchinson:
		variances, err = m.given(m.startingWeights()).hutchinson(ctx, count, rng)
	case LowRank:
		variances, err = m.lowRank(ctx, count, rng)
	case Sampled:
		variances, err = m.given(m.startingWeights()).sampledVariances(ctx, m.root, count, rng)
	default:
		if err = m.needMatrix("an exact variance map", "hutchinson"); err == nil {
			variances, err = m.given(m.startingWeights()).variances(ctx, m.root)
		}
	}
	if err != nil {
		return nil, err
	}
	return p.PerUnknown(variances), nil
}

// Moments is the mean and covariance of the posterior's real form, for a Gaussian prior.
func Moments(ctx context.Context, p Problem) ([]float64, *mat.SymDense, error) {
	if err := (VarianceOptions{}).Check(p.Prior.Family); err != nil {
		return nil, nil, err
	}
	m, err := newModel(p, false)
	if err != nil {
		return nil, nil, err
	}
	if !m.formed || m.n > mostSide {
		return nil, nil, input.Errorf("a covariance of order %d is too large; use a variance map", m.n)
	}
	f, err := m.settle(ctx, false, 1)
	if err != nil {
		return nil, nil, err
	}
	root := rowsOf(operator.Product(m.root, f.whitener))
	return m.lifted(f.at), mat.NewSymDense(m.n, dense.Products(root, root).Data), nil
}

// priorVariances is the diagonal of LLᵀ.
func (m *model) priorVariances() []float64 {
	if sd, ok := m.root.(operator.Diagonal); ok {
		return floats.MulTo(make([]float64, m.n), sd, sd)
	}
	return operator.SquaredNorms(operator.Adjoint(m.root))
}

// hutchinson scales the probes by the prior's sd, so that an unknown in large units does not drown the others.
func (c *conditional) hutchinson(ctx context.Context, probes int, rng *rand.Rand) ([]float64, error) {
	prior, sums := c.priorVariances(), make([]float64, c.n)
	z, g, u := make([]float64, c.n), make([]float64, c.n), make([]float64, c.n)
	for range probes {
		for j, variance := range prior {
			z[j] = float64(1-2*rng.IntN(2)) / math.Sqrt(variance)
		}
		c.root.Adjoint(g, z)
		if err := cmp.Or(c.divide(ctx, u, g), ctx.Err()); err != nil {
			return nil, err
		}
		c.root.Apply(g, u)
		floats.Mul(g, z)
		floats.Add(sums, g)
	}
	for j, variance := range prior {
		sums[j] = max(0, sums[j]*variance/float64(probes))
	}
	return sums, nil
}

// lowRank is diag(L·(I − Σ λ/(1+λ)·vvᵀ)·Lᵀ), over the leading eigenpairs of BᵀB (Halko, Martinsson and Tropp 2011).
func (m *model) lowRank(ctx context.Context, rank int, rng *rand.Rand) ([]float64, error) {
	const powerSteps = 2
	if rank = min(rank, m.n, len(m.y)); rank*max(m.n, len(m.y)) > 4*mostElements {
		return nil, input.Errorf("%d directions of %d numbers are over the limit of 4 GiB; take fewer", rank, max(m.n, len(m.y)))
	}
	basis, images := kernel.NewMatrix(rank, m.n), kernel.NewMatrix(rank, len(m.y))
	dense.Normal(images.Data, rng)
	for range 1 + powerSteps {
		if err := cmp.Or(applyOrthonormal(ctx, basis, operator.Adjoint(m.b), images), applyOrthonormal(ctx, images, m.b, basis)); err != nil {
			return nil, err
		}
	}
	values, rotation, _ := dense.Eigen(dense.Products(images, images))
	variances, v, x := m.priorVariances(), make([]float64, m.n), make([]float64, m.n)
	for i, value := range values {
		clear(v)
		kernel.AddCombinations(kernel.RowVector(v), kernel.RowVector(rotation.Row(i)), basis)
		m.root.Apply(x, v)
		for j, s := range x {
			variances[j] = max(0, variances[j]-max(value, 0)/(1+max(value, 0))*s*s)
		}
	}
	return variances, nil
}

// applyOrthonormal makes the rows of x orthonormal, and applies a to each.
func applyOrthonormal(ctx context.Context, dst dense.Matrix, a operator.Operator, x dense.Matrix) error {
	dense.Orthonormalise(x)
	for i := 0; i < x.Rows && ctx.Err() == nil; i++ {
		a.Apply(dst.Row(i), x.Row(i))
	}
	return ctx.Err()
}
