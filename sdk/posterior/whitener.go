package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// A whitener is a square matrix T with TTᵀ = Σ = (BᵀB + RᵀWR)⁻¹, the covariance of u given the weights W.
type whitener interface {
	operator.Operator
	// variances is the diagonal of KΣKᵀ. If the model is wide, K is diagonal.
	variances(k operator.Operator) []float64
}

// tall is T = C⁻ᵀ, where CCᵀ is the precision.
type tall struct{ c dense.Triangle }

func newTall(m *model, weights []float64) tall {
	h := dense.Clone(m.gram())
	m.terms.precision(weights, func(i, j int, v float64) { h.Row(i)[j] += v })
	return tall{dense.Factor(h, func() dense.Matrix {
		prior := rowsOf(m.terms)
		for k, w := range weights {
			floats.Scale(math.Sqrt(w), prior.Row(k))
		}
		return stack(dense.Transpose(m.columns), prior)
	})}
}

func stack(upper, lower dense.Matrix) dense.Matrix {
	return dense.Of(upper.Rows+lower.Rows, upper.Cols, append(upper.Data, lower.Data...))
}

func (t tall) Shape() operator.Shape { return operator.Shape{Rows: t.c.Rows, Cols: t.c.Rows} }

func (t tall) Apply(dst, v []float64) {
	copy(dst, v)
	t.c.SolveTransposed(dst)
}

func (t tall) Adjoint(dst, g []float64) {
	copy(dst, g)
	t.c.Solve(dst)
}

func (t tall) variances(k operator.Operator) []float64 {
	rows := rowsOf(k)
	t.c.SolveRows(rows)
	variances := make([]float64, rows.Rows)
	for i := range variances {
		variances[i] = kernel.Dot64(rows.Row(i), rows.Row(i))
	}
	return variances
}

// wide factors only a matrix of the measurements' order. With S = W^−½, G = BS and CCᵀ = I + GGᵀ, it is
// T = S·(I − Gᵀ·C⁻ᵀ·(C + I)⁻¹·G) (Andrews 1968).
type wide struct {
	*model
	sd         []float64
	c, shifted dense.Triangle
}

// batch is the number of columns that are copied at a time.
const batch = 480

func newWide(m *model, weights []float64) wide {
	w := wide{model: m, sd: make([]float64, m.n)}
	for j, weight := range weights {
		w.sd[j] = 1 / math.Sqrt(weight)
	}
	h := dense.Identity(len(m.y))
	part := kernel.NewMatrix(h.Rows, min(batch, m.n))
	for first := 0; first < m.n; first += batch {
		part.Cols = min(batch, m.n-first)
		for j := range part.Cols {
			for i, v := range m.columns.Row(first + j) {
				part.Data[i*part.Stride+j] = v * w.sd[first+j]
			}
		}
		dense.AddGram(h, part)
	}
	w.c = dense.Factor(h, func() dense.Matrix {
		g := dense.Clone(m.columns)
		for j, sd := range w.sd {
			floats.Scale(sd, g.Row(j))
		}
		return stack(g, dense.Identity(h.Rows))
	})
	w.shifted = dense.Triangle{Matrix: dense.Clone(w.c.Matrix)}
	for i := range h.Rows {
		w.shifted.Row(i)[i]++
	}
	return w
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
			left := w.unexplained(first+r*w.parts, 1-kernel.Dot64(part.Row(r), part.Row(r)))
			for j := first + r*w.parts; j < first+(r+1)*w.parts; j++ {
				variances[j] *= variances[j] * left
			}
		}
	}
	return variances
}

// unexplained is the share of coordinate j's prior variance that is left, of which rough is 1 less the rest.
// Where that difference has lost most of its digits, it is found again as a sum of squares.
func (w wide) unexplained(j int, rough float64) float64 {
	if rough > 1e-7 {
		return rough
	}
	unit, row := make([]float64, w.n), make([]float64, w.n)
	unit[j] = 1
	w.deflate(row, unit, w.c, w.shifted)
	return kernel.Dot64(row, row)
}
