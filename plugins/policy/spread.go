package policy

import (
	"context"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Spread keeps the measured actions evenly spread along the case's list, as the angles of a CT scan should be.
// Each action that it takes is the one furthest from all that have been taken.
var Spread = plugin.Definition{
	Info: plugin.Info{
		Name: "spread", Version: "1", Kind: plugin.KindPolicy, Summary: "actions spread evenly along the instrument's list",
		Settings: []plugin.Setting{
			{Name: "circular", Type: plugin.Bool, Default: true, Summary: "the last action is next to the first, as with angles"},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		return spread{circular: config.Settings["circular"] != false}, nil
	},
}

type spread struct{ circular bool }

func (s spread) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	actions := request.Case.Actions
	gaps := gaps{place: make(map[int]int, len(actions)), nearest: slices.Repeat([]float64{math.MaxFloat32}, len(actions)), circular: s.circular}
	for i, a := range actions {
		gaps.place[a.ID] = i
	}
	for _, id := range request.Measured.Actions {
		gaps.Plan(id)
	}
	return Greedy(request, gaps), nil
}

// gaps is a [Design] in which an action gains its distance along the list from the nearest one taken.
type gaps struct {
	place    map[int]int
	nearest  []float64
	circular bool
}

func (g gaps) Gain(id int) float64 { return g.nearest[g.place[id]] }

func (g gaps) Plan(id int) {
	place := g.place[id]
	for i := range g.nearest {
		distance := math.Abs(float64(i - place))
		if g.circular {
			distance = min(distance, float64(len(g.nearest))-distance)
		}
		g.nearest[i] = min(g.nearest[i], distance)
	}
}
