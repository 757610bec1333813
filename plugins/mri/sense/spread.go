package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A spread is the posterior of the complete scan's root sum of squares, which at each pixel is
//
//	√((length + error + along·g₁)² + (across + jitter·g₂)²)
//
// Length is that of the vector of coil values, with measured points kept and the others predicted. Error and the
// noise g₁ of the unmeasured points change it directly. What they add at right angles has only its mean and variance.
type spread struct {
	*canvas
	length, along, across, jitter []float32
	errors                        kernel.Rows // a plane for each solve
	variance                      []float32   // of the errors
	lines                         []float64   // the variance of each line, by action
}

// A deviation is one draw of x minus its posterior mean, as it shows in the unmeasured points.
type deviation struct {
	energy []float32 // summed over coils
	lines  []float64
}

// unmeasured takes x to the points that the scan's own coils have yet to measure.
func (m *slice) unmeasured() encoding.Operator {
	return encoding.Operator{Mask: m.scan.missing, Maps: m.back.apply(m.op.Maps)}
}

// filled returns the coil images, with measured points kept and the others predicted from x.
func (s *scan) filled(unmeasured encoding.Operator, x encoding.Image, by workers) []encoding.Tiles {
	tiles, coils := s.Gather(s.Tiles(), x, 0), make([]encoding.Tiles, len(s.seen))
	by.each(len(coils), func(w *scratch, coil int) {
		z := s.Tiles()
		unmeasured.Forward(z, coil, tiles, w.work)
		kernel.Combine(kernel.Floats(z), 1, kernel.Floats(z), 1, kernel.Floats(s.seen[coil]), 0)
		coils[coil] = z
	})
	return coils
}

// spread multiplies the variance of the draws by the widening, except in the variances of the lines. It spoils the draws.
func (m *slice) spread(draws []encoding.Image, widening float64) *spread {
	solves := len(draws)
	s := &spread{canvas: m.canvas, errors: kernel.Dense(make([]float32, solves*m.Size()), solves)}
	unmeasured := m.unmeasured()
	coils := m.scan.filled(unmeasured, m.x, m.workers)
	s.length = m.norm(m.Plane(), coils)
	deviations := make([]deviation, solves)
	m.workers.each(solves, func(w *scratch, i int) {
		kernel.Affine(draws[i], float32(math.Sqrt(widening)), draws[i], 0)
		deviations[i] = m.deviate(s.errors.Row(i), draws[i], unmeasured, coils, w)
		kernel.Div(s.errors.Row(i), s.errors.Row(i), s.length)
	})
	energy := m.Plane()
	s.variance, s.lines = m.Plane(), make([]float64, m.Lines())
	for i, d := range deviations {
		kernel.MulAdd(s.variance, s.errors.Row(i), s.errors.Row(i))
		kernel.Combine(energy, 1, energy, 1, d.energy, 0)
		for action, v := range d.lines {
			s.lines[action] += v / (widening * float64(solves))
		}
	}
	kernel.Combine(energy, 1/float32(solves), energy, -1/float32(solves), s.variance, 0)
	kernel.Affine(s.variance, 1/float32(solves), s.variance, 0)
	m.blur(energy, 1)
	s.steady()
	s.addNoise(m.scan.noise.scaled(m.scan.missing.Share*m.thermal/m.assumed), m.unexplained(), coils, energy)
	return s
}

// steady blurs the variance, which a few draws give only roughly at each pixel, and scales the draws to match.
func (s *spread) steady() {
	ratio := s.Plane()
	kernel.Affine(ratio, 1, s.variance, tiny*tiny)
	s.blur(s.variance, 1)
	kernel.Div(ratio, s.variance, ratio)
	kernel.Root(ratio, ratio)
	for i := range s.errors.Count {
		kernel.Mul(s.errors.Row(i), s.errors.Row(i), ratio)
	}
}

// deviate sets dst to Re Σ conj(coils)·δ, where δ is what a draw e adds to the unmeasured points.
func (m *slice) deviate(dst []float32, e encoding.Image, unmeasured encoding.Operator, coils []encoding.Tiles, w *scratch) deviation {
	x, delta, along, energy := m.Gather(w.left, e, 0), w.right, kernel.Blocks(w.rhs), kernel.Blocks(w.spare)
	clear(along)
	clear(energy)
	for coil := range coils {
		unmeasured.Forward(delta, coil, x, w.work)
		kernel.ConjProductAdd(along, coils[coil], delta)
		kernel.ConjProductAdd(energy, delta, delta)
	}
	m.ScatterRe(dst, along)
	return deviation{m.ScatterRe(e.Re(), energy), m.lineEnergies(x, delta)}
}

// addNoise sets the terms that depend on the covariance Ψ = factor · noise of the unmeasured noise. With ν its variance in the
// direction of the coil vector, the rest has a sum of squares of mean tr Ψ − ν/2 and variance tr Ψ² − ν²/2.
func (s *spread) addNoise(noise matrix, factor []float32, coils []encoding.Tiles, across []float32) {
	s.along, s.across, s.jitter = s.inner(s.Plane(), coils, noise.apply(coils)), across, s.Plane()
	kernel.Div(s.along, s.along, s.length)
	kernel.Div(s.along, s.along, s.length)
	kernel.Affine(s.spare, -0.5, s.along, float32(noise.trace())+tiny*tiny)
	kernel.MulAdd(s.across, factor, s.spare)
	kernel.Mul(s.jitter, s.along, s.along)
	kernel.Affine(s.jitter, -0.5/4, s.jitter, float32(noise.times(noise).trace()/4))
	kernel.Mul(s.jitter, s.jitter, factor)
	kernel.Mul(s.jitter, s.jitter, factor)
	kernel.Mul(s.along, s.along, factor)
	// What is unexplained in one place only is signal, which lies along the coil vector far more than noise does.
	usual, coilCount := float32(s.mean(factor)), float32(len(coils))
	for i, f := range factor {
		s.along[i] *= min(max(f/usual, 1), max(coilCount/2, 1))
	}
	kernel.Div(s.jitter, s.jitter, s.across)
	kernel.Combine(s.across, 1, s.across, -1, s.jitter, 0)
	kernel.Affine(s.along, 0.5, s.along, 0)
	for _, plane := range [][]float32{s.along, s.across, s.jitter} {
		kernel.Root(plane, plane)
	}
}

// unexplained is the factor by which the residual near each pixel exceeds the noise, and at least 1. Flow, and signal
// that no smooth map explains, are as strong in the lines that were not measured.
func (m *model) unexplained() []float32 {
	factor := m.residualEnergy(m.Plane())
	m.blur(factor, 3)
	perValue := 1 / (float64(len(m.data))*m.op.Share*m.thermal + tiny*tiny)
	for i, energy := range factor {
		factor[i] = max(1, float32(perValue)*energy)
	}
	return factor
}
