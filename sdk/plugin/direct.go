package plugin

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Known names the array of a truth's Extra that is 1 where the truth is known. Errors count only there.
const Known = "known"

// Elements lays out what an instrument that is [Info.Direct] has measured like its truth, with NaN for the rest.
func (m Measurements) Elements(c Case) ([]float64, error) {
	elements := slices.Repeat([]float64{math.NaN()}, len(c.Actions))
	if len(m.Actions) == 0 {
		return elements, nil
	}
	names := m.Values.Names()
	if len(names) != 1 {
		return nil, input.Errorf("there must be one array of readings, not %q", names)
	}
	readings, err := array.Values[float64](m.Values[names[0]])
	if err != nil || len(readings) != len(m.Actions) {
		return nil, input.Errorf("there must be a real number for each of %d sensors, not %v", len(m.Actions), m.Values[names[0]])
	}
	for i, id := range m.Actions {
		if id < 0 || id >= len(elements) {
			return nil, input.Errorf("the sensors are numbered 0 to %d, so there is no sensor %d", len(elements)-1, id)
		}
		elements[id] = readings[i]
	}
	return elements, nil
}

// Truth is that of a case which an instrument that is [Info.Direct] has measured as far as it can be.
func (m Measurements) Truth(c Case) (Truth, error) {
	elements, err := m.Elements(c)
	if err != nil {
		return Truth{}, err
	}
	return TruthWithGaps(elements)
}

// TruthWithGaps makes a truth of elements that are NaN where they are not [Known].
// The gaps get the mean of the others, so that the truth's mean and maximum are those of what is known.
func TruthWithGaps(elements []float64) (Truth, error) {
	var sum, count float64
	values, known := slices.Clone(elements), make([]uint8, len(elements))
	for i, x := range elements {
		if !math.IsNaN(x) {
			known[i] = 1
			sum += x
			count++
		}
	}
	mean := sum / count
	if !finite(mean) {
		return Truth{}, input.Errorf("a truth needs at least one reading, and none that is infinite")
	}
	for i := range values {
		if known[i] == 0 {
			values[i] = mean
		}
	}
	return Truth{Value: array.New(values), Extra: array.Bundle{Known: array.New(known)}}, nil
}

// WithGaps is the truth for people to see, with NaN where it is not [Known].
func (t Truth) WithGaps() (array.Array, error) {
	if t.Extra[Known].IsZero() || t.Value.DType().IsComplex() {
		return t.Value, nil
	}
	known, err := array.Get[float64](t.Extra, Known, t.Value.Shape()...)
	if err != nil {
		return array.Array{}, err
	}
	values, err := array.Values[float64](t.Value)
	if err != nil {
		return array.Array{}, err
	}
	values = slices.Clone(values)
	for i := range values {
		if known[i] == 0 {
			values[i] = math.NaN()
		}
	}
	return array.New(values, t.Value.Shape()...), nil
}
