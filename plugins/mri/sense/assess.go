package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/kernel"
)

// A slice is a scan and the model of it.
type slice struct {
	*model
	scan *scan
}

func newSlice(d *lines, how method) *slice {
	s := newScan(d)
	c := newCanvas(s.Layout)
	return &slice{newModel(c, newVirtual(c, s, how), s.mask, how), s}
}

// An assessment is the posterior of one slice.
type assessment struct {
	spread   *spread
	estimate []float32 // a plane
	memory   memory
	features map[string]float64
}

// warmSteps is enough for a round that starts where the last one ended.
const warmSteps = 4

// assess is the whole method. None of its features depends on the file's scale.
func (s *sampler) assess(m *slice, previous *memory, random *normals) assessment {
	a := assessment{features: map[string]float64{"surprise": 0, "foresight": 0}}
	if previous == nil {
		m.start()
	} else {
		m.resume(previous)
		a.features["surprise"], a.features["foresight"] = m.surprise(previous)
		m.improve(warmSteps, 0)
	}
	a.memory = m.remember()
	draws := m.draws(min(s.Solves, s.Samples), random)
	if s.denoiser != nil {
		change := slices.Clone(m.x)
		m.refine(*s.denoiser, m.errorSD(draws))
		kernel.Combine(change, 1, change, -1, m.x, 0)
		a.features["change"] = math.Log(m.mean(squares(m.spare, change)) + tiny)
	}
	a.spread = m.spread(draws)
	a.estimate, a.memory.variance = a.spread.estimate(), a.spread.lines
	if m.describe(a.features, a.estimate); !s.Method.uses(features) {
		a.features = nil
	}
	return a
}

// describe adds the logs of what tells of the error, and of how far the volume's maximum may lie above this slice's.
func (m *slice) describe(features map[string]float64, estimate []float32) {
	kernel.Mul(m.spare, estimate, m.inside)
	peak := float64(slices.Max(m.spare))
	kernel.Mul(m.spare, m.spare, m.spare)
	level := m.brightness(m.spare)
	values := map[string]float64{
		"contrast": peak / level, "extent": m.mean(m.spare) / (level * level), "mean": m.mean(estimate) / level,
		"misfit": m.misfit / m.thermal, "noise": m.thermal,
	}
	for d, name := range []string{"detail_readout", "detail_phase"} {
		clear(m.spare)
		kernel.Couple(m.spare, estimate, m.links[d], m.steps[d])
		values[name] = kernel.Dot(m.spare, m.spare) / float64(m.Rows*m.Cols) / (level * level)
	}
	for name, v := range values {
		features[name] = math.Log(v + tiny)
	}
}
