package sense

import (
	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A slice is a scan, the model of it, and what is known of the model's error.
type slice struct {
	*model
	scan        *scan
	validation  validation
	predictions []prediction // of this round
	resumed     bool         // from the image of the round before
}

func newSlice(d *lines, how method) *slice {
	s := newScan(d)
	c := newCanvas(s.Layout)
	coils := newVirtual(c, s, how)
	if d.averaged() {
		s.weighAverages(coils)
	}
	return &slice{model: newModel(c, coils, s.mask, how), scan: s}
}

// reconstruct finds the maps and the image under the prior that needs no training. The memory may be nil.
func reconstruct(d *lines, previous *memory, how method) *slice {
	if previous != nil {
		// The remembered phase holds for that centre only, even if a new line has a stronger point.
		d.frequency, d.margin = previous.frequency, previous.margin
	}
	m := newSlice(d, how)
	if m.scan.complete() {
		// Nothing is left to predict, and a rough model serves for the features.
		const steps = 2
		m.begin()
		m.improve(steps, steps, firstSoftness)
		return m
	}
	maps, fitted := m.referenceMaps(), m
	switch {
	case maps != nil:
		m.startFrom(maps)
	case previous != nil:
		m.resume(previous)
	default:
		fitted = m.coarsen()
		fitted.start()
	}
	if margin := int(marginShare * float64(m.Cols)); margin > 0 && how.uses(margins) && fitted.foldsOver() {
		d.margin = margin
		return reconstruct(d, nil, how)
	}
	// A validation starts from the measured centre, which a scan with a separate reference lacks.
	validates := how.uses(validating) && previous == nil && maps == nil
	if held := d.heldOut(); validates && len(held) > 0 {
		fitted.validate(held)
	}
	if fitted != m {
		m.sharpen(fitted)
	}
	return m
}

// An assessment is what is kept of one slice, besides its estimate and samples.
type assessment struct {
	memory      memory
	lines       []float64 // the variance of each over that of the noise, by action
	predictions []prediction
	features    map[string]float64
	blank       bool // every sample is zero
}

// assess is the rest of the method. It returns the estimate as a plane.
func (s *sampler) assess(m *slice, random *normals) ([]float32, *spread, assessment) {
	spread := s.spread(m, random)
	a := assessment{memory: m.remember(spread.lines), lines: spread.lines, predictions: m.predictions, blank: m.scan.unit == 0}
	floats.Scale(1/m.thermal, a.lines) // so that the faint slices of a volume count for less
	m.scan.urgePeak(a.lines)
	estimate := spread.estimate()
	if s.Method.uses(features) {
		a.features = m.describe(estimate)
	}
	return estimate, spread, a
}

// spread draws the error of the model, and lets the denoiser improve its image.
func (s *sampler) spread(m *slice, random *normals) *spread {
	if m.scan.complete() {
		return m.spread([]encoding.Image{m.Image()}, 1)
	}
	draws := m.draws(s.solves(m.scan.Setup), random)
	local, usual := m.errorVariance(draws)
	if s.Method.uses(learning) {
		steps := s.denoiser.steps
		if m.resumed {
			steps = laterSteps
		}
		m.refine(s.denoiser, steps, local, usual)
	}
	return m.spread(draws, m.widening(usual))
}
