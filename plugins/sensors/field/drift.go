package field

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Sensors age, and are moved or replaced, so their usual levels shift. A calibration whose cases are as old as the
// training rows would not see that, and would promise too much. Drift is counted in a sensor's standard deviations.

func (m *model) sd(j int) float64 {
	shared := m.loadings.Row(j)
	return math.Sqrt(floats.Dot(shared, shared) + m.own[j])
}

// allowing is the model that expects drift, and so leans less on any one sensor.
func (m *model) allowing(drift float64) *model {
	wider := *m
	wider.own = slices.Clone(m.own)
	for j := range wider.own {
		shift := drift * m.sd(j)
		wider.own[j] += shift * shift
	}
	return &wider
}

// drifted draws means that are as far off as the learned ones will be.
func (m *model) drifted(drift float64, random *rand.Rand) []float64 {
	mean := slices.Clone(m.mean)
	for j := range mean {
		mean[j] += drift * m.sd(j) * random.NormFloat64()
	}
	return mean
}
