package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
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
		return dense.Of(len(m.y)+prior.Rows, m.n, append(dense.Transpose(m.columns).Data, prior.Data...))
	})}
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
