package ordering

import (
	"cmp"
	"context"
	"iter"
	"math"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Learned takes a fixed order: the sweep from which mri-sense reconstructs the training cases best.
// It suits a scanner whose order cannot change during a scan.
var Learned = defineFitted("learned", "a fixed order, fitted to the training cases", func(l learned) any { return l })

// defineFitted defines a policy that starts with the learned sweep.
func defineFitted(name, summary string, policy func(learned) any) plugin.Definition {
	lines := plugin.Setting{Name: "lines", Type: plugin.Int, Min: new(1.0), Summary: "about how many lines most scans will need; by default 22 % of them"}
	d := define(name, summary, []plugin.Setting{lines}, func(config plugin.Config) (any, error) {
		var l learned
		if values, err := array.Get[float64](config.Learned, "shape", len(shape{})); err == nil {
			l.shape = shape(values)
		}
		err := config.Decode(&l)
		return policy(l), err
	})
	d.Info.Training = 0.1
	return d
}

// A shape is a sweep's first step, and its count over the number of lines at which it should be best.
// In 3-D it is a spray's power and reach.
type shape [2]float64

// usualShape measures the centre closely enough for small coils and a strong phase, and more closely still if there
// are too few coils to fill its gaps.
func usualShape(s cartesian.Setup) shape {
	switch {
	case s.Is3D():
		return shape{3, 1.5}
	case s.Coils < 3:
		return shape{0.8, 1.3}
	}
	return shape{1.2, 1}
}

// choices lists the values that Fit tries for each part of a shape.
func choices(s cartesian.Setup) [len(shape{})][]float64 {
	if s.Is3D() {
		return [...][]float64{{2.6, 2.8, 3.2, 3.5}, {1.3, 1.7}}
	}
	return [...][]float64{{0.4, 0.8, 1.2, 1.6, 2, 2.4}, {0.9, 1, 1.3, 1.7, 2.5}}
}

func (s shape) at(count float64) fixed {
	return func(lines []int, setup cartesian.Setup) []int {
		if setup.Is3D() {
			return spray{s[0], s[1]}.order(lines, setup)
		}
		reach := count
		if setup.Averages > 0 {
			reach = min(count, passLag*float64(len(lines)))
		}
		return sweep{s[0], s[1] * reach}.order(lines, setup)
	}
}

type learned struct {
	Lines float64 `json:"lines"`
	shape shape   // zero until it has been fitted
}

func (l learned) lines(c plugin.Case) float64 {
	if l.Lines > 0 {
		return min(l.Lines, float64(len(c.Actions)))
	}
	return math.Ceil(0.22 * float64(len(c.Actions)))
}

func (l learned) Choose(ctx context.Context, request plugin.ChooseRequest) ([]int, error) {
	return l.choose(ctx, request, l.lines(request.Case))
}

// choose follows the sweep that is best at so many lines.
func (l learned) choose(ctx context.Context, request plugin.ChooseRequest, lines float64) ([]int, error) {
	setup, err := cartesian.SetupOf(request.Case)
	if err != nil {
		return nil, err
	}
	return cmp.Or(l.shape, usualShape(setup)).at(lines).Choose(ctx, request)
}

// Fit searches one part of the shape at a time.
func (l learned) Fit(ctx context.Context, examples iter.Seq2[plugin.Example, error]) (array.Bundle, error) {
	few, err := drawFew(examples)
	if err != nil || len(few) == 0 {
		return array.Bundle{}, err
	}
	setup, err := cartesian.SetupOf(few[0].Case)
	if err != nil {
		return nil, err
	}
	sampler, err := sense.Definition.New(ctx, plugin.Config{Settings: map[string]any{"samples": 1, "solves": 1, "without": []string{"validation", "learning", "features"}}})
	if err != nil {
		return nil, err
	}
	best, losses := usualShape(setup), map[shape]float64{}
	for _, part := range []int{1, 0} {
		for _, value := range append([]float64{best[part]}, choices(setup)[part]...) {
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
