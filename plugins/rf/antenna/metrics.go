package antenna

import (
	"context"
	"math"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The metrics, as seen from the array. Bounds on both enclose a sector of a ring.
var (
	// Angle is the error of the bearing in degrees, the shorter way round.
	Angle = defineMetric("angle", "°", "degrees between the estimated and the true bearing", func(a, b [2]float64) float64 {
		return math.Abs(math.Remainder(math.Atan2(a[1], a[0])-math.Atan2(b[1], b[0]), 2*math.Pi)) * 180 / math.Pi
	})
	// Radius is the error of the range in metres.
	Radius = defineMetric("radius", "m", "metres between the estimated and the true range", func(a, b [2]float64) float64 {
		return math.Abs(math.Hypot(a[0], a[1]) - math.Hypot(b[0], b[1]))
	})
)

type metric func(estimate, reference [2]float64) float64

func defineMetric(name, unit, summary string, m metric) plugin.Definition {
	return plugin.Definition{
		Info: plugin.Info{Name: name, Version: "1", Kind: plugin.KindMetric, Models: []string{Model}, LowerIsBetter: true, Unit: unit, Summary: summary},
		New:  func(context.Context, plugin.Config) (any, error) { return m, nil },
	}
}

func (m metric) Score(_ context.Context, request plugin.ScoreRequest) ([]float64, error) {
	return rss.ScorePositions(request, m)
}
