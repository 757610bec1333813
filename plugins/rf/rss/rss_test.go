package rss_test

import (
	"math"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The distances in degrees are geodesics from GeographicLib. A change in them needs a new Version.
func TestDistance(t *testing.T) {
	metric := trial.Make(t, rss.Distance, nil, nil)
	for _, c := range []struct {
		coordinates geo.Coordinates
		a, b        []float64
		want        float64
	}{
		{geo.Metres, []float64{1, 2}, []float64{4, -2}, 5},
		{geo.Degrees, []float64{40.76, -111.84}, []float64{40.77, -111.85}, 1395.025},
		{geo.Degrees, []float64{0, 179.999}, []float64{0.001, -179.999}, 248.586},
		{geo.Degrees, []float64{69.6, 18.9}, []float64{70.2, 20.6}, 93455.891},
	} {
		got, err := metric.Score(t.Context(), plugin.ScoreRequest{
			Case: plugin.Case{Setup: c.coordinates.Bundle()}, Estimate: array.New(c.a), References: array.New(c.b, 1, 2),
		})
		if err != nil || math.Abs(got[0]-c.want) > 1e-5*c.want || rss.Distance.Info.Version != "1" {
			t.Errorf("from %v to %v: got %v, %v, want %v", c.a, c.b, got, err, c.want)
		}
	}
}

func TestReadings(t *testing.T) {
	told := plugin.Measurements{Actions: []int{2}, Values: array.Bundle{"rss": array.Ints(-70)}}
	if got, err := rss.Readings(told, 3); err != nil || got[0] != (rss.Reading{Sensor: 2, Level: -70}) {
		t.Errorf("without a mask: got %v, %v", got, err)
	}
	if _, err := rss.Readings(told, 2); !input.IsError(err) {
		t.Errorf("a sensor too many gave %v", err)
	}
}
