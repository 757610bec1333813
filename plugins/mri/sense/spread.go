package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/fourier"
	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/internal/parallel"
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

func (m *model) spread(solves int, seed uint64) *spread {
	s := &spread{canvas: m.canvas, errors: kernel.Dense(make([]float32, solves*m.Size()), solves)}
	unmeasured := encoding.Operator{Mask: m.scan.missing, Maps: m.back.apply(m.op.Maps)}
	coils, x := make([]encoding.Tiles, len(unmeasured.Maps)), m.Gather(m.Tiles(), m.x, 0)
	for coil := range coils {
		coils[coil] = m.Tiles()
		unmeasured.Forward(coils[coil], coil, x, m.work[0])
		z := kernel.Floats(coils[coil])
		kernel.Combine(z, 1, z, 1, kernel.Floats(m.scan.seen[coil]), 0)
	}
	s.length = m.norm(coils)
	deviations := make([]deviation, solves)
	parallel.For(solves, func(i int) {
		deviations[i] = m.deviate(s.errors.Row(i), unmeasured, coils, newNormals(seed, uint64(i)))
		kernel.Div(s.errors.Row(i), s.errors.Row(i), s.length)
	})
	energy := m.Plane()
	s.variance, s.lines = m.Plane(), make([]float64, m.Cols)
	for i, d := range deviations {
		kernel.MulAdd(s.variance, s.errors.Row(i), s.errors.Row(i))
		kernel.Combine(energy, 1, energy, 1, d.energy, 0)
		for action, v := range d.lines {
			s.lines[action] += v / float64(solves)
		}
	}
	kernel.Combine(energy, 1/float32(solves), energy, -1/float32(solves), s.variance, 0)
	kernel.Affine(s.variance, 1/float32(solves), s.variance, 0)
	m.blur(energy, 1)
	m.blur(s.variance, 1)
	s.addNoise(m.scan.noise.scaled(m.scan.missing.Share), coils, energy)
	return s
}

// deviate solves for a right-hand side whose covariance is the system's own matrix, which gives a draw from the
// Gaussian posterior. It sets dst to Re Σ conj(coils)·δ, where δ is the draw in the unmeasured points.
func (m *model) deviate(dst []float32, unmeasured encoding.Operator, coils []encoding.Tiles, random *normals) deviation {
	work, delta, along, energy := m.op.Workspace(), m.Tiles(), m.Tiles(), m.Tiles()
	for _, s := range m.op.Maps {
		random.fill(kernel.Floats(delta))
		m.op.Project(delta, work)
		kernel.ConjProductAdd(along, s, delta)
	}
	rhs, e := m.Scatter(m.Image(), along, 0), m.Image()
	m.prior.perturb(rhs, random)
	scale(kernel.Mul, rhs, m.inside)
	kernel.Affine(rhs, float32(tune("spread", 1)*math.Sqrt(m.noise/2)), rhs, 0)
	var solver solverType
	solver.Solve(m.system(int(tune("drawCG", 12)), work), e, rhs)
	x := m.Gather(m.Tiles(), e, 0)
	clear(along)
	for coil := range coils {
		unmeasured.Forward(delta, coil, x, work)
		kernel.ConjProductAdd(along, coils[coil], delta)
		kernel.ConjProductAdd(energy, delta, delta)
	}
	copy(dst, m.Scatter(e, along, 0).Re())
	return deviation{m.Scatter(e, energy, 0).Re(), m.lineEnergies(x, delta)}
}

// lineEnergies is the energy that x gives each line of the virtual coils, by action.
func (m *model) lineEnergies(x, spare encoding.Tiles) []float64 {
	plan, sums := fourier.For(m.Cols), make(encoding.Tiles, m.Cols)
	scratch, sum := plan.Scratch(), kernel.Floats(sums)
	for _, s := range m.op.Maps {
		kernel.Product(spare, s, x)
		for strip := range slices.Chunk(spare, m.Cols) {
			plan.Forward(strip, scratch)
			kernel.MulAdd(sum, kernel.Floats(strip), kernel.Floats(strip))
		}
	}
	energies := make([]float64, m.Cols)
	for action := range energies {
		for _, v := range kernel.Floats(sums[plan.Slot(m.scan.offset(1, action)):][:1]) {
			energies[action] += float64(v) / float64(m.Cols)
		}
	}
	return energies
}

// addNoise sets the terms that depend on the covariance Ψ of the unmeasured noise. With ν its variance in the
// direction of the coil vector, the rest has a sum of squares of mean tr Ψ − ν/2 and variance tr Ψ² − ν²/2.
func (s *spread) addNoise(noise matrix, coils []encoding.Tiles, across []float32) {
	s.along, s.across, s.jitter = s.inner(coils, noise.apply(coils)), across, s.Plane()
	kernel.Div(s.along, s.along, s.length)
	kernel.Div(s.along, s.along, s.length)
	kernel.Combine(s.across, 1, s.across, -0.5, s.along, float32(noise.trace())+tiny*tiny)
	kernel.Mul(s.jitter, s.along, s.along)
	kernel.Affine(s.jitter, -0.5/4, s.jitter, float32(noise.times(noise).trace()/4))
	kernel.Div(s.jitter, s.jitter, s.across)
	kernel.Combine(s.across, 1, s.across, -1, s.jitter, 0)
	kernel.Affine(s.along, 0.5, s.along, 0)
	for _, plane := range [][]float32{s.along, s.across, s.jitter} {
		kernel.Root(plane, plane)
	}
}

// estimate is the posterior mean, from E[r]² = E[r²] − Var r with the variance taken to first order.
func (s *spread) estimate() []float32 {
	total, variance := s.Plane(), s.Plane()
	for _, term := range []struct{ mean, sd, more []float32 }{{s.length, s.along, s.variance}, {s.across, s.jitter, s.Plane()}} {
		v, square := slices.Clone(term.more), s.Plane()
		kernel.MulAdd(v, term.sd, term.sd)
		kernel.Mul(square, term.mean, term.mean)
		kernel.MulAdd(variance, square, v)
		kernel.Combine(square, 1, square, 1, v, 0)
		kernel.Combine(total, 1, total, 1, square, 0)
	}
	kernel.Div(variance, variance, total)
	kernel.Combine(total, 1, total, -1, variance, 0)
	kernel.Root(total, total)
	return total
}

// draw sets dst to a sample, whose error is the given combination of the solves. Spare is two planes.
func (s *spread) draw(dst, weights []float32, spare encoding.Image, random *normals) {
	kernel.Mix(kernel.Dense(dst, 1), weights, s.errors.Data, kernel.Offsets(s.errors.Count, s.errors.Stride))
	random.fill(spare)
	kernel.MulAdd(dst, s.along, spare.Re())
	kernel.Combine(dst, 1, dst, 1, s.length, 0)
	kernel.Mul(dst, dst, dst)
	across := spare.Im()
	kernel.Mul(across, across, s.jitter)
	kernel.Combine(across, 1, across, 1, s.across, 0)
	kernel.MulAdd(dst, across, across)
	kernel.Root(dst, dst)
}

// blend gives the weights of the solves in each sample. Weights of unit length make every sample a draw from the
// posterior. The first samples take one solve each, and are independent.
func blend(samples, solves int, random *normals) [][]float32 {
	weights := slices.Collect(slices.Chunk(make([]float32, samples*solves), solves))
	for i, w := range weights {
		if i < solves {
			w[i] = 1
			continue
		}
		random.fill(w)
		kernel.Affine(w, float32(1/math.Sqrt(kernel.Dot(w, w))), w, 0)
	}
	return weights
}
