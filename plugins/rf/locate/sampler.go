package locate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Sampler draws positions from the posterior under a learned radio map.
var Sampler = plugin.Definition{
	Info: plugin.Info{
		Name: "radio-map", Version: "1", Kind: plugin.KindSampler, Models: []string{rss.Model}, Training: training,
		Summary: "positions under a radio map learned from the survey",
		Settings: []plugin.Setting{
			{Name: "samples", Type: plugin.Int, Default: 128, Min: new(8.0), Max: new(10000.0), Summary: "positions drawn in each round"},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		var s sampler
		err := config.Decode(&s)
		if err == nil {
			s.atlas, err = openAtlas(config.Learned)
		}
		return s, err
	},
}

type sampler struct {
	atlas
	Samples int `json:"samples"`
}

// searchPoints is how many draws the search for the estimate looks at.
const searchPoints = 256

func (s sampler) Sample(_ context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	readings, err := s.readings(request.Case, request.Measured)
	if err != nil {
		return plugin.Posterior{}, err
	}
	rng, posterior := rand.New(rand.NewPCG(request.Seed, 0)), s.radio.Posterior(readings)
	centre := smallestCircle(s.scatter(resample(posterior.Weights, nil, searchPoints), rng))
	cells := resample(posterior.Weights, s.outwards(posterior.Weights, centre), s.Samples)
	samples := make([]float64, 0, 2*s.Samples)
	for _, p := range s.scatter(cells, rng) {
		position := s.plane.Position(p)
		samples = append(samples, position[:]...)
	}
	estimate := s.plane.Position(centre)
	return plugin.Posterior{
		Samples: array.New(samples, s.Samples, 2), Estimate: array.New(estimate[:]), Features: s.features(readings, posterior, cells),
	}, nil
}

func (s sampler) scatter(cells []int, rng *rand.Rand) []rss.Point {
	points := make([]rss.Point, len(cells))
	for i, cell := range cells {
		points[i] = s.radio.Scatter(cell, rng)
	}
	return points
}

// outwards lists the possible cells by distance from a point. Resampling in that order makes the distances of the
// samples nearly exact quantiles, so that few are needed.
func (s sampler) outwards(weights []float64, from rss.Point) []int {
	// A key is a distance above a cell's number: positive floats sort as their bits do.
	keys := make([]uint64, 0, len(weights))
	for cell, w := range weights {
		if w > 1e-6 {
			keys = append(keys, uint64(math.Float32bits(float32(from.Distance(s.radio.Point(cell)))))<<32|uint64(cell))
		}
	}
	slices.Sort(keys)
	cells := make([]int, len(keys))
	for i, key := range keys {
		cells[i] = int(uint32(key))
	}
	return cells
}

func (s sampler) features(readings []rss.Reading, posterior radiomap.Posterior, cells []int) map[string]float64 {
	excess, misfit := s.radio.Forecaster(readings, cells).Errors()
	return map[string]float64{
		"the entropy of the position":           posterior.Entropy,
		"the survey's log density at the place": posterior.Support,
		"the levels' excess over the map in sd": excess,
		"the levels' misfit to the map in sd":   misfit,
	}
}

// resample picks n cells at evenly spaced quantiles of the weights, going through the cells in the given order,
// or through all of them.
func resample(weights []float64, order []int, n int) []int {
	if order == nil {
		for cell, w := range weights {
			if w > 0 {
				order = append(order, cell)
			}
		}
	}
	total := 0.0
	for _, cell := range order {
		total += weights[cell]
	}
	picked, at, passed := make([]int, n), 0, weights[order[0]]
	for i := range picked {
		for passed < total*(float64(i)+0.5)/float64(n) && at < len(order)-1 {
			at++
			passed += weights[order[at]]
		}
		picked[i] = order[at]
	}
	return picked
}
