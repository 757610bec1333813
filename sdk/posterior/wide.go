package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// wide factors only a matrix of the measurements' order. With S = W^−½ and G = BS, it is T = S·(I + Gᵀ·K·G) for a
// small matrix K.
type wide struct {
	*model
	sd []float64
	// CCᵀ = I + GGᵀ, and K = −C⁻ᵀ·(C + I)⁻¹ (Andrews 1968).
	c, shifted dense.Triangle
}

// batch is the number of columns that are copied at a time.
const batch = 480

// newWide takes the quick way unless the data are so precise that it would lose the prior in round-off.
func newWide(m *model, weights []float64) whitener {
	w := wide{model: m, sd: make([]float64, m.n)}
	for j, weight := range weights {
		w.sd[j] = 1 / math.Sqrt(weight)
	}
	h := w.outer()
	trace, ok := 0.0, false
	for i := range h.Rows {
		trace += h.Row(i)[i]
	}
	if w.c, ok = dense.Cholesky(h, 1e-7); !ok || trace > 1e11 {
		return newProjected(m, w.sd)
	}
	w.shifted = dense.Triangle{Matrix: dense.Clone(w.c.Matrix)}
	for i := range h.Rows {
		w.shifted.Row(i)[i]++
	}
	return w
}

// outer is the lower triangle of I + GGᵀ. The column of an imaginary part is that of the real part turned by a right
// angle, so its share follows from theirs.
func (w wide) outer() dense.Matrix {
	h := kernel.NewMatrix(len(w.y), len(w.y))
	part := kernel.NewMatrix(h.Rows, min(batch, w.n))
	for first := 0; first < w.n; first += batch * w.parts {
		part.Cols = min(batch, (w.n-first)/w.parts)
		for c := range part.Cols {
			j := first + c*w.parts
			for i, v := range w.columns.Row(j) {
				part.Data[i*part.Stride+c] = v * w.sd[j]
			}
		}
		dense.AddGram(h, part)
	}
	for i := 0; i < h.Rows && w.parts == 2; i += 2 {
		upper, lower := h.Row(i), h.Row(i+1)
		upper[i+1] = lower[i]
		for j := 0; j <= i; j += 2 {
			re, im := upper[j]+lower[j+1], lower[j]-upper[j+1]
			upper[j], upper[j+1], lower[j], lower[j+1] = re, -im, im, re
		}
	}
	for i := range h.Rows {
		h.Row(i)[i]++
	}
	return h
}

func (w wide) Shape() operator.Shape { return operator.Shape{Rows: w.n, Cols: w.n} }

func (w wide) Apply(dst, v []float64) {
	w.deflate(dst, v, w.shifted, w.c)
	floats.Mul(dst, w.sd)
}

func (w wide) Adjoint(dst, g []float64) {
	scaled := scratch.Get(w.n)
	defer scaled.Release()
	w.deflate(dst, floats.MulTo(scaled.Values, g, w.sd), w.c, w.shifted)
}

// deflate sets dst = v − Gᵀ·second⁻ᵀ·first⁻¹·Gv.
func (w wide) deflate(dst, v []float64, first, second dense.Triangle) {
	seen := scratch.Get(first.Rows)
	defer seen.Release()
	w.b.Apply(seen.Values, floats.MulTo(dst, v, w.sd))
	first.Solve(seen.Values)
	second.SolveTransposed(seen.Values)
	w.b.Adjoint(dst, seen.Values)
	for j, sd := range w.sd {
		dst[j] = v[j] - sd*dst[j]
	}
}

// variances does one part of each complex unknown, since a circular posterior gives both the same.
func (w wide) variances(k operator.Operator) []float64 {
	variances, part := make([]float64, w.n), kernel.NewMatrix(batch, w.c.Rows)
	k.Apply(variances, w.sd)
	for first := 0; first < w.n; first += batch * w.parts {
		part.Rows = min(batch, (w.n-first)/w.parts)
		for r := range part.Rows {
			floats.ScaleTo(part.Row(r), w.sd[first+r*w.parts], w.columns.Row(first+r*w.parts))
		}
		w.c.SolveRows(part)
		for r := range part.Rows {
			left := 1 - kernel.Dot64(part.Row(r), part.Row(r))
			for j := first + r*w.parts; j < first+(r+1)*w.parts; j++ {
				variances[j] *= variances[j] * left
			}
		}
	}
	return variances
}

// projected splits off the directions that the data see, which are the orthonormal rows of Q, and factors the tall
// problem within them: T = S·(I − QᵀQ + Qᵀ·C⁻ᵀ·Q).
type projected struct {
	sd []float64
	q  dense.Matrix
	tall
}

func newProjected(m *model, sd []float64) projected {
	g := dense.Transpose(m.columns)
	for i := range g.Rows {
		floats.Mul(g.Row(i), sd)
	}
	q := dense.Clone(g)
	dense.Orthonormalise(q)
	within := &model{n: q.Rows, y: m.y, terms: terms{n: q.Rows}}
	within.form(dense.Products(q, g))
	return projected{sd, q, newTall(within, spread(nil, q.Rows, 1))}
}

func (p projected) Shape() operator.Shape { return operator.Diagonal(p.sd).Shape() }

func (p projected) Apply(dst, v []float64) {
	copy(dst, v)
	p.within(dst, p.c.SolveTransposed)
	floats.Mul(dst, p.sd)
}

func (p projected) Adjoint(dst, g []float64) { p.within(floats.MulTo(dst, g, p.sd), p.c.Solve) }

// within applies solve to the part of v that the data see.
func (p projected) within(v []float64, solve func([]float64)) {
	seen := dense.Reject(v, p.q)
	solve(seen)
	dense.Reject(v, p.q)
	kernel.AddCombinations(kernel.RowVector(v), kernel.RowVector(seen), p.q)
}

// variances adds the unseen share, 1 − ‖Qeⱼ‖², to the seen. Where that has lost its digits it is found by projecting.
func (p projected) variances(k operator.Operator) []float64 {
	variances, columns := make([]float64, len(p.sd)), dense.Transpose(p.q)
	k.Apply(variances, p.sd)
	solved := dense.Clone(columns)
	p.c.SolveRows(solved)
	for j := range variances {
		unseen := 1 - squaredNorm(columns.Row(j))
		if unseen < 1e-7 {
			unit := make([]float64, len(p.sd))
			unit[j] = 1
			dense.Reject(unit, p.q)
			unseen = squaredNorm(unit)
		}
		variances[j] *= variances[j] * (unseen + squaredNorm(solved.Row(j)))
	}
	return variances
}
