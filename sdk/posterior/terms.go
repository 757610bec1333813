package posterior

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// terms is the operator R whose outputs a prior speaks of: the coordinates themselves, or differences of neighbours.
// Given a weight w for each term, every prior is the Gaussian exp(−½·Σ w·(Ru)²).
type terms struct {
	n int
	// pairs, unless R is the identity, makes each term u[plus] − u[minus], or u[plus] if minus is negative.
	pairs []pair
	group int // so many terms in a row share a weight
	side  int // the grid's longest; 1 for the identity
}

type pair struct{ plus, minus int32 }

// differences has a group for each point of the grid. At the far edges a term is zero.
func differences(grid []int, parts int) terms {
	t := terms{n: parts, group: len(grid) * parts, side: slices.Max(grid)}
	for _, side := range grid {
		t.n *= side
	}
	for point := 0; point < t.n; point += parts {
		stride := t.n
		for _, side := range grid {
			stride /= side
			next := point
			if point/stride%side+1 < side {
				next += stride
			}
			for k := range parts {
				t.pairs = append(t.pairs, pair{int32(next + k), int32(point + k)})
			}
		}
	}
	return t
}

func (t terms) isIdentity() bool { return t.pairs == nil }

// isZero reports whether term k is one of those at a far edge.
func (t terms) isZero(k int) bool { return !t.isIdentity() && t.pairs[k].plus == t.pairs[k].minus }

func (t terms) count() int {
	if t.isIdentity() {
		return t.n
	}
	return len(t.pairs)
}

func (t terms) Shape() operator.Shape { return operator.Shape{Rows: t.count(), Cols: t.n} }

func (t terms) Apply(dst, u []float64) {
	if t.isIdentity() {
		copy(dst, u)
	}
	for k, p := range t.pairs {
		if dst[k] = u[p.plus]; p.minus >= 0 {
			dst[k] -= u[p.minus]
		}
	}
}

func (t terms) Adjoint(dst, z []float64) {
	if t.isIdentity() {
		copy(dst, z)
		return
	}
	clear(dst)
	for k, p := range t.pairs {
		if p.plus == p.minus {
			continue
		}
		if dst[p.plus] += z[k]; p.minus >= 0 {
			dst[p.minus] -= z[k]
		}
	}
}

// precision visits what each term adds to the lower triangle of Rᵀ·diag(weights)·R.
func (t terms) precision(weights []float64, add func(i, j int, value float64)) {
	for k, w := range weights {
		if t.isIdentity() {
			add(k, k, w)
		} else if plus, minus := int(t.pairs[k].plus), int(t.pairs[k].minus); plus != minus {
			if add(plus, plus, w); minus >= 0 {
				add(minus, minus, w)
				add(plus, minus, -w)
			}
		}
	}
}

// rowsOf is the matrix of an operator.
func rowsOf(a operator.Operator) dense.Matrix {
	return dense.Of(a.Shape().Rows, a.Shape().Cols, operator.Columns(operator.Adjoint(a)))
}

// matrixOperator is the inverse of rowsOf, for a matrix with no gaps between its rows.
func matrixOperator(m dense.Matrix) operator.Operator {
	if m.Cols == 0 {
		return operator.Func(m.Rows, 0, func(dst, _ []float64) { clear(dst) }, func(_, _ []float64) {})
	}
	a, _ := operator.Dense(m.Rows, m.Cols, m.Data[:m.Rows*m.Cols])
	return a
}
