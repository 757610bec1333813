package policy

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Random draws actions without replacement, each with a probability inversely proportional to its cost.
var Random = plugin.Definition{
	Info: plugin.Info{Name: "random", Version: "2", Kind: plugin.KindPolicy, Summary: "a random order, with cheap actions more likely"},
	New:  func(context.Context, plugin.Config) (any, error) { return random{}, nil },
}

type random struct{}

// Choose runs a race of exponential clocks with rates 1/cost: their order of arrival is such a draw.
func (random) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	rng := rand.New(rand.NewPCG(request.Seed, uint64(len(request.Measured.Actions))))
	arrival := make(map[int]float64, len(request.Case.Actions))
	for _, a := range request.Case.Actions {
		arrival[a.ID] = a.Cost * rng.ExpFloat64()
	}
	ids := request.Case.Untaken(request.Measured.Actions)
	slices.SortStableFunc(ids, func(a, b int) int { return cmp.Compare(arrival[a], arrival[b]) })
	return request.Case.Afford(ids, nil, request.Budget), nil
}
