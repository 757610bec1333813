// Package policy holds the policies that work with any model, and the greedy search that model-based policies share.
package policy

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Plugins are the policies for any model.
var Plugins = []plugin.Definition{Order, Random, Spread}

// Order takes the listed actions first, and then the others in the case's order.
// It passes over an action that the round cannot afford, and comes back to it in the next.
var Order = plugin.Definition{
	Info: plugin.Info{
		Name: "order", Version: "1", Kind: plugin.KindPolicy, Summary: "a fixed order",
		Settings: []plugin.Setting{
			{Name: "actions", Type: plugin.Ints, Summary: "the IDs to take first; the rest follow in the instrument's order"},
			{Name: "names", Type: plugin.Strings, Summary: "the same, by the actions' names"},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		var o order
		if err := config.Decode(&o); err != nil {
			return nil, err
		}
		if len(o.Actions) > 0 && len(o.Names) > 0 {
			return nil, input.Errorf("the policy order takes actions or names, not both")
		}
		return o, nil
	},
}

type order struct {
	Actions []int    `json:"actions"`
	Names   []string `json:"names"`
}

func (o order) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	first, err := o.listed(request.Case)
	if err != nil {
		return nil, err
	}
	return request.Case.Afford(slices.Concat(first, request.Case.Untaken(nil)), request.Measured.Actions, request.Budget), nil
}

// listed returns the IDs that the settings ask for, all of which the case must have.
func (o order) listed(c plugin.Case) ([]int, error) {
	known, names := make(map[int]bool, len(c.Actions)), []string{}
	byName := map[string]int{}
	for _, a := range c.Actions {
		known[a.ID] = true
		if a.Name != "" {
			names, byName[a.Name] = append(names, a.Name), a.ID
		}
	}
	for _, id := range o.Actions {
		if !known[id] {
			return nil, input.Errorf("the order lists action %d, which is not among the %d actions of this case (%s)", id, len(c.Actions), c.Geometry)
		}
	}
	ids := slices.Clone(o.Actions)
	for _, name := range o.Names {
		id, ok := byName[name]
		if !ok {
			return nil, input.Unknown("action", name, names)
		}
		ids = append(ids, id)
	}
	return ids, nil
}
