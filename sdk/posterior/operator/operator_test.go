package operator_test

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

func TestEveryFormOfAMatrixActsAlike(t *testing.T) {
	elements := []complex128{1 + 2i, 0, -3i, 0, 4, 5 - 1i}
	want := operator.RealForm(2, 3, elements)
	full, _ := operator.Dense(2, 3, elements)
	asReal, _ := operator.Dense(4, 6, want.RawMatrix().Data)
	sparse, err := operator.Sparse(3, []int64{0, 3, 5}, []int64{2, 0, 0, 1, 2}, []complex128{-3i, 1, 2i, 4, 5 - 1i})
	if err != nil {
		t.Fatal(err)
	}
	free := operator.Func(2, 3,
		func(y, x []complex128) { y[0], y[1] = (1+2i)*x[0]-3i*x[2], 4*x[1]+(5-1i)*x[2] },
		func(x, y []complex128) { x[0], x[1], x[2] = (1-2i)*y[0], 4*y[1], 3i*y[0]+(5+1i)*y[1] })
	scaled := operator.Product(operator.Diagonal{2, 2, 2, 2}, operator.Product(full, operator.Diagonal{.5, .5, .5, .5, .5, .5}))
	x, y := []float64{1, -2, 3, 5, -7, 11}, []float64{2, 3, -1, 4}
	var ax, ay mat.VecDense
	ax.MulVec(want, mat.NewVecDense(6, x))
	ay.MulVec(want.T(), mat.NewVecDense(4, y))
	for i, a := range []operator.Operator{full, operator.AsComplex(asReal), sparse, free, scaled, operator.Adjoint(operator.Adjoint(full))} {
		gotY, gotX, column := []float64{9, 9, 9, 9}, []float64{9, 9, 9, 9, 9, 9}, make([]float64, 4)
		a.Apply(gotY, x)
		a.Adjoint(gotX, y)
		operator.Column(column, a, 5)
		if a.Shape() != (operator.Shape{Rows: 4, Cols: 6, Complex: true}) || !floats.Equal(gotY, ax.RawVector().Data) || !floats.Equal(gotX, ay.RawVector().Data) {
			t.Errorf("form %d of shape %v gives %v and %v", i, a.Shape(), gotY, gotX)
		}
		if !mat.Equal(mat.NewDense(6, 4, operator.Columns(a)).T(), want) || !floats.Equal(column, mat.Col(nil, 5, want)) ||
			!floats.Equal(operator.SquaredNorms(a), []float64{5, 5, 16, 16, 35, 35}) {
			t.Errorf("form %d has the elements %v", i, operator.Columns(a))
		}
	}
}

func ExampleDense() {
	a, _ := operator.Dense(1, 2, []complex128{1i, 2})
	y := make([]complex128, 1)
	a.Apply(operator.Reals(y), operator.Reals([]complex128{1i, 1 + 1i}))
	fmt.Println(y)
	// Output: [(1+2i)]
}
