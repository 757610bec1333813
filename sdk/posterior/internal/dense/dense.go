// Package dense factors and solves dense symmetric systems, arranged so that all the work is inner products of rows.
package dense

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// A Matrix is stored row by row.
type Matrix = kernel.Matrix

// block is a multiple of both sides of the kernel's tile.
const block = 48

// Of views elements as a matrix with the given number of rows and columns.
func Of(rows, cols int, elements []float64) Matrix {
	return Matrix{Data: elements, Rows: rows, Cols: cols, Stride: cols}
}

// Identity is the identity matrix of order n.
func Identity(n int) Matrix {
	m := kernel.NewMatrix(n, n)
	for i := range n {
		m.Row(i)[i] = 1
	}
	return m
}

// Clone copies m.
func Clone(m Matrix) Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

// Transpose is a transposed copy of m.
func Transpose(m Matrix) Matrix {
	t := kernel.NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Data[j*t.Stride+i] = v
		}
	}
	return t
}

// Products is x·yᵀ.
func Products(x, y Matrix) Matrix {
	p := kernel.NewMatrix(x.Rows, y.Rows)
	kernel.AddProducts(p, 1, x, y)
	return p
}

// AddGram adds x·xᵀ to the lower triangle of g. It leaves the upper one undefined.
func AddGram(g, x Matrix) {
	for j := 0; j < x.Rows; j += block {
		cols, rows := min(block, x.Rows-j), x.Rows-j
		kernel.AddProducts(g.Block(j, j, rows, cols), 1, x.Block(j, 0, rows, x.Cols), x.Block(j, 0, cols, x.Cols))
	}
}

// Upper is the triangular R of the QR decomposition of m, so that RᵀR = mᵀm. It overwrites m, which is not wide.
func Upper(m Matrix) Matrix {
	general := blas64.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data}
	reflectors, size := make([]float64, m.Cols), []float64{0}
	lapack64.Geqrf(general, reflectors, size, -1)
	lapack64.Geqrf(general, reflectors, make([]float64, int(size[0])), int(size[0]))
	r := kernel.NewMatrix(m.Cols, m.Cols)
	for i := range r.Rows {
		copy(r.Row(i)[i:], m.Row(i)[i:])
	}
	return r
}

// Eigen decomposes the symmetric part of m. The values ascend, and the vectors are rows.
// It reports false if an element is not finite.
func Eigen(m Matrix) (values []float64, vectors Matrix, ok bool) {
	symmetric := mat.NewSymDense(m.Rows, nil)
	for i := range m.Rows {
		for j := range i + 1 {
			v := (m.Row(i)[j] + m.Row(j)[i]) / 2
			if v*0 != 0 {
				return nil, Matrix{}, false
			}
			symmetric.SetSym(i, j, v)
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(symmetric, true) {
		return nil, Matrix{}, false
	}
	var columns mat.Dense
	eigen.VectorsTo(&columns)
	return eigen.Values(nil), Transpose(Of(m.Rows, m.Rows, columns.RawMatrix().Data)), true
}

// Greatest estimates, from below, the greatest eigenvalue of a positive semidefinite matrix that multiplies in place.
func Greatest(n int, multiply func(v []float64)) (value float64) {
	v := Normal(make([]float64, n), rand.New(rand.NewPCG(1, 1)))
	for range 20 {
		multiply(v)
		if value = floats.Norm(v, 2); value == 0 {
			break
		}
		floats.Scale(1/value, v)
	}
	return value
}

// Reject removes from v its parts along the orthonormal rows of q, and returns their sizes.
func Reject(v []float64, q Matrix) []float64 {
	overlaps := Products(kernel.RowVector(v), q)
	floats.Scale(-1, overlaps.Data)
	kernel.AddCombinations(kernel.RowVector(v), overlaps, q)
	floats.Scale(-1, overlaps.Data)
	return overlaps.Data
}

// Orthonormalise makes the rows of x orthonormal, or zero where they depend on earlier ones.
func Orthonormalise(x Matrix) {
	for i := range x.Rows {
		row := x.Row(i)
		before := floats.Norm(row, 2)
		for range 2 { // once leaves round-off that grows
			Reject(row, x.Block(0, 0, i, x.Cols))
		}
		if norm := floats.Norm(row, 2); norm > 1e-14*before {
			floats.Scale(1/norm, row)
		} else {
			clear(row)
		}
	}
}
