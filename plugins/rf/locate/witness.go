package locate

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// witness picks, of the open receivers that are nearly sure to hear, the one that should be loudest beside its usual
// level. It contradicts the posterior by silence, or by a level far from the forecast. There may be none.
func (s sampler) witness(open []int, forecaster radiomap.Forecaster, particles []int) *plugin.Witness {
	const sure, spreads = 0.9, 3
	few, best, most := evenly(particles, 16), -1, math.Inf(-1)
	for _, sensor := range open {
		if prominence, heard := s.radio.Prominence(sensor, few); heard >= sure && prominence > most {
			best, most = sensor, prominence
		}
	}
	if best < 0 {
		return nil
	}
	var mean, square float64
	for _, f := range forecaster.Forecast(best) {
		mean += float64(f.Level) / float64(len(particles))
		square += (float64(f.Level)*float64(f.Level) + float64(f.Spread*f.Spread)) / float64(len(particles))
	}
	return &plugin.Witness{
		Action:    best,
		Expected:  array.Bundle{"rss": array.Scalar(mean), "missing": array.Scalar(0.0)},
		Tolerance: map[string]float64{"rss": spreads * math.Sqrt(max(square-mean*mean, 0)), "missing": 0},
	}
}
