package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// ParseSetup is the inverse of [Setup.Bundle]. It also takes the short forms that people write: A of shape
// (action, unknown), one noise_sd for each action or for all, one prior_mean or prior_sd for all unknowns, and no
// prior at all, which means the standard normal.
func ParseSetup(b array.Bundle) (Setup, error) {
	parse := parseSetup[float64]
	if b["A"].DType().IsComplex() {
		parse = parseSetup[complex128]
	}
	s, err := parse(b)
	if err != nil {
		return Setup{}, input.Errorf("the setup does not follow %s: %w", Name, err)
	}
	return s, nil
}

func parseSetup[T float64 | complex128](b array.Bundle) (Setup, error) {
	shape := b["A"].Shape()
	if len(shape) == 2 {
		shape = []int{shape[0], 1, shape[1]}
	}
	if len(shape) != 3 || b["A"].Size() == 0 {
		return Setup{}, fmt.Errorf("it has %v for A, where shape (action, unknown) or (action, row, unknown) is needed", b["A"])
	}
	if b["noise_sd"].IsZero() {
		return Setup{}, errors.New("it has no noise_sd")
	}
	var s Setup
	var errs [5]error
	n := shape[2]
	s.A, errs[0] = spread[T](b, "A", 0, shape...)
	s.NoiseSD, errs[1] = spreadSD(b, "noise_sd", shape[:2]...)
	s.PriorMean, errs[2] = spread[T](b, "prior_mean", 0, n)
	switch {
	case b["prior_cov"].IsZero():
		s.PriorSD, errs[3] = spreadSD(b, "prior_sd", n)
	case !b["prior_sd"].IsZero():
		errs[3] = errors.New("it has both prior_sd and prior_cov; keep one")
	case b["prior_cov"].Size() != n*n:
		errs[3] = fmt.Errorf("prior_cov is %v, where shape [%d %d] is needed", b["prior_cov"], n, n)
	default:
		s.PriorCov, errs[4] = spread[T](b, "prior_cov", 0, n, n)
	}
	return s, errors.Join(errs[:]...)
}

// spread gives the named array the shape, by repeating a single value or one for each index of the first axis.
func spread[T float64 | complex128](b array.Bundle, name string, missing T, shape ...int) (array.Array, error) {
	a := b[name]
	if a.IsZero() {
		a = array.Scalar(missing)
	}
	values, err := array.Values[T](a)
	if err != nil {
		return a, fmt.Errorf("%s: %w", name, err)
	}
	size, _ := array.Count(shape)
	switch {
	case a.NonFinite() >= 0:
		return a, fmt.Errorf("element %d of %s is not finite", a.NonFinite(), name)
	case a.Size() == size && (size == 1 || a.Len() == shape[0]):
		return array.New(values, shape...), nil
	case a.Size() != 1 && (a.Size() != shape[0] || a.Len() != shape[0]):
		return a, fmt.Errorf("%s is %v, where one value or shape %v is needed", name, a, shape)
	}
	all := make([]T, size)
	for i := range all {
		all[i] = values[i/(size/len(values))]
	}
	return array.New(all, shape...), nil
}

func spreadSD(b array.Bundle, name string, shape ...int) (array.Array, error) {
	a, err := spread(b, name, 1.0, shape...)
	if sd, _ := array.Values[float64](a); err == nil && slices.Min(sd) <= 0 {
		err = fmt.Errorf("%s must be positive, not %v", name, slices.Min(sd))
	}
	return a, err
}
