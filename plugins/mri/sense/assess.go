package sense

import "gonum.org/v1/gonum/floats"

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

// reconstruct finds the maps and the image under the prior that needs no training. The memory may be nil.
func reconstruct(d *lines, previous *memory, how method) *slice {
	if previous != nil {
		// The remembered phase holds for that centre only, even if a new line has a stronger point.
		d.frequency, d.margin = previous.frequency, previous.margin
	}
	m := newSlice(d, how)
	if previous != nil {
		m.resume(previous)
	} else {
		m.start()
	}
	if margin := int(marginShare * float64(m.Cols)); margin > 0 && how.uses(margins) && m.foldsOver() {
		d.margin = margin
		return reconstruct(d, nil, how)
	}
	return m
}

// An assessment is what is kept of one slice, besides its estimate and samples.
type assessment struct {
	memory   memory
	lines    []float64 // the variance of each over that of the noise, by action
	features map[string]float64
}

// assess is the rest of the method. It returns the estimate as a plane.
func (s *sampler) assess(m *slice, random *normals) ([]float32, *spread, assessment) {
	draws := m.draws(min(s.Solves, s.Samples), random)
	if s.denoiser != nil {
		m.refine(*s.denoiser, m.errorSD(draws))
	}
	spread := m.spread(draws)
	floats.Scale(1/m.thermal, spread.lines) // so that the faint slices of a volume count for less
	m.scan.urgePeak(spread.lines)
	estimate, a := spread.estimate(), assessment{memory: m.remember(), lines: spread.lines}
	if s.Method.uses(features) {
		a.features = m.describe(estimate)
	}
	return estimate, spread, a
}
