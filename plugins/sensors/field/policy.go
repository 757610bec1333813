package field

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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
	d := &design{belief: c.given(request.Measured.Actions, readings)}
	d.weights = c.weigh(d.belief)
	for _, j := range request.Measured.Actions {
		d.weights[j] = 0
	}
	d.update()
	return policy.Greedy(request, d), nil
}

// A design is a [policy.Design]. With C = BBᵀ + D and weights g, reading sensor j removes Σᵢ gᵢCᵢⱼ²/Cⱼⱼ.
type design struct {
	*belief
	weights  []float64 // g; zero for a sensor that is read or planned
	weighted mat.Dense // B(BᵀGB), whose row j times that of B is Σᵢ gᵢ(BBᵀ)ᵢⱼ²
}

func (d *design) update() {
	scaled := mat.DenseCopyOf(d.root)
	for j, weight := range d.weights {
		floats.Scale(math.Sqrt(weight), scaled.RawRowView(j))
	}
	var gram mat.Dense
	gram.Mul(scaled.T(), scaled)
	d.weighted.Mul(d.root, &gram)
}

func (d *design) Gain(j int) float64 {
	variance := d.variance(j)
	shared := variance - d.model.own[j]
	removed := floats.Dot(d.weighted.RawRowView(j), d.root.RawRowView(j)) + d.weights[j]*(variance*variance-shared*shared)
	return max(removed, 0) / variance
}

func (d *design) Plan(j int) {
	d.condition(j, 0)
	d.weights[j] = 0
	d.update()
}
