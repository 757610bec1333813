package field

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Sampler draws every sensor's reading, given some.
var Sampler = plugin.Definition{
	Info: plugin.Info{
		Name: "field", Version: "1", Kind: plugin.KindSampler, Models: []string{network.Model}, Training: training, Rehearses: true, Light: true,
		Summary: "learns how the sensors vary together, and draws those that were not read",
		Settings: []plugin.Setting{
			{Name: "samples", Type: plugin.Int, Default: 128, Min: new(2.0), Max: new(4096.0), Summary: "draws in each round"},
			{Name: "drift", Type: plugin.Float, Default: 0.2, Min: new(0.0), Max: new(10.0), Summary: "how far a sensor's usual level may move after calibration, in its standard deviations"},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		var s sampler
		if err := config.Decode(&s); err != nil {
			return nil, err
		}
		var err error
		s.model, err = modelOf(config.Learned)
		return s, err
	},
}

type sampler struct {
	learner
	Samples int     `json:"samples"`
	Drift   float64 `json:"drift"`
}

// Sample implements [plugin.Sampler].
func (s sampler) Sample(_ context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	sensors := len(request.Case.Actions)
	if err := s.check(sensors); err != nil {
		return plugin.Posterior{}, err
	}
	readings, err := network.Readings(request.Case, request.Measured)
	if err != nil {
		return plugin.Posterior{}, err
	}
	state := array.Bundle{"read": array.Ints(request.Measured.Actions...)}
	m := s.allowing(s.Drift)
	if seed, err := array.Get[int64](request.State, plugin.Rehearsal); err == nil && len(seed) == 1 {
		state[plugin.Rehearsal] = request.State[plugin.Rehearsal]
		m.mean = s.drifted(s.Drift, rand.New(rand.NewPCG(uint64(seed[0]), 0)))
	}
	b := m.given(request.Measured.Actions, readings)
	surprise := map[int]float64{}
	for _, j := range request.Measured.Actions[min(request.State["read"].Size(), b.count):] {
		surprise[j] = b.surprise(j)
	}
	return plugin.Posterior{
		Surprise: surprise, State: state,
		Samples:  array.New(b.draw(s.Samples, rand.New(rand.NewPCG(request.Seed, 0))), s.Samples, sensors),
		Estimate: array.New(b.estimate()),
		Features: map[string]float64{"the level of the field": stat.Mean(b.mean, nil), "the roughness of the field": math.Log(b.scale())},
	}, nil
}
