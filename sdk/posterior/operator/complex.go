package operator

import (
	"unsafe"

	"gonum.org/v1/gonum/mat"
)

// Reals is the real form of a complex vector: real and imaginary parts in turn. It shares memory with z.
func Reals(z []complex128) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(z))), 2*len(z))
}

// Complexes is the inverse of [Reals]. It shares memory with x.
func Complexes(x []float64) []complex128 {
	return unsafe.Slice((*complex128)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/2)
}

// RealForm is the real matrix that acts on real forms as a complex one, given by rows, acts on complex vectors.
// Each element a + ib becomes the block [[a, −b], [b, a]].
func RealForm(rows, columns int, elements []complex128) *mat.Dense {
	m := mat.NewDense(2*rows, 2*columns, nil)
	for k, v := range elements {
		visitBlock(m.Set, k/columns, k%columns, v)
	}
	return m
}

// visitBlock visits the real form of the element in row i and column j.
func visitBlock(visit visitor, i, j int, v complex128) {
	visit(2*i, 2*j, real(v))
	visit(2*i, 2*j+1, -imag(v))
	visit(2*i+1, 2*j, imag(v))
	visit(2*i+1, 2*j+1, real(v))
}

// AsComplex is the complex operator whose real form is a.
func AsComplex(a Operator) Operator { return asComplex{a} }

type asComplex struct{ Operator }

func (a asComplex) Shape() Shape {
	s := a.Operator.Shape()
	return Shape{s.Rows, s.Cols, true}
}
