package round

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// WithOutages rehearses sensors that are down, so that a calibration covers runs that meet them.
//
// Half of all cases stay as they are. In the others each action is down with one probability, which is drawn evenly from
// 0 to most. Half of those know it beforehand, and the rest find out when they ask. The draws follow from the name alone.
func WithOutages(c plugin.Case, measure MeasureFunc, most float64, name string) (plugin.Case, MeasureFunc) {
	rng := rand.New(rand.NewPCG(seedOf("outages", name), 0))
	if most == 0 || rng.IntN(2) == 0 {
		return c, measure
	}
	probability, available := most*rng.Float64(), c.Available(nil)
	down := slices.DeleteFunc(slices.Clone(available), func(int) bool { return rng.Float64() >= probability })
	if len(down) == len(available) {
		return c, measure
	}
	if rng.IntN(2) == 0 {
		return c.WithUnavailable(down), measure
	}
	return c, func(ctx context.Context, round int, actions []int) (plugin.Measurements, error) {
		var working, failing []int
		for _, action := range actions {
			if slices.Contains(down, action) {
				failing = append(failing, action)
			} else {
				working = append(working, action)
			}
		}
		measured, err := measure(ctx, round, working)
		measured.Unavailable = slices.Concat(measured.Unavailable, failing)
		return measured, err
	}
}
