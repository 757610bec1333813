package field

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The policies. Each asks the sensors that remove most of a weighted sum of the variances of z.
var (
	Variance = definePolicy("variance", "asks the sensors that remove most of the map's squared error, given what has been read", errorWeights)
	Peak     = definePolicy("peak", "asks the sensors that tell most of the greatest reading, given what has been read", peakWeights)
)

// errorWeights turn a variance of z into one of x. They grow where the field is high, and so lead there.
func errorWeights(b *belief) []float64 {
	weights := b.estimate()
	for j, x := range weights {
		slope := b.model.warp.slope(x) / b.model.warp.level
		weights[j] = slope * slope
	}
	return weights
}

// peakWeights count a sensor by its chance of exceeding the greatest that is read or expected.
func peakWeights(b *belief) []float64 {
	weights, highest := errorWeights(b), b.model.warp.forward(slices.Max(b.estimate()))
	for j := range weights {
		weights[j] *= b.forecast(j).Survival(highest)
	}
	return weights
}

type chooser struct {
	learner
	weigh func(*belief) []float64
}

func definePolicy(name, summary string, weigh func(*belief) []float64) plugin.Definition {
	return plugin.Definition{
		Info: plugin.Info{Name: name, Version: "1", Kind: plugin.KindPolicy, Models: []string{network.Model}, Summary: summary, Training: training},
		New: func(_ context.Context, config plugin.Config) (any, error) {
			m, err := modelOf(config.Learned)
			return chooser{learner{m}, weigh}, err
		},
	}
}

// Choose implements [plugin.Policy].
func (c chooser) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	if err := c.check(len(request.Case.Actions)); err != nil {
		return nil, err
	}
	readings, err := network.Readings(request.Case, request.Measured)
	if err != nil {
		return nil, err
	}
	b := c.given(request.Measured.Actions, readings)
	weights := c.weigh(b)
	for _, j := range request.Measured.Actions {
		weights[j] = 0
	}
	return policy.Greedy(request, newDesign(b, weights)), nil
}
