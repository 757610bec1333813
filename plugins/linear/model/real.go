package model

import (
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// Reals returns the elements of an array in real form. They may share its memory.
func Reals(a array.Array) ([]float64, error) {
	if !a.DType().IsComplex() {
		return array.Values[float64](a)
	}
	values, err := array.Values[complex128](a)
	return operator.Reals(values), err
}

// Stacked is [Setup.Whitened] of every action, one below the other.
func (s Setup) Stacked() *mat.Dense {
	var all []float64
	for action := range s.Actions() {
		all = append(all, s.Whitened(action).RawMatrix().Data...)
	}
	return mat.NewDense(s.Actions()*s.Rows()*s.parts(), s.Unknowns()*s.parts(), all)
}
