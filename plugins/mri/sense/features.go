package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// describe gives the features, in decibels. None depends on the file's scale. Each takes a share of the false alarms
// that the check for unusual cases allows, so one that neither saves lines nor shows a fault does not belong here.
func (m *slice) describe(estimate []float32) map[string]float64 {
	kernel.Mul(m.spare, estimate, m.inside)
	kernel.Mul(m.spare, m.spare, m.spare)
	peak, tissue := float64(slices.Max(m.spare)), math.Pow(m.brightness(m.spare), 2)
	clear(m.spare)
	kernel.Couple(m.spare, estimate, m.links[acrossLines], m.steps[acrossLines])
	pixels := float64(m.Rows * m.Cols)
	decibels := func(power, reference float64) float64 { return 10 * math.Log10(power/(reference+tiny*tiny)+tiny) }
	return map[string]float64{
		"noise over peak (dB)":   decibels(m.scan.noise.trace()/float64(m.scan.Coils), peak),
		"peak over tissue (dB)":  decibels(peak, tissue),
		"fine detail (dB)":       decibels(kernel.Dot(m.spare, m.spare)/pixels, tissue),
		"local phase (dB)":       decibels(kernel.Dot(m.x.Im(), m.x.Im()), pixels),
		"misfit over noise (dB)": decibels(m.misfit, m.thermal),
	}
}
