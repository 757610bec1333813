// Package approx fits a Gaussian to any log density: at its mode (Laplace), or by variational Bayes.
//
// Both are exact for a Gaussian, whatever its scales and correlations. Both understate the spread of a density with
// heavy tails or several modes.
package approx

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
)

// MostDimensions limits both methods, each step of which decomposes a dense matrix.
const MostDimensions = 1000

// A Gaussian is a fitted normal distribution.
type Gaussian struct {
	Mean []float64
	axes dense.Matrix // the covariance is axesᵀ·axes
}

// Covariance is the covariance matrix.
func (g Gaussian) Covariance() *mat.SymDense {
	root := dense.Transpose(g.axes)
	return mat.NewSymDense(len(g.Mean), dense.Products(root, root).Data)
}

// Draw sets dst to a draw.
func (g Gaussian) Draw(dst []float64, rng *rand.Rand) {
	g.place(dst, dense.Normal(make([]float64, len(dst)), rng))
}

// place sets dst to the point with the standardised coordinates z.
func (g Gaussian) place(dst, z []float64) {
	copy(dst, g.Mean)
	kernel.AddCombinations(kernel.RowVector(dst), kernel.RowVector(z), g.axes)
}

// Laplace is the Gaussian at the mode that is reached from initial, with the curvature there.
// It takes Newton steps, with second derivatives from differences of the gradient.
func Laplace(ctx context.Context, density mcmc.Density, initial []float64) (Gaussian, error) {
	if err := check(initial); err != nil {
		return Gaussian{}, err
	}
	return fit{density: density, offsets: dense.Identity(len(initial)), radius: 1e-4, damping: 1}.run(ctx, initial)
}

// Variational is the Gaussian, of full covariance, that is nearest to the density in KL(q‖p). There the mean of the
// gradient under q is zero and the mean curvature is q's precision. Means are over a fixed set of points from the seed.
func Variational(ctx context.Context, density mcmc.Density, initial []float64, seed uint64) (Gaussian, error) {
	if err := check(initial); err != nil {
		return Gaussian{}, err
	}
	n := len(initial)
	series := kernel.NewMatrix(n, 1000+4*n)
	dense.Normal(series.Data, rand.New(rand.NewPCG(seed, 0)))
	dense.Orthonormalise(series) // so that the points have exactly the covariance of q
	offsets := dense.Transpose(series)
	return fit{density: density, offsets: offsets, radius: math.Sqrt(float64(offsets.Rows)), damping: 0.5}.run(ctx, initial)
}

func check(initial []float64) error {
	if len(initial) < 1 || len(initial) > MostDimensions {
		return input.Errorf("a Gaussian of full covariance can be fitted in 1 to %d dimensions, not %d; use NUTS", MostDimensions, len(initial))
	}
	return nil
}

// A fit looks at the density at the points ±radius·offset, in the coordinates that its Gaussian standardises.
type fit struct {
	density mcmc.Density
	offsets dense.Matrix // with orthonormal columns
	radius  float64
	damping float64 // how much of each new curvature is taken
}

var errNoFit = errors.New("the Gaussian approximation did not settle, so the density may have no smooth mode; use NUTS")

func (f fit) run(ctx context.Context, initial []float64) (Gaussian, error) {
	const iterations, tolerance = 500, 1e-3
	g := Gaussian{slices.Clone(initial), dense.Identity(len(initial))}
	for range iterations {
		if err := ctx.Err(); err != nil {
			return Gaussian{}, err
		}
		value, slope, curvature := f.survey(g)
		values, directions, ok := dense.Eigen(curvature)
		if !ok || value*0 != 0 {
			floats.Scale(0.25, g.axes.Data) // some point lies outside the support
			continue
		}
		change := max(values[len(values)-1]-1, 1-values[0])
		for i, v := range values {
			precision := max(1-f.damping+f.damping*math.Abs(v), 1e-4)
			floats.Scale(1/math.Sqrt(precision), directions.Row(i))
		}
		step := dense.Products(kernel.RowVector(slope), directions).Data
		next := Gaussian{g.Mean, dense.Products(directions, dense.Transpose(g.axes))}
		f.climb(g, value, dense.Products(kernel.RowVector(step), dense.Transpose(next.axes)).Data)
		if g = next; max(change, floats.Norm(step, 2)) < tolerance {
			return g, nil
		}
	}
	return Gaussian{}, errNoFit
}

// climb moves the mean along the direction, as far as makes the mean log density no lower than value.
func (f fit) climb(g Gaussian, value float64, direction []float64) {
	start := slices.Clone(g.Mean)
	for length := 1.0; length > 1e-12; length /= 2 {
		floats.AddScaledTo(g.Mean, start, length, direction)
		if f.visit(g, nil, func(int, float64) {}) >= value {
			return
		}
	}
	copy(g.Mean, start)
}

// survey is the mean of the log density, of its gradient, and of its negative Hessian, which is −E[gradient·zᵀ].
func (f fit) survey(g Gaussian) (value float64, slope []float64, curvature dense.Matrix) {
	n := len(g.Mean)
	gradient, sum, changes := make([]float64, n), make([]float64, n), kernel.NewMatrix(f.offsets.Rows, n)
	value = f.visit(g, gradient, func(i int, sign float64) {
		kernel.AddScaled(sum, 0.5/float64(f.offsets.Rows), gradient)
		kernel.AddScaled(changes.Row(i), -sign/(2*f.radius), gradient)
	})
	return value, dense.Products(kernel.RowVector(sum), g.axes).Data, dense.Products(dense.Products(g.axes, changes), dense.Transpose(f.offsets))
}

// visit evaluates the density at every point, and returns its mean.
func (f fit) visit(g Gaussian, gradient []float64, seen func(offset int, sign float64)) (mean float64) {
	x, z := make([]float64, len(g.Mean)), make([]float64, len(g.Mean))
	for i := range f.offsets.Rows {
		for _, sign := range []float64{1, -1} {
			g.place(x, floats.ScaleTo(z, sign*f.radius, f.offsets.Row(i)))
			mean += f.density(x, gradient) / float64(2*f.offsets.Rows)
			seen(i, sign)
		}
	}
	return mean
}
