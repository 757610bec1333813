package operator

import (
	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
)

// Dense is the matrix with these elements, row by row. It keeps the slice.
func Dense[T float64 | complex128](rows, cols int, elements []T) (Operator, error) {
	if rows < 0 || cols < 1 || len(elements) != rows*cols {
		return nil, input.Errorf("%d elements do not make a matrix of %d rows and %d columns", len(elements), rows, cols)
	}
	if z, ok := any(elements).([]complex128); ok {
		return complexDense{dense.Of(rows, 2*cols, Reals(z))}, nil
	}
	return realDense{dense.Of(rows, cols, any(elements).([]float64))}, nil
}

type realDense struct{ m dense.Matrix }

func (d realDense) Shape() Shape { return Shape{Rows: d.m.Rows, Cols: d.m.Cols} }

func (d realDense) Apply(dst, x []float64) {
	clear(dst)
	kernel.AddProducts(kernel.RowVector(dst), 1, kernel.RowVector(x), d.m)
}

func (d realDense) Adjoint(dst, y []float64) {
	clear(dst)
	kernel.AddCombinations(kernel.RowVector(dst), kernel.RowVector(y), d.m)
}

// A complexDense holds the real form of each row, and so half of the matrix's real form.
type complexDense struct{ m dense.Matrix }

func (d complexDense) Shape() Shape { return Shape{2 * d.m.Rows, d.m.Cols, true} }

// Apply takes the real part of a·x as ⟨a, conj x⟩, and the imaginary part as ⟨a, i·conj x⟩.
func (d complexDense) Apply(dst, x []float64) {
	wide, tall, loan := d.pairs()
	defer loan.Release()
	first, second := Complexes(wide.Row(0)), Complexes(wide.Row(1))
	for j, v := range Complexes(x) {
		first[j], second[j] = complex(real(v), -imag(v)), complex(imag(v), real(v))
	}
	kernel.AddProducts(tall, 1, wide, d.m)
	for i := range d.m.Rows {
		dst[2*i], dst[2*i+1] = tall.Data[i], tall.Data[tall.Stride+i]
	}
}

// Adjoint combines the rows with the real parts of y to p, and with the imaginary parts to q: Aᴴy = conj p + i·conj q.
func (d complexDense) Adjoint(dst, y []float64) {
	wide, tall, loan := d.pairs()
	defer loan.Release()
	for i, v := range Complexes(y) {
		tall.Data[i], tall.Data[tall.Stride+i] = real(v), imag(v)
	}
	kernel.AddCombinations(wide, tall, d.m)
	out, q := Complexes(dst), Complexes(wide.Row(1))
	for j, p := range Complexes(wide.Row(0)) {
		out[j] = complex(real(p)+imag(q[j]), real(q[j])-imag(p))
	}
}

// pairs lends two zero vectors as long as a row, and two as long as a column.
func (d complexDense) pairs() (wide, tall dense.Matrix, loan *scratch.Vector) {
	loan = scratch.Get(2 * (d.m.Cols + d.m.Rows))
	clear(loan.Values)
	return dense.Of(2, d.m.Cols, loan.Values), dense.Of(2, d.m.Rows, loan.Values[2*d.m.Cols:]), loan
}
