package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"gonum.org/v1/gonum/floats"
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
	second                        []float32   // the sd of the noise that is added to that; nil unless the scan has averages
	errors                        kernel.Rows // a plane for each solve
	variance                      []float32   // of the errors
	lines                         []float64   // the variance of each line, by action
}

// spread multiplies the variance of the draws by the widening, except in the variances of the lines.
func (m *slice) spread(draws []encoding.Image, widening float64) *spread {
	solves := len(draws)
	s := &spread{canvas: m.canvas, errors: kernel.Dense(make([]float32, solves*m.Size()), solves), length: m.Plane(), along: m.Plane(), across: m.Plane()}
	noise, missing := m.scan.noise.scaled(m.scan.completeNoise()*m.thermal/m.assumed), m.scan.missing.Share
	parts := len(m.workspaces)
	parallel.For(parts, func(part int) {
		c, colour := m.newCompletion(m.workspaces[part]), noise.mixer()
		for first := range m.op.Bands(part, parts) {
			c.fill(m.x, first)
			c.inner(s.length, c.coils, c.coils)
			c.deviate(s.errors, s.across, draws)
			c.inner(s.along, c.coils, colour.apply(c.spare, c.coils))
		}
	})
	kernel.Affine(s.length, 1, s.length, tiny)
	kernel.Root(s.length, s.length)
	s.variance = m.Plane()
	for i := range solves {
		e := s.errors.Row(i)
		kernel.Affine(e, float32(math.Sqrt(widening)), e, 0)
		kernel.Div(e, e, s.length)
		kernel.MulAdd(s.variance, e, e)
	}
	kernel.Affine(s.variance, 1/float32(solves), s.variance, 0)
	kernel.Combine(s.across, float32(widening)/float32(solves), s.across, -1, s.variance, 0)
	m.blur(s.across, steadying)
	s.steady()
	if m.scan.averaged() {
		s.second = s.secondScanSD(noise, missing)
	}
	kernel.Affine(s.along, float32(missing), s.along, 0)
	s.addNoise(noise.scaled(missing), m.unexplained())
	s.lines = m.lineVariances(draws)
	return s
}

// lineVariances is the mean energy of the draws in each line, by action.
func (m *slice) lineVariances(draws []encoding.Image) []float64 {
	energies, variances := make([][]float64, len(draws)), make([]float64, m.Lines())
	m.workers.each(len(draws), func(w *scratch, i int) { energies[i] = m.lineEnergies(m.Gather(w.left, draws[i], 0), w.right) })
	for _, e := range energies {
		floats.AddScaled(variances, 1/float64(len(draws)), e)
	}
	return variances
}

// steadying is the variance of the blur over what the draws give at each pixel.
const steadying = 2

// steady blurs the variance, which a few draws give only roughly at each pixel, and scales the draws to match.
func (s *spread) steady() {
	ratio := s.Plane()
	kernel.Affine(ratio, 1, s.variance, tiny*tiny)
	s.blur(s.variance, steadying)
	kernel.Div(ratio, s.variance, ratio)
	kernel.Root(ratio, ratio)
	for i := range s.errors.Count {
		kernel.Mul(s.errors.Row(i), s.errors.Row(i), ratio)
	}
}

// addNoise sets the terms that depend on the covariance Ψ = factor · noise of the unmeasured noise. With ν its variance in the
// direction of the coil vector, the rest has a sum of squares of mean tr Ψ − ν/2 and variance tr Ψ² − ν²/2.
// So far along holds cᴴ·noise·c for the coil vector c, and across the energy that the error adds at right angles to it.
func (s *spread) addNoise(noise matrix, factor []float32) {
	s.jitter = s.Plane()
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
	usual, coilCount := float32(s.mean(factor)), float32(len(noise))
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
