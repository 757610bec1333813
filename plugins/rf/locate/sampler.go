package locate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// version is that of the sampler and the policies, which share their map.
const version = "2"

// Sampler draws positions from the posterior under a learned radio map.
var Sampler = plugin.Definition{
	Info: plugin.Info{
		Name: "radio-map", Version: version, Kind: plugin.KindSampler, Models: []string{rss.Model}, Training: training, Light: true,
		Summary: "positions under a radio map learned from the survey",
		Settings: []plugin.Setting{
			{Name: "samples", Type: plugin.Int, Default: 128, Min: new(8.0), Max: new(10000.0), Summary: "positions drawn in each round"},
			{Name: "witness", Type: plugin.Bool, Default: true, Summary: "before a claim, ask one more receiver that should be loud"},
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
	Samples int  `json:"samples"`
	Witness bool `json:"witness"`
}

const (
	searchPoints  = 128 // the draws that the search for the estimate looks at
	particleCount = 64  // the draws that forecasts rest on
)

func (s sampler) Sample(_ context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	readings, err := s.readings(request.Case, request.Measured)
	if err != nil {
		return plugin.Posterior{}, err
	}
	before, err := s.recall(request.State)
	if err != nil {
		return plugin.Posterior{}, err
	}
	rng, posterior := rand.New(rand.NewPCG(request.Seed, 0)), s.radio.Posterior(before.prior, readings)
	drawn := resample(posterior.Weights, 4*max(s.Samples, searchPoints))
	centre := smallestCircle(s.scatter(evenly(drawn, searchPoints), rng))
	s.sortOutwards(drawn, centre)
	estimate, particles := s.plane.Position(centre), evenly(drawn, particleCount)
	forecaster := s.radio.Forecaster(readings, particles)
	reply := plugin.Posterior{
		Samples: s.positions(s.scatter(evenly(drawn, s.Samples), rng)), Estimate: array.New(estimate[:]),
		Features: features(posterior, forecaster), Surprise: s.surprise(before, readings), State: s.remember(before, particles, len(readings)),
	}
	reply.State[plugin.Residuals] = residuals(forecaster, readings)
	// In a series the first round already tests the fix before it.
	if s.Witness && !before.tracking {
		reply.Witness = s.witness(request.Case.Available(request.Measured.Actions), forecaster, particles)
	}
	return reply, nil
}

func (s sampler) scatter(cells []int, rng *rand.Rand) []geo.Point {
	points := make([]geo.Point, len(cells))
	for i, cell := range cells {
		points[i] = s.radio.Scatter(cell, rng)
	}
	return points
}

// sortOutwards orders cells by their distance from a point. Draws that are evenly spaced in that order have distances
// that are nearly exact quantiles, so that few are needed.
func (s sampler) sortOutwards(cells []int, from geo.Point) {
	// A key is a distance above a cell's number: positive floats sort as their bits do.
	keys := make([]uint64, len(cells))
	for i, cell := range cells {
		keys[i] = uint64(math.Float32bits(float32(from.Distance(s.radio.Point(cell)))))<<32 | uint64(cell)
	}
	slices.Sort(keys)
	for i, key := range keys {
		cells[i] = int(uint32(key))
	}
}

func features(posterior radiomap.Posterior, forecaster radiomap.Forecaster) map[string]float64 {
	excess, misfit := forecaster.Errors()
	return map[string]float64{
		"the entropy of the position":                posterior.Entropy,
		"the place's remoteness from the survey":     posterior.Remoteness,
		"the levels' excess over the map in sd":      excess,
		"the levels' misfit to the map in sd":        misfit,
		"the shortfall of receivers that hear in sd": forecaster.Shortfall(),
	}
}

// surprise judges each new reading by the posterior of the round before.
func (s sampler) surprise(before memory, readings []rss.Reading) map[int]float64 {
	earlier := min(before.readings, len(readings))
	forecaster, surprise := s.radio.Forecaster(readings[:earlier], before.particles), map[int]float64{}
	for _, r := range readings[earlier:] {
		surprise[r.Sensor] = forecaster.Surprise(r)
	}
	return surprise
}

// residuals judges every reading by the latest posterior.
func residuals(forecaster radiomap.Forecaster, readings []rss.Reading) array.Array {
	bySensor, values := forecaster.Residuals(), make([]float64, len(readings))
	for i, r := range readings {
		values[i] = bySensor[r.Sensor]
	}
	return array.New(values)
}

// resample picks n cells at evenly spaced quantiles of their weights, which add up to 1.
func resample[F float32 | float64](weights []F, n int) []int {
	picked, passed, last := make([]int, 0, n), 0.0, 0
	for cell, w := range weights {
		if w == 0 {
			continue
		}
		passed, last = passed+float64(w)*float64(n), cell
		for len(picked) < n && float64(len(picked))+0.5 < passed {
			picked = append(picked, cell)
		}
	}
	for len(picked) < n { // by round-off
		picked = append(picked, last)
	}
	return picked
}

// evenly picks n items from the middles of equal parts.
func evenly[T any](items []T, n int) []T {
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[(2*i+1)*len(items)/(2*n)]
	}
	return picked
}
