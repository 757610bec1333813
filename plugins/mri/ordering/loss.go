package ordering

import (
	"cmp"
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"gonum.org/v1/gonum/floats"
)

// drawFew draws as many of the examples as a second or so reconstructs, and at least two.
func drawFew(examples iter.Seq2[plugin.Example, error]) (few []plugin.Example, err error) {
	const pixels, most = 150_000, 12
	random, seen := rand.New(rand.NewPCG(1, 1)), 0
	for example, err := range examples {
		if err == nil {
			example, err = middleSlice(example)
		}
		if err != nil {
			return nil, err
		}
		if seen++; len(few) < min(max(2, pixels/max(1, example.Truth.Value.Size())), most) {
			few = append(few, example)
		} else if i := random.IntN(seen); i < len(few) {
			few[i] = example
		}
	}
	return few, nil
}

// middleSlice checks an example, merges its averages, and lets one slice stand for a volume of 2-D slices.
func middleSlice(example plugin.Example) (plugin.Example, error) {
	means, err := cartesian.Average(example.Case, example.Measured)
	if err != nil {
		return example, err
	}
	example.Case, example.Measured = means.Case, means.Measured
	setup, kspace, err := cartesian.Lines(example.Case, example.Measured)
	if err != nil {
		return example, err
	}
	if !slices.Equal(example.Truth.Value.Shape(), setup.Shape()) {
		return example, input.Errorf("a training case of shape %v has the truth %v", setup.Shape(), example.Truth.Value)
	}
	if !setup.Volume || setup.Is3D() {
		return example, nil
	}
	middle, size, one := setup.Slices/2, setup.Coils*setup.Grid[0], []complex64{}
	for line := range slices.Chunk(kspace, setup.Slices*size) {
		one = append(one, line[middle*size:][:size]...)
	}
	setup.Slices = 1
	example.Case.Setup, example.Truth.Value = setup.Bundle(), example.Truth.Value.Rows([]int{middle})
	example.Measured.Values = array.Bundle{"kspace": array.New(one, len(one)/size, 1, setup.Coils, setup.Grid[0])}
	return example, nil
}

// loss is the sum over the examples of the log of the squared error.
func (l learned) loss(ctx context.Context, sampler plugin.Sampler, s shape, examples []plugin.Example) (float64, error) {
	losses, failures := make([]float64, len(examples)), make([]error, len(examples))
	parallel.For(len(examples), func(i int) {
		lines := l.lines(examples[i].Case)
		losses[i], failures[i] = logError(ctx, sampler, s.at(lines), lines, examples[i])
	})
	return floats.Sum(losses), cmp.Or(failures...)
}

func logError(ctx context.Context, sampler plugin.Sampler, order fixed, budget float64, example plugin.Example) (float64, error) {
	actions, err := order.Choose(ctx, plugin.ChooseRequest{Case: example.Case, Budget: budget})
	if err != nil {
		return 0, err
	}
	var measured plugin.Measurements
	var rows []int
	for row, action := range example.Measured.Actions {
		if slices.Contains(actions, action) {
			measured.Actions, rows = append(measured.Actions, action), append(rows, row)
		}
	}
	measured.Values = array.Bundle{"kspace": example.Measured.Values["kspace"].Rows(rows)}
	posterior, err := sampler.Sample(ctx, plugin.SampleRequest{Case: example.Case, Measured: measured})
	if err != nil {
		return 0, err
	}
	estimate, _ := array.Values[float64](posterior.Estimate)
	truth, err := array.Values[float64](example.Truth.Value)
	if err != nil {
		return 0, err
	}
	return 2 * math.Log(floats.Distance(estimate, truth, 2)+math.SmallestNonzeroFloat32), nil
}
