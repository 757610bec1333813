package rss

import (
	"context"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Distance is the metric of how far an estimate lies from the transmitter.
var Distance = plugin.Definition{
	Info: plugin.Info{
		Name: "distance", Version: "1", Kind: plugin.KindMetric, Models: []string{Model}, LowerIsBetter: true, Unit: "m",
		Summary: "metres between the estimated and the true position",
	},
	New: func(context.Context, plugin.Config) (any, error) { return distance{}, nil },
}

type distance struct{}

func (distance) Score(_ context.Context, request plugin.ScoreRequest) ([]float64, error) {
	coordinates, err := geo.ParseSetup(request.Case.Setup)
	if err != nil {
		return nil, err
	}
	return ScorePositions(request, coordinates.Distance)
}

// ScorePositions scores a request whose estimate and references are positions.
func ScorePositions(request plugin.ScoreRequest, score func(estimate, reference [2]float64) float64) ([]float64, error) {
	estimate, err := Positions(request.Estimate)
	if err != nil {
		return nil, err
	}
	references, err := Positions(request.References)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(references))
	for i, reference := range references {
		scores[i] = score(estimate[0], reference)
	}
	return scores, nil
}
