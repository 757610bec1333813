// Package answer turns what a program tells an ask-and-tell run into measurements like those of its calibration.
package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

const (
	// unnamed is the name of values that were told as a bare list.
	unnamed = ""
	// missing is the array in which a model marks gaps, if it allows any.
	missing = "missing"
)

// ParseJSON reads an object of named lists, or one bare list for a model with one array.
// Lists may be nested, a complex number is a pair, and null is a reading that the sensor did not give.
func ParseJSON(text []byte) (array.Bundle, error) {
	var told any
	if err := json.Unmarshal(text, &told); err != nil {
		return nil, input.Errorf("the values are not JSON, such as [-71.5, null]: %w", err)
	}
	lists, named := told.(map[string]any)
	if !named {
		lists = map[string]any{unnamed: told}
	}
	values := array.Bundle{}
	for name, list := range lists {
		list, marks := takeUnavailable(list)
		if marks != nil {
			values[Unavailable] = array.New(marks)
		}
		flat, err := flatten(nil, list, name == missing || name == Unavailable)
		if err != nil {
			return nil, err
		}
		values[name] = array.New(flat)
	}
	return values, nil
}

// flatten takes true and false only for marks, since a reading is never either.
func flatten(flat []float64, value any, marks bool) (_ []float64, err error) {
	switch v := value.(type) {
	case nil:
		return append(flat, math.NaN()), nil
	case float64:
		return append(flat, v), nil
	case bool:
		if marks && v {
			return append(flat, 1), nil
		}
		if marks {
			return append(flat, 0), nil
		}
	case []any:
		for _, item := range v {
			if flat, err = flatten(flat, item, marks); err != nil {
				return nil, err
			}
		}
		return flat, nil
	}
	return nil, input.Errorf("%.40q is not a number", fmt.Sprint(value))
}

// Conform gives values the names, types and shapes of a layout, for so many actions.
// NaN stands for a gap, and so does each of the declared values.
func Conform(values, layout array.Bundle, actions int, gaps ...float64) (array.Bundle, error) {
	needed := slices.DeleteFunc(layout.Names(), func(name string) bool { return name == missing })
	if bare, ok := values[unnamed]; ok && len(needed) == 1 {
		values = array.Bundle{needed[0]: bare}
	}
	for name := range values {
		if _, known := layout[name]; !known {
			return nil, input.Unknown("array", name, layout.Names())
		}
	}
	elements := map[string][]complex128{}
	for name, like := range layout {
		size, _ := array.Count(append([]int{actions}, like.Shape()[1:]...))
		told, given := values[name]
		if !given && name == missing {
			elements[name] = make([]complex128, size)
			continue
		}
		var err error
		if elements[name], err = read(told, like, size); err != nil {
			return nil, fmt.Errorf("array %q: %w", name, err)
		}
	}
	for _, name := range needed {
		if err := markGaps(elements[name], elements[missing], gaps); err != nil {
			return nil, fmt.Errorf("array %q: %w", name, err)
		}
	}
	conformed := array.Bundle{}
	for name, like := range layout {
		var err error
		if conformed[name], err = build(elements[name], like, actions); err != nil {
			return nil, fmt.Errorf("array %q: %w", name, err)
		}
	}
	return conformed, nil
}

func read(told, like array.Array, size int) ([]complex128, error) {
	elements, err := array.Values[complex128](told)
	if err != nil {
		return nil, err
	}
	if like.DType().IsComplex() && !told.DType().IsComplex() && len(elements) == 2*size {
		pairs := make([]complex128, size)
		for i := range pairs {
			pairs[i] = complex(real(elements[2*i]), real(elements[2*i+1]))
		}
		return pairs, nil
	}
	if len(told.Shape()) > 1 && !slices.Equal(told.Shape()[1:], like.Shape()[1:]) {
		return nil, fmt.Errorf("it has shape %v, where each action needs shape %v", told.Shape(), like.Shape()[1:])
	}
	if len(elements) != size {
		return nil, fmt.Errorf("it has %d values, but needs %d: those of the question's actions, in their order", len(elements), size)
	}
	return slices.Clone(elements), nil
}

// markGaps moves NaN into the marks, and puts 0 wherever there is a mark, as a replay instrument does.
func markGaps(elements, marks []complex128, gaps []float64) error {
	for i, v := range elements {
		switch {
		case len(marks) == len(elements) && (cmplx.IsNaN(v) || marks[i] != 0 || slices.Contains(gaps, real(v))):
			elements[i], marks[i] = 0, 1
		case cmplx.IsNaN(v):
			return fmt.Errorf("value %d is missing, and this model allows no gaps", i+1)
		}
	}
	return nil
}

func build(elements []complex128, like array.Array, actions int) (array.Array, error) {
	built := array.New(elements)
	if !like.DType().IsComplex() {
		reals := make([]float64, len(elements))
		for i, v := range elements {
			if reals[i] = real(v); imag(v) != 0 {
				return built, errors.New("it is complex, and must be real")
			}
		}
		built = array.New(reals)
	}
	built, err := convert[like.DType()](built)
	if err != nil {
		return built, err
	}
	if at := built.NonFinite(); at >= 0 {
		return built, fmt.Errorf("value %d is not finite", at+1)
	}
	return built.Reshape(append([]int{actions}, like.Shape()[1:]...)...)
}

var convert = map[array.DType]func(array.Array) (array.Array, error){
	array.Uint8: as[uint8], array.Int64: as[int64], array.Float32: as[float32], array.Float64: as[float64],
	array.Complex64: as[complex64], array.Complex128: as[complex128], array.Text: as[string],
}

func as[T array.Element](a array.Array) (array.Array, error) {
	values, err := array.Values[T](a)
	return array.New(values), err
}
