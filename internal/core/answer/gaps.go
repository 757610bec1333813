package answer

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// GapsAsDown serves an instrument that is [plugin.Info.Direct], to which a sensor with no reading is down.
// No reading is NaN, or one of the declared values. Values that are not one number for each action stay as they are.
func GapsAsDown(m plugin.Measurements, gaps []float64) plugin.Measurements {
	names := m.Values.Names()
	if len(names) != 1 {
		return m
	}
	told, err := array.Values[float64](m.Values[names[0]])
	if err != nil || len(told) != len(m.Actions) {
		return m
	}
	var readings []float64
	split := plugin.Measurements{Unavailable: slices.Clone(m.Unavailable)}
	for i, x := range told {
		isMark := func(gap float64) bool { return x == gap || x == float64(float32(gap)) }
		if math.IsNaN(x) || slices.ContainsFunc(gaps, isMark) {
			split.Unavailable = append(split.Unavailable, m.Actions[i])
		} else {
			split.Actions, readings = append(split.Actions, m.Actions[i]), append(readings, x)
		}
	}
	split.Values = array.Bundle{names[0]: array.New(readings)}
	return split
}
