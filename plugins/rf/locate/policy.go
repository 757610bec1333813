package locate

import (
	"context"

	"github.com/suffice-acq/suffice/plugins/policy"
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
		Info: plugin.Info{Name: name, Version: version, Kind: plugin.KindPolicy, Models: []string{rss.Model}, Training: training, Summary: summary},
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
	if rest := request.Case.Available(request.Measured.Actions); request.Case.Cost(rest) <= request.Budget {
		return rest, nil
	}
	cells, err := l.particles(request.Posterior)
	if err != nil {
		return nil, err
	}
	return policy.Greedy(request, newDesign(l, readings, cells, request)), nil
}

// particles returns the cells of some of the samples, or of draws from the prior if there are none yet.
func (l lookahead) particles(posterior plugin.Posterior) ([]int, error) {
	if posterior.Samples.IsZero() {
		start, err := l.recall(posterior.State)
		return start.particles, err
	}
	cells, err := l.cells(posterior.Samples)
	return evenly(cells, min(len(cells), particleCount)), err
}
