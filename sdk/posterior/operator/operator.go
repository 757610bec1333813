// Package operator holds linear maps: dense, sparse or matrix-free, real or complex.
//
// Every vector is a []float64. A complex vector is held in its real form, with real and imaginary parts in turn, so
// that the conjugate transpose is the plain transpose and one implementation of each method serves both fields.
package operator

import (
	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/sdk/posterior/internal/scratch"
)

// An Operator is a linear map A. It may be used by several goroutines at once.
// Its methods overwrite dst, which never overlaps their other argument.
type Operator interface {
	Shape() Shape
	// Apply sets dst = Ax.
	Apply(dst, x []float64)
	// Adjoint sets dst = Aᴴy.
	Adjoint(dst, y []float64)
}

// A Shape is the size of an operator's real form: twice the number of rows and columns, if it is complex.
type Shape struct {
	Rows, Cols int
	Complex    bool
}

// Parts is the number of real numbers in an element.
func (s Shape) Parts() int {
	if s.Complex {
		return 2
	}
	return 1
}

// Func is the matrix-free operator with the given action and adjoint.
func Func[T float64 | complex128](rows, cols int, apply, adjoint func(dst, x []T)) Operator {
	if apply, ok := any(apply).(func(dst, x []float64)); ok {
		return function{Shape{Rows: rows, Cols: cols}, apply, any(adjoint).(func(dst, x []float64))}
	}
	onReals := func(f any) func(dst, x []float64) {
		return func(dst, x []float64) { f.(func(dst, x []complex128))(Complexes(dst), Complexes(x)) }
	}
	return function{Shape{2 * rows, 2 * cols, true}, onReals(apply), onReals(adjoint)}
}

type function struct {
	shape          Shape
	apply, adjoint func(dst, x []float64)
}

func (f function) Shape() Shape             { return f.shape }
func (f function) Apply(dst, x []float64)   { f.apply(dst, x) }
func (f function) Adjoint(dst, y []float64) { f.adjoint(dst, y) }

// Diagonal is the real diagonal matrix with these elements.
type Diagonal []float64

// Shape implements [Operator].
func (d Diagonal) Shape() Shape { return Shape{Rows: len(d), Cols: len(d)} }

// Apply implements [Operator].
func (d Diagonal) Apply(dst, x []float64) { floats.MulTo(dst, d, x) }

// Adjoint implements [Operator].
func (d Diagonal) Adjoint(dst, y []float64) { floats.MulTo(dst, d, y) }

// Product is the operator that applies right and then left, whose shapes must fit. It is complex if either is.
func Product(left, right Operator) Operator { return product{left, right} }

type product struct{ left, right Operator }

func (p product) Shape() Shape {
	l, r := p.left.Shape(), p.right.Shape()
	return Shape{l.Rows, r.Cols, l.Complex || r.Complex}
}

func (p product) Apply(dst, x []float64) {
	between := scratch.Get(p.right.Shape().Rows)
	defer between.Release()
	p.right.Apply(between.Values, x)
	p.left.Apply(dst, between.Values)
}

func (p product) Adjoint(dst, y []float64) {
	between := scratch.Get(p.right.Shape().Rows)
	defer between.Release()
	p.left.Adjoint(between.Values, y)
	p.right.Adjoint(dst, between.Values)
}

// Adjoint is the operator Aᴴ.
func Adjoint(a Operator) Operator { return adjoint{a} }

type adjoint struct{ of Operator }

func (a adjoint) Shape() Shape {
	s := a.of.Shape()
	return Shape{s.Cols, s.Rows, s.Complex}
}

func (a adjoint) Apply(dst, x []float64)   { a.of.Adjoint(dst, x) }
func (a adjoint) Adjoint(dst, y []float64) { a.of.Apply(dst, y) }
