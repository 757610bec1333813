package network

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The task metrics of a field.
var (
	Mean = define("mean", "the error of the mean of all the sensors' readings", func(x []float64) float64 { return stat.Mean(x, nil) })
	Max  = define("max", "the error of the greatest of all the sensors' readings", floats.Max)
)

type statistic func(readings []float64) float64

func define(name, summary string, s statistic) plugin.Definition {
	return plugin.Definition{
		Info: plugin.Info{
			Name: name, Version: "1", Kind: plugin.KindMetric, Models: []string{Model}, Summary: summary,
			Task: true, LowerIsBetter: true, Unit: plugin.UnitOfEstimate,
		},
		New: func(context.Context, plugin.Config) (any, error) { return s, nil },
	}
}

func (s statistic) Value(_ context.Context, request plugin.ValueRequest) ([]float64, error) {
	all, err := array.Values[float64](request.Arrays)
	if err != nil || len(all) == 0 {
		return nil, input.Errorf("a field has a real number for each sensor, unlike %v", request.Arrays)
	}
	values := make([]float64, request.Arrays.Len())
	sensors := len(all) / len(values)
	for i := range values {
		values[i] = s(all[i*sensors:][:sensors])
	}
	return values, nil
}
