// Package model defines the model "linear/v1": y = Ax + noise, where each action measures some rows of A.
//
// An action's ID is its index along the first axis of A. The setup holds
//
//	A           (action, row, unknown); an action with fewer rows is padded with rows of zeros, whose y is 0
//	noise_sd    (action, row)
//	prior_mean  (unknown)
//	prior_sd    (unknown), or prior_cov (unknown, unknown)
//
// and measurements hold y (action, row). The truth, an estimate and each sample have shape (unknown).
//
// If A is complex then so are y and the unknowns, noise and prior are circular, every sd is √E|·|², and prior_cov is
// E[(x − mean)(x − mean)ᴴ]. Arrays are float64 or complex128.
package model

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// Name is the name of the layout.
const Name = "linear/v1"

// Setup is what is known of a linear problem before anything is measured. Make one with [ParseSetup].
type Setup struct {
	A         array.Array // (action, row, unknown)
	NoiseSD   array.Array // (action, row)
	PriorMean array.Array // (unknown)
	PriorSD   array.Array // (unknown); missing if there is a PriorCov
	PriorCov  array.Array // (unknown, unknown); may be missing
}

// Actions is the number of actions.
func (s Setup) Actions() int { return s.A.Shape()[0] }

// Rows is the number of rows that each action measures.
func (s Setup) Rows() int { return s.A.Shape()[1] }

// Unknowns is the length of the truth.
func (s Setup) Unknowns() int { return s.A.Shape()[2] }

// IsComplex reports whether the measurements and unknowns are complex.
func (s Setup) IsComplex() bool { return s.A.DType().IsComplex() }

// Geometry is the line for [plugin.Case.Geometry].
func (s Setup) Geometry() string {
	field := "real"
	if s.IsComplex() {
		field = "complex"
	}
	return fmt.Sprintf("%d %s unknowns, %dx%d rows", s.Unknowns(), field, s.Actions(), s.Rows())
}

// Bundle lays the setup out for [plugin.Case.Setup].
func (s Setup) Bundle() array.Bundle {
	b := array.Bundle{"A": s.A, "noise_sd": s.NoiseSD, "prior_mean": s.PriorMean}
	if s.PriorCov.IsZero() {
		b["prior_sd"] = s.PriorSD
	} else {
		b["prior_cov"] = s.PriorCov
	}
	return b
}

// Problem is the inverse problem that the measurements pose, laid out like a PROBLEM.npz file.
func (s Setup) Problem(measured plugin.Measurements) (array.Bundle, error) {
	ids, y := measured.Actions, measured.Values["y"]
	if i := slices.IndexFunc(ids, func(id int) bool { return id < 0 || id >= s.Actions() }); i >= 0 {
		return nil, input.Errorf("action %d is not among the %d of the case", ids[i], s.Actions())
	}
	if len(ids) == 0 {
		y = array.New([]float64{})
	}
	rows := len(ids) * s.Rows()
	if y.Len() != len(ids) || y.Size() != rows {
		return nil, input.Errorf("the measurements do not follow %s: y is %v, where shape [%d %d] is needed", Name, y, len(ids), s.Rows())
	}
	b := s.Bundle()
	b["A"], _ = s.A.Rows(ids).Reshape(rows, s.Unknowns())
	b["noise_sd"], _ = s.NoiseSD.Rows(ids).Reshape(rows)
	b["y"], _ = y.Reshape(rows)
	return b, nil
}

// Whitened is the matrix W of an action's rows in real form (see package operator), scaled to noise of variance 1.
// Taking the action adds WᵀW to the precision of the unknowns' real form.
func (s Setup) Whitened(action int) *mat.Dense {
	w := realForm(s.A.Row(action))
	sd, _ := array.Values[float64](s.NoiseSD.Row(action))
	for i := range s.Rows() * s.parts() {
		floats.Scale(math.Sqrt(float64(s.parts()))/sd[i/s.parts()], w.RawRowView(i))
	}
	return w
}

// Covariance is the prior covariance of the unknowns' real form.
func (s Setup) Covariance() *mat.SymDense {
	n := s.Unknowns() * s.parts()
	c := mat.NewSymDense(n, nil)
	if s.PriorCov.IsZero() {
		sd, _ := array.Values[float64](s.PriorSD)
		for i := range n {
			c.SetSym(i, i, sd[i/s.parts()]*sd[i/s.parts()])
		}
	} else {
		c = mat.NewSymDense(n, realForm(s.PriorCov).RawMatrix().Data)
	}
	c.ScaleSym(1/float64(s.parts()), c)
	return c
}

// PriorVariance is E‖x − mean‖² under the prior.
func (s Setup) PriorVariance() (sum float64) {
	if s.PriorCov.IsZero() {
		sd, _ := array.Values[float64](s.PriorSD)
		return floats.Dot(sd, sd)
	}
	elements, _ := Reals(s.PriorCov)
	for i := range s.Unknowns() {
		sum += elements[i*(s.Unknowns()+1)*s.parts()]
	}
	return sum
}

// parts is the number of real numbers in an unknown.
func (s Setup) parts() int {
	if s.IsComplex() {
		return 2
	}
	return 1
}

// realForm copies a float64 or complex128 matrix.
func realForm(a array.Array) *mat.Dense {
	rows, columns := a.Shape()[0], a.Shape()[1]
	if a.DType().IsComplex() {
		elements, _ := array.Values[complex128](a)
		return operator.RealForm(rows, columns, elements)
	}
	elements, _ := array.Values[float64](a)
	return mat.NewDense(rows, columns, slices.Clone(elements))
}
