package ordering

import (
	"cmp"
	"context"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/input"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/internal/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"gonum.org/v1/gonum/floats"
)

// Learned takes a fixed order: the sweep from which mri-sense reconstructs the training cases best.
// It suits a scanner whose order cannot change during a scan.
var Learned = fitting(define("learned", "a fixed order, fitted to the training cases",
	[]plugin.Setting{{Name: "lines", Type: plugin.Int, Min: new(1.0), Summary: "about how many lines most scans will need; by default 22 % of them"}},
	func(config plugin.Config) (any, error) {
		l := learned{shape: loadShape(config.Learned)}
		err := config.Decode(&l)
		return l, err
	}))

func fitting(d plugin.Definition) plugin.Definition {
	d.Info.Training = 0.1
	return d
}

// A shape is a sweep's first step, and its count over the number of lines at which it should be best.
type shape [2]float64

// usualShape measures the centre closely enough for small coils and a strong phase.
var usualShape = shape{1.2, 1.1}

// choices lists the values that Fit tries for each part of a shape.
var choices = [len(shape{})][]float64{{0.4, 0.8, 1.2, 1.6, 2, 2.4}, {1, 1.1, 1.3, 1.7, 2.5}}

func loadShape(learned array.Bundle) shape {
	if values, err := array.Get[float64](learned, "shape", len(shape{})); err == nil {
		return shape(values)
	}
	return usualShape
}

func (s shape) at(lines float64) fixed { return sweep{s[0], s[1] * lines}.order }

type learned struct {
	Lines float64 `json:"lines"`
	shape shape
}

func (l learned) lines(c plugin.Case) float64 {
	if l.Lines > 0 {
		return min(l.Lines, c.FullCost())
	}
	return math.Ceil(0.22 * c.FullCost())
}

func (l learned) Choose(ctx context.Context, request plugin.ChooseRequest) ([]int, error) {
	return l.shape.at(l.lines(request.Case)).Choose(ctx, request)
}

// Fit searches one part of the shape at a time.
func (l learned) Fit(ctx context.Context, examples iter.Seq2[plugin.Example, error]) (array.Bundle, error) {
	few, err := choose(examples)
	if err != nil {
		return nil, err
	}
	sampler, err := sense.Definition.New(ctx, plugin.Config{Settings: map[string]any{"samples": 1, "solves": 1}})
	if err != nil {
		return nil, err
	}
	best, losses := usualShape, map[shape]float64{}
	for _, part := range []int{1, 0} {
		for _, value := range append([]float64{best[part]}, choices[part]...) {
			s := best
			s[part] = value
			if _, tried := losses[s]; !tried {
				if losses[s], err = l.loss(ctx, sampler.(plugin.Sampler), s, few); err != nil {
					return nil, err
				}
			}
			if losses[s] < losses[best] {
				best = s
			}
		}
	}
	return array.Bundle{"shape": array.New(best[:])}, nil
}

// choose draws as many of the examples as a second or so reconstructs, and at least two.
func choose(examples iter.Seq2[plugin.Example, error]) (few []plugin.Example, err error) {
	const pixels, most = 150_000, 12
	random, seen := rand.New(rand.NewPCG(1, 1)), 0
	for example, err := range examples {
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
	if _, _, err := cartesian.Lines(example.Case, example.Measured); err != nil {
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
	if err != nil || len(truth) != len(estimate) {
		return 0, input.Errorf("a training case's truth is %v, but its estimate is %v", example.Truth.Value, posterior.Estimate)
	}
	return 2 * math.Log(floats.Distance(estimate, truth, 2)+math.SmallestNonzeroFloat32), nil
}
