package answer

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Truth gives a told truth the shape and the type of a run's estimate. It is the array of the given name, or the
// only one. Any others are what metrics need besides.
func Truth(told array.Bundle, name string, estimate array.Array) (plugin.Truth, error) {
	if len(told) == 1 {
		name = told.Names()[0]
	}
	value, ok := told[name]
	if !ok {
		return plugin.Truth{}, input.Errorf("there are the arrays %q, and none is named %q", told.Names(), name)
	}
	elements, err := array.Values[complex128](value)
	if err != nil {
		return plugin.Truth{}, input.Errorf("the truth must be numbers: %w", err)
	}
	isList := len(value.Shape()) == 1
	if estimate.DType().IsComplex() && !value.DType().IsComplex() && isList && len(elements) == 2*estimate.Size() {
		elements = fromPairs(elements)
	}
	if len(elements) != estimate.Size() || !isList && !slices.Equal(squeezed(value.Shape()), squeezed(estimate.Shape())) {
		return plugin.Truth{}, input.Errorf("the truth has the shape %v, and the run's estimate %v", value.Shape(), estimate.Shape())
	}
	like := array.Float64
	if estimate.DType().IsComplex() {
		like = array.Complex128
	}
	layout, _ := array.Zeros(like, append([]int{0}, estimate.Shape()[1:]...)...) // it has no elements
	truth := plugin.Truth{Extra: array.Bundle{}}
	if truth.Value, err = build(elements, layout, estimate.Len()); err != nil {
		return truth, input.Errorf("the truth: %w", err)
	}
	for other, values := range told {
		if other != name {
			truth.Extra[other] = values
		}
	}
	return truth, nil
}

func fromPairs(parts []complex128) []complex128 {
	numbers := make([]complex128, len(parts)/2)
	for i := range numbers {
		numbers[i] = complex(real(parts[2*i]), real(parts[2*i+1]))
	}
	return numbers
}

func squeezed(shape []int) []int {
	return slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 })
}
