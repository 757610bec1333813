package radiomap

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// An outcome is what a sensor read in a trial, beside what was predicted.
type outcome struct {
	trial int
	read  float32
	prediction
}

func (o outcome) miss() float64 { return float64(o.read) - o.level }

// fitErrors learns how far readings fall from their predictions, from the outcomes of each sensor. A sensor's curves
// are drawn to those of all sensors, which decide where it has few outcomes.
func (f *fitting) fitErrors(outcomes [][]outcome) {
	eachHeard := func(use func(s *sensor, o outcome)) {
		for j := range outcomes {
			for _, o := range outcomes[j] {
				if isHeard(o.read) {
					use(&f.sensors[j], o)
				}
			}
		}
	}
	const least = 0.01 // for levels that never vary
	var byLoudness, byRemoteness smoother
	eachHeard(func(s *sensor, o outcome) { byLoudness.add(s.loudness(o.level), least+o.miss()*o.miss()) })
	pooled := byLoudness.onwards(byLoudness.mean(1), 10)
	eachHeard(func(s *sensor, o outcome) {
		byRemoteness.add(o.remoteness, (least+o.miss()*o.miss())/pooled.at(s.loudness(o.level)))
	})
	f.Remoteness = byRemoteness.onwards(1, 100)
	for k := 1; k < knots; k++ {
		f.Remoteness[k] = max(f.Remoteness[k], f.Remoteness[k-1])
	}

	var faithful curve
	for k := range faithful {
		faithful[k] = float64(k) / (knots - 1)
	}
	for j := range f.sensors {
		s := &f.sensors[j]
		var variance, reliance smoother
		for _, o := range outcomes[j] {
			if isHeard(o.read) {
				variance.add(s.loudness(o.level), (least+o.miss()*o.miss())/f.Remoteness.at(o.remoteness))
				reliance.add(o.heard, 1)
			} else {
				reliance.add(o.heard, 0)
			}
		}
		s.Variance, s.Reliance = variance.towards(pooled, 10), reliance.towards(faithful, 5)
		f.errors = append(f.errors, f.standardise(s, outcomes[j])...)
	}
}

// standardise returns a sensor's errors by trial, scaled so that their dot product with another's is the correlation,
// shrunk where the trials are few.
func (f *fitting) standardise(s *sensor, outcomes []outcome) []float32 {
	const shrinkage = 30
	errors := make([]float32, len(f.trials))
	for _, o := range outcomes {
		if isHeard(o.read) {
			errors[o.trial] = clip(float32(o.miss() / s.spread(o.prediction, &f.shared)))
		}
	}
	const mostCorrelation = 0.92
	kernel.Affine(errors, float32(math.Sqrt(mostCorrelation/(kernel.Dot(errors, errors)+shrinkage))), errors, 0)
	return errors
}

// correlate returns the correlation of a sensor's error with each sensor's.
func (m *Map) correlate(sensor int) []float32 {
	correlations, own := make([]float32, len(m.sensors)), row(m.errors, sensor, len(m.sensors))
	for other := range correlations {
		correlations[other] = float32(kernel.Dot(own, row(m.errors, other, len(m.sensors))))
	}
	correlations[sensor] = 1
	return correlations
}

// clip keeps one wild reading from passing its error on to the other sensors.
func clip(e float32) float32 {
	const limit = 3
	switch {
	case e > limit:
		return limit
	case e < -limit:
		return -limit
	}
	return e
}
