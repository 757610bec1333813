package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
)

// A metric is a square root T of the target's covariance, so the mass matrix is (TTᵀ)⁻¹.
// Steps and momenta are in the coordinates that T maps to the target's.
type metric struct {
	scale []float64
	axes  dense.Matrix // Tᵀ; if it has no rows, T is diag(scale)
}

func unitMetric(n int) metric { return metric{scale: slices.Repeat([]float64{1}, n)} }

// push adds size·Tv to x. It overwrites spare.
func (m *metric) push(x []float64, size float64, v, spare []float64) {
	if m.axes.Rows == 0 {
		for i, s := range m.scale {
			x[i] += size * s * v[i]
		}
		return
	}
	kernel.AddCombinations(kernel.RowVector(x), kernel.RowVector(floats.ScaleTo(spare, size, v)), m.axes)
}

// pull sets dst = Tᵀ·gradient.
func (m *metric) pull(dst, gradient []float64) {
	if m.axes.Rows == 0 {
		for i, s := range m.scale {
			dst[i] = s * gradient[i]
		}
		return
	}
	clear(dst)
	kernel.AddProducts(kernel.RowVector(dst), 1, kernel.RowVector(gradient), m.axes)
}

// A window is a stretch of warm-up from which to learn a metric.
type window struct{ positions, gradients record }

// A record holds the moments of some vectors, and the vectors too if their correlations are wanted.
type record struct {
	*draws.Moments
	keep bool
	kept []float64
}

func (r *record) add(x []float64) {
	if r.Moments == nil {
		r.Moments = draws.NewMoments(len(x))
	}
	if r.Add(x); r.keep {
		r.kept = append(r.kept, x...)
	}
}

// covariance is that of the kept vectors, each multiplied by scale.
func (r *record) covariance(scale []float64) dense.Matrix {
	n := len(scale)
	series := dense.Transpose(dense.Of(len(r.kept)/n, n, r.kept))
	for j, mean := range r.Mean() {
		floats.AddConst(-mean, series.Row(j))
		floats.Scale(scale[j]/math.Sqrt(float64(series.Cols-1)), series.Row(j))
	}
	return dense.Products(series, series)
}

// learn reports false if the chain never moved.
//
// With gradients g, the covariance Σ solves Σ·Cov(g)·Σ = Cov(x).
// For a Gaussian that is exact after n + 1 distinct points, whether or not the chain has mixed.
func (w *window) learn() (metric, bool) {
	scale := w.positions.Variance()
	if w.gradients.Moments != nil {
		for j, v := range w.gradients.Variance() {
			if v > 0 {
				scale[j] = math.Sqrt(scale[j] / v)
			}
		}
	}
	for j, v := range scale {
		if scale[j] = math.Sqrt(v); !(v > 0 && v <= math.MaxFloat64) {
			return metric{}, false
		}
	}
	if !w.positions.keep {
		return metric{scale: scale}, true
	}
	return metric{scale, w.axes(scale)}, true
}

// axes is a dense metric, or none if the correlations are within what so few points would show by chance.
func (w *window) axes(scale []float64) dense.Matrix {
	n := len(scale)
	inverse := floats.DivTo(make([]float64, n), unitMetric(n).scale, scale)
	ratio := math.Sqrt(float64(n*n) / float64(len(w.positions.kept)))
	chance, power := (1+ratio)*(1+ratio)/((1-ratio)*(1-ratio)), 0.5
	spread, factor := w.positions.covariance(inverse), dense.Triangle{Matrix: dense.Identity(n)}
	if w.gradients.Moments != nil {
		// With Cov(g) = LLᵀ, Σ = L⁻ᵀ·(Lᵀ·Cov(x)·L)^½·L⁻¹.
		var ok bool
		if factor, ok = dense.Cholesky(w.gradients.covariance(scale), 1e-14); !ok {
			return dense.Matrix{}
		}
		upper := dense.Transpose(factor.Matrix)
		spread, chance, power = dense.Products(dense.Products(upper, spread), upper), math.Sqrt(chance), 0.25
	}
	values, axes, ok := dense.Eigen(spread)
	if !ok || !(values[n-1] > 0) {
		return dense.Matrix{}
	}
	for i, v := range values {
		floats.Scale(math.Pow(max(v, 1e-14*values[n-1]), power), axes.Row(i))
		factor.SolveTransposed(axes.Row(i))
	}
	if condition(axes) < 2*chance {
		return dense.Matrix{}
	}
	for i := range n {
		floats.Mul(axes.Row(i), scale)
	}
	return axes
}

// condition estimates the ratio of the greatest to the least variance of the covariance axesᵀ·axes.
func condition(axes dense.Matrix) float64 {
	covariance := dense.Products(axes, axes)
	factor, ok := dense.Cholesky(dense.Clone(covariance), 0)
	if !ok {
		return math.Inf(1)
	}
	return dense.Greatest(axes.Rows, func(v []float64) { copy(v, dense.Products(kernel.RowVector(v), covariance).Data) }) *
		dense.Greatest(axes.Rows, func(v []float64) { factor.Solve(v); factor.SolveTransposed(v) })
}
