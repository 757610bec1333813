package plugintest

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Replay measures up to limit recorded cases completely, for use as [Subject.Examples]. The path is absolute.
func Replay(ctx context.Context, instrument plugin.Any, path string, limit int) ([]plugin.Example, error) {
	recordings, err := list(ctx, instrument, path)
	if err != nil {
		return nil, err
	}
	var examples []plugin.Example
	bytes := 0
	for _, r := range recordings[:min(limit, len(recordings))] {
		x := plugin.Example{Group: r.Group}
		if x.Case, err = instrument.Open(ctx, r.Source); err == nil {
			x.Measured, err = instrument.Measure(ctx, plugin.MeasureRequest{Source: r.Source, Actions: x.Case.Untaken(nil), Key: r.Digest})
		}
		if err == nil {
			x.Truth, err = instrument.Truth(ctx, r.Source)
		}
		if err != nil {
			return nil, err
		}
		for _, values := range x.Measured.Values {
			bytes += len(values.Bytes())
		}
		if examples = append(examples, x); bytes > maxExampleBytes {
			break
		}
	}
	return examples, nil
}

const maxExampleBytes = 256 << 20

// measured takes a share of an example's actions: the middle ones, where k-space has its centre, and then a spread of
// the rest. They are not in ascending order, just as a policy's are not.
func measured(x plugin.Example, share float64) plugin.Measurements {
	total := len(x.Measured.Actions)
	count := max(1, int(share*float64(total)))
	rows := make([]int, total)
	for i := range rows {
		rows[i] = i
	}
	offCentre := func(i int) float64 { return math.Abs(float64(i-total/2) + 0.25) }
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(offCentre(a), offCentre(b)) })
	scattered := func(i int) float64 { return math.Mod(float64(i)*math.Phi, 1) }
	slices.SortFunc(rows[total/5:], func(a, b int) int { return cmp.Compare(scattered(a), scattered(b)) })

	m := plugin.Measurements{Values: array.Bundle{}}
	for _, row := range rows[:count] {
		m.Actions = append(m.Actions, x.Measured.Actions[row])
	}
	for name, values := range x.Measured.Values {
		m.Values[name] = values.Rows(rows[:count])
	}
	return m
}

// nearby stands in for posterior samples: the truth, moved part of the way towards those of other examples,
// which keeps it plausible under any model.
func (s *suite) nearby(x plugin.Example) array.Array {
	const count = 8
	truth, _ := array.Values[complex128](x.Truth.Value)
	var moved []complex128
	var reals []float64
	for k := range count {
		towards, step := s.examples[k%len(s.examples)].Truth.Value, complex(0.02*float64(k+1), 0)
		goal, _ := array.Values[complex128](towards)
		if !slices.Equal(towards.Shape(), x.Truth.Value.Shape()) || slices.Equal(goal, truth) {
			goal = make([]complex128, len(truth))
		}
		for i, v := range truth {
			v += step * (goal[i] - v)
			moved, reals = append(moved, v), append(reals, real(v))
		}
	}
	shape := append([]int{count}, x.Truth.Value.Shape()...)
	if x.Truth.Value.DType().IsComplex() {
		return array.New(moved, shape...)
	}
	return array.New(reals, shape...)
}
