package locate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The policies look one reading ahead, from the samples of the last round.
var (
	// Information takes the sensor whose reading shares most information with the position, per unit of cost.
	Information = definePolicy("information", "the sensor expected to tell most about the position, per unit of cost", information)
	// Variance takes the sensor expected to remove most of the position's variance, per unit of cost: A-optimal design.
	Variance = definePolicy("variance", "the sensor expected to remove most of the position's variance, per unit of cost", variance)
)

func definePolicy(name, summary string, gain gainFunc) plugin.Definition {
	return plugin.Definition{
		Info: plugin.Info{Name: name, Version: "1", Kind: plugin.KindPolicy, Models: []string{rss.Model}, Training: training, Summary: summary},
		New: func(_ context.Context, config plugin.Config) (any, error) {
			a, err := openAtlas(config.Learned)
			return lookahead{a, gain}, err
		},
	}
}

type lookahead struct {
	atlas
	gain gainFunc
}

// priorParticles is how many positions stand for the prior, before the first round.
const priorParticles = 256

func (l lookahead) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	readings, err := l.readings(request.Case, request.Measured)
	if err != nil {
		return nil, err
	}
	for _, a := range request.Case.Actions {
		if a.ID < 0 || a.ID >= l.radio.Sensors() {
			return nil, input.Errorf("the case has an action %d, but under %s the sensors count from 0", a.ID, rss.Model)
		}
	}
	cells, err := l.particles(request.Posterior, readings)
	if err != nil {
		return nil, err
	}
	d := &design{gain: l.gain, outcomes: map[int][]outcome{}, futures: [][]float64{nil}}
	slices.Sort(cells)
	for i, cell := range cells {
		if i == 0 || cell != cells[i-1] {
			d.points, d.futures[0] = append(d.points, l.radio.Point(cell)), append(d.futures[0], 0)
		}
		d.futures[0][len(d.points)-1] += 1 / float64(len(cells))
	}
	d.forecaster = l.radio.Forecaster(readings, slices.Compact(cells))
	return policy.Greedy(request, d), nil
}

// particles returns the cells of the samples, or of draws from the map if there are none yet.
func (l lookahead) particles(posterior plugin.Posterior, readings []rss.Reading) ([]int, error) {
	if posterior.Samples.IsZero() {
		return resample(l.radio.Posterior(readings).Weights, nil, priorParticles), nil
	}
	positions, err := rss.Positions(posterior.Samples)
	cells := make([]int, len(positions))
	for i, position := range positions {
		cells[i] = l.radio.Cell(l.plane.Point(position))
	}
	return cells, err
}

// A design weighs sensors over particles. Where a round takes several, it imagines a few futures, in each of which
// one particle is the truth and the planned sensors have reported.
type design struct {
	gain       gainFunc
	forecaster radiomap.Forecaster
	points     []rss.Point
	outcomes   map[int][]outcome // by sensor, then by particle
	futures    [][]float64       // the particles' weights in each
	truths     []int             // the true particle of each future; nil until something is planned
}

const futureCount = 6

func (d *design) Gain(sensor int) (mean float64) {
	if d.outcomes[sensor] == nil {
		d.outcomes[sensor] = outcomes(d.forecaster.Forecast(sensor))
	}
	for _, weights := range d.futures {
		mean += d.gain(d.points, weights, d.outcomes[sensor]) / float64(len(d.futures))
	}
	return math.Max(mean, 0)
}

// Plan weighs each particle by how likely it is to report what the true one does.
func (d *design) Plan(sensor int) {
	if d.truths == nil {
		d.truths = resample(d.futures[0], nil, futureCount)
		for range futureCount - 1 {
			d.futures = append(d.futures, slices.Clone(d.futures[0]))
		}
	}
	reports := d.outcomes[sensor]
	for f, weights := range d.futures {
		for i := range weights {
			weights[i] *= floats.Dot(reports[i][:], reports[d.truths[f]][:])
		}
		floats.Scale(1/floats.Sum(weights), weights)
	}
}
