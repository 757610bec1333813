package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// describe gives the features. None depends on the file's scale. Each takes a share of the false alarms
// that the check for unusual cases allows, so one that neither saves lines nor shows a fault does not belong here.
func (m *slice) describe(estimate []float32) map[string]float64 {
	kernel.Mul(m.spare, estimate, m.inside)
	kernel.Mul(m.spare, m.spare, m.spare)
	peak, tissue := float64(slices.Max(m.spare)), math.Pow(m.brightness(m.spare), 2)
	clear(m.spare)
	kernel.Couple(m.spare, estimate, m.links[acrossLines], m.steps[acrossLines])
	pixels := float64(m.Rows * m.Cols)
	decibels := func(power, reference float64) float64 { return 10 * math.Log10(power/(reference+tiny*tiny)+tiny) }
	shift := 0.0
	for _, p := range m.predictions {
		shift = max(shift, p.shift)
	}
	return map[string]float64{
		"noise over peak (dB)":       decibels(m.scan.noise.trace()*m.scan.completeNoise()/float64(m.scan.Coils), peak),
		"peak over tissue (dB)":      decibels(peak, tissue),
		"fine detail (dB)":           decibels(kernel.Dot(m.spare, m.spare)/pixels, tissue),
		"local phase (dB)":           decibels(kernel.Dot(m.x.Im(), m.x.Im()), pixels),
		"misfit over noise (dB)":     decibels(m.misfit, m.thermal),
		"error of unseen lines (dB)": decibels(m.validation.excess(), 1),
		"shift between lines":        shift,
		spikeFeature:                 decibels(m.spikiness(), 1),
		"weakest coil (dB)":          decibels(m.scan.weakestCoil(), 1),
	}
}

const spikeFeature = "sharpest spike (dB)"

// gatherFeatures takes the mean over the slices, except that a spike in one slice is a spike in the case.
func gatherFeatures(assessments []assessment) map[string]float64 {
	features := map[string]float64{}
	for _, a := range assessments {
		for name, v := range a.features {
			if name == spikeFeature {
				features[name] = max(features[name], v)
			} else {
				features[name] += v / float64(len(assessments))
			}
		}
	}
	return features
}

// gatherSurprise takes the mean over the slices that predicted each line.
func gatherSurprise(assessments []assessment) map[int]float64 {
	surprise, counts := map[int]float64{}, map[int]float64{}
	for _, a := range assessments {
		for _, p := range a.predictions {
			counts[p.action]++
			surprise[p.action] += (p.surprise - surprise[p.action]) / counts[p.action]
		}
	}
	return surprise
}
