package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// A Triangle is a lower triangular matrix L with a positive diagonal, and zeros above it.
type Triangle struct{ Matrix }

// Cholesky overwrites h, of which it reads the lower triangle, with L such that LLᵀ = h.
// It reports false if a pivot falls to the given share of its diagonal element, or below.
func Cholesky(h Matrix, share float64) (Triangle, bool) {
	n := h.Rows
	least := make([]float64, n)
	for i := range least {
		least[i] = max(0, share*h.Row(i)[i])
	}
	for j := 0; j < n; j += block {
		size := min(block, n-j)
		kernel.AddProducts(h.Block(j, j, n-j, size), -1, h.Block(j, 0, n-j, j), h.Block(j, 0, size, j))
		for i := range size {
			row := h.Row(j + i)[j:]
			Triangle{h.Block(j, j, i, i)}.Solve(row[:i])
			pivot := row[i] - kernel.Dot64(row[:i], row)
			if !(pivot > least[j+i] && pivot <= math.MaxFloat64) {
				return Triangle{}, false
			}
			row[i] = math.Sqrt(pivot)
			clear(row[i+1:])
		}
		Triangle{h.Block(j, j, size, size)}.SolveRows(h.Block(j+size, j, n-j-size, size))
	}
	return Triangle{h}, true
}

// Factor is the Cholesky factor of h = SᵀS, which it overwrites. Where forming h has cost too many digits,
// it asks for S and factors that instead, which takes longer and loses half as many.
func Factor(h Matrix, stack func() Matrix) Triangle {
	if l, ok := Cholesky(h, 1e-8); ok {
		return l
	}
	r := Upper(stack())
	for i := range r.Rows {
		if r.Row(i)[i] < 0 {
			floats.Scale(-1, r.Row(i))
		}
	}
	return Triangle{Transpose(r)}
}

// Solve replaces x by L⁻¹x.
func (l Triangle) Solve(x []float64) { l.SolveRows(kernel.RowVector(x)) }

// InverseDiagonal is every stride-th element of the diagonal of (LLᵀ)⁻¹. A column of L⁻¹ starts at the diagonal,
// which leaves a third of the work of a general solve.
func (l Triangle) InverseDiagonal(stride int) (diagonal []float64) {
	room := make([]float64, block*l.Rows)
	for first := 0; first < l.Rows; first += block * stride {
		rest := l.Rows - first
		units := Of(min(block, rest/stride), rest, room)
		clear(room)
		for i := range units.Rows {
			units.Row(i)[i*stride] = 1
		}
		Triangle{l.Block(first, first, rest, rest)}.SolveRows(units)
		for i := range units.Rows {
			diagonal = append(diagonal, kernel.Dot64(units.Row(i), units.Row(i)))
		}
	}
	return diagonal
}

// SolveRows applies [Triangle.Solve] to every row of x.
func (l Triangle) SolveRows(x Matrix) {
	const step = 4
	for first := 0; first < x.Rows; first += block {
		rows := min(block, x.Rows-first)
		for j := 0; j < l.Rows; j += step {
			size := min(step, l.Rows-j)
			part := x.Block(first, j, rows, size)
			kernel.AddProducts(part, -1, x.Block(first, 0, rows, j), l.Block(j, 0, size, j))
			for i := range size {
				row := l.Data[(j+i)*l.Stride+j:][:i+1]
				inverse := 1 / row[i]
				for r := range rows {
					values := part.Data[r*part.Stride:][:i+1]
					sum := values[i]
					for k, v := range row[:i] {
						sum -= v * values[k]
					}
					values[i] = sum * inverse
				}
			}
		}
	}
}

// SolveTransposed replaces x by L⁻ᵀx.
func (l Triangle) SolveTransposed(x []float64) {
	var weights [4]float64
	for end := l.Rows; end > 0; end -= len(weights) {
		start := max(0, end-len(weights))
		for i := end - 1; i >= start; i-- {
			row := l.Row(i)
			x[i] /= row[i]
			weights[i-start] = -x[i]
			for k := start; k < i; k++ {
				x[k] -= x[i] * row[k]
			}
		}
		kernel.AddCombinations(kernel.RowVector(x[:start]), kernel.RowVector(weights[:end-start]), l.Block(start, 0, end-start, start))
	}
}
