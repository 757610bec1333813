// Package estimate holds the point estimators for y = Ax + noise: the matched filter, LASSO and orthogonal matching
// pursuit, and the Laplace covariance on the support that the last two find.
//
// Vectors are in real form (see package operator). Penalties and norms have one value for each unknown.
package estimate

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// MostSupport limits the number of real coordinates that an estimator may work on at once.
const MostSupport = 4096

// A Dictionary is a matrix prepared for one frame of measurements after another. It remembers the columns that
// recent estimates used, so it serves one goroutine at a time.
type Dictionary struct {
	a     operator.Operator
	parts int
	norms []float64

	// The working set: some unknowns, the real form of their columns, and the inner products of those.
	members []int
	holds   []bool
	atoms   kernel.Matrix
	gram    [][]float64

	residual, correlation []float64
}

// NewDictionary prepares a. If that is matrix-free, it is applied once for each row or each column.
func NewDictionary(a operator.Operator) *Dictionary {
	s, squares := a.Shape(), operator.SquaredNorms(a)
	d := &Dictionary{
		a: a, parts: s.Parts(), norms: make([]float64, s.Cols/s.Parts()), holds: make([]bool, s.Cols/s.Parts()),
		atoms: kernel.NewMatrix(0, s.Rows), residual: make([]float64, s.Rows), correlation: make([]float64, s.Cols),
	}
	for j := range d.norms {
		d.norms[j] = math.Sqrt(squares[j*d.parts])
	}
	return d
}

// Penalties is threshold·‖aⱼ‖ for each column aⱼ, with which LASSO treats all columns alike.
// For noise of sd σ, σ·√(2 ln n) is a threshold that noise alone seldom passes.
func (d *Dictionary) Penalties(threshold float64) []float64 {
	return floats.ScaleTo(make([]float64, len(d.norms)), threshold, d.norms)
}

// Matched sets x to the matched filter's output, aⱼᴴy/‖aⱼ‖²: the amplitude of each unknown if it were the only one.
// Unlike the other methods it may be called from several goroutines.
func (d *Dictionary) Matched(x, y []float64) error {
	if err := d.check(x, y); err != nil {
		return err
	}
	d.a.Adjoint(x, y)
	for j, norm := range d.norms {
		for k := j * d.parts; k < (j+1)*d.parts && norm > 0; k++ {
			x[k] /= norm * norm
		}
	}
	return nil
}

func (d *Dictionary) check(x, y []float64) error {
	if len(x) != len(d.correlation) || len(y) != len(d.residual) {
		return input.Errorf("x and y hold %d and %d real numbers, where the matrix needs %d and %d", len(x), len(y), len(d.correlation), len(d.residual))
	}
	if floats.Sum(y)*0 != 0 {
		return input.Errorf("y holds a value that is not finite")
	}
	return nil
}

// of is the part of a vector that belongs to entry j.
func (d *Dictionary) of(v []float64, j int) []float64 { return v[j*d.parts:][:d.parts] }

func modulus(v []float64) float64 {
	if len(v) == 1 {
		return math.Abs(v[0])
	}
	return math.Sqrt(v[0]*v[0] + v[1]*v[1])
}

// admit adds an unknown to the working set.
func (d *Dictionary) admit(j int) error {
	if d.holds[j] {
		return nil
	}
	if d.atoms.Rows+d.parts > MostSupport {
		return input.Errorf("the estimate is not sparse: it needs over %d columns; raise the penalty, or use a Gaussian prior", len(d.members))
	}
	d.members, d.holds[j] = append(d.members, j), true
	for k := range d.parts {
		d.atoms.Data = append(d.atoms.Data, d.residual...)
		d.atoms.Rows++
		atom, products := d.atoms.Row(d.atoms.Rows-1), make([]float64, d.atoms.Rows)
		operator.Column(atom, d.a, j*d.parts+k)
		kernel.AddProducts(kernel.RowVector(products), 1, kernel.RowVector(atom), d.atoms)
		for i := range d.gram {
			d.gram[i] = append(d.gram[i], products[i])
		}
		d.gram = append(d.gram, products)
	}
	return nil
}

func (d *Dictionary) forget() {
	clear(d.holds)
	d.members, d.gram, d.atoms.Data, d.atoms.Rows = d.members[:0], d.gram[:0], d.atoms.Data[:0], 0
}

// cover makes the working set hold the support of x, and not too much else. It returns x on the working set.
func (d *Dictionary) cover(x []float64) ([]float64, error) {
	var support []int
	for j := range d.norms {
		if modulus(d.of(x, j)) > 0 {
			support = append(support, j)
		}
	}
	if len(d.members) > 2*len(support)+32 {
		d.forget()
	}
	for _, j := range support {
		if err := d.admit(j); err != nil {
			return nil, err
		}
	}
	z := make([]float64, 0, d.atoms.Rows)
	for _, j := range d.members {
		z = append(z, d.of(x, j)...)
	}
	return z, nil
}

// scatter is the inverse of cover.
func (d *Dictionary) scatter(x, z []float64) {
	clear(x)
	for i, j := range d.members {
		copy(d.of(x, j), d.of(z, i))
	}
}

// subtract sets the residual to y − Ax, for x given on the working set.
func (d *Dictionary) subtract(y, z []float64) {
	floats.ScaleTo(d.residual, -1, y)
	kernel.AddCombinations(kernel.RowVector(d.residual), kernel.RowVector(z), d.atoms)
	floats.Scale(-1, d.residual)
}

// slope is Aᴴ·residual on the working set.
func (d *Dictionary) slope() []float64 {
	slope := make([]float64, d.atoms.Rows)
	kernel.AddProducts(kernel.RowVector(slope), 1, kernel.RowVector(d.residual), d.atoms)
	return slope
}
