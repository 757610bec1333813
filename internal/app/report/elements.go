package report

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// elements gives real numbers as they are, and complex ones by their magnitude.
func elements(a array.Array) []float64 {
	if values, err := array.Values[float64](a); err == nil {
		return values
	}
	values, _ := array.Values[complex128](a) // an estimate is numeric
	magnitudes := make([]float64, len(values))
	for i, v := range values {
		magnitudes[i] = cmplx.Abs(v)
	}
	return magnitudes
}

// nearlyGreatest is a top for a picture's scale that a few bright pixels do not raise.
func nearlyGreatest(a array.Array) float64 {
	var sizes []float64
	for _, v := range thinned(elements(a), 20_000) {
		sizes = append(sizes, math.Abs(v))
	}
	if slices.Sort(sizes); len(sizes) == 0 {
		return 0
	}
	return sizes[len(sizes)*998/1000]
}
