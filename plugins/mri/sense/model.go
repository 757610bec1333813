package sense

import (
	"math"
	"runtime"
	"slices"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/internal/krylov"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A model explains the virtual coils of a scan as S·Φ·x plus noise: smooth maps S with a unit root sum of squares,
// a smooth phase Φ, and an image x that is nearly real. It is scaled so that tissue has a brightness near 1.
type model struct {
	*canvas
	scan     *scan
	to, back matrix            // between the scan's coils and the virtual ones
	data     []encoding.Tiles  // zero-filled
	op       encoding.Operator // with maps S·Φ
	work     []*encoding.Workspace
	basis    *basis
	smooth   []coefficients // of S before it is normalised
	gain     []float32      // what S was divided by
	phase, x encoding.Image
	prior    *prior
	thermal  float64 // the variance of the noise
	noise    float64 // the same, or more while the model does not fit
	misfit   float64 // the variance of the residual

	solver        krylov.Solver[float32]
	rhs, diagonal encoding.Image
	previous      []coefficients
}

// From this many pixels on, splitting one application of the operator gains more than waking a processor costs.
const parallelPixels = 128 * 128

func newModel(s *scan) *model {
	m := &model{canvas: newCanvas(s.Layout), scan: s, basis: newBasis(s.Layout)}
	m.to, m.back = compression(s.noise, s.signal)
	m.data = m.to.apply(s.seen)
	level := m.brightness(m.inner(m.data, m.data))
	for _, coil := range m.data {
		kernel.Affine(kernel.Floats(coil), float32(1/level), kernel.Floats(coil), 0)
		m.op.Maps, m.smooth = append(m.op.Maps, m.Tiles()), append(m.smooth, make(coefficients, coefficientCount))
	}
	m.to, m.back, m.thermal = m.to.scaled(1/level), m.back.scaled(level), 1/(level*level)
	m.op.Mask, m.work = s.mask, []*encoding.Workspace{s.mask.Workspace()}
	for !s.gaps && m.Size() >= parallelPixels && len(m.work) < min(runtime.GOMAXPROCS(0), m.Strips()/4) {
		m.work = append(m.work, s.mask.Workspace())
	}
	m.prior, m.phase, m.x, m.rhs, m.diagonal = newPrior(m.canvas), m.Image(), m.Image(), m.Image(), m.Image()
	return m
}

// begin takes the first maps and image from the centre of k-space.
func (m *model) begin() {
	window, blurred := m.scan.window(), make([]encoding.Tiles, len(m.data))
	work := window.Workspace()
	for coil := range blurred {
		blurred[coil] = slices.Clone(m.data[coil])
		window.Project(blurred[coil], work)
	}
	image := m.Image()
	copy(image, m.norm(blurred))
	m.noise = max(m.thermal, tune("noise0", 0.003))
	m.basis.weigh(squares(m.Plane(), image), m.noise)
	tiles := m.Gather(m.Tiles(), image, 0)
	for coil, z := range blurred {
		kernel.ConjProduct(z, tiles, z)
		m.basis.fit(m.smooth[coil], z)
	}
	m.adopt(image)
}

// window tapers k-space to nothing where it stops being measured throughout.
func (s *scan) window() *encoding.Mask {
	const widest, narrowest = 12, 2
	dense := func(k int) bool {
		line := slices.Index(s.measured, s.index(1, k))
		for r := -k; line >= 0 && s.gaps && r != k; r += max(-1, min(k, 1)) {
			if !s.present[line*s.Grid[0]+s.index(0, r)] {
				return false
			}
		}
		return line >= 0
	}
	reach := 1
	for reach < widest && (dense(reach) || dense(-reach)) {
		reach++
	}
	width := float64(max(reach, narrowest)) * tune("window", 1)
	taper := func(k int) float32 { return float32(math.Exp(-2 * float64(k*k) / (width * width))) }
	if s.gaps {
		return encoding.PointMask(s.Layout, func(r, k int) float32 { return taper(r*s.lines.Image[0]/s.Rows) * taper(k) })
	}
	return encoding.LineMask(s.Layout, taper)
}

// whole is Φ·x.
func (m *model) whole() encoding.Image {
	image := m.Image()
	m.multiply(kernel.Product, image, m.phase, m.x)
	return image
}

// adopt takes over coil images given as the smooth maps times an image, which it spoils.
func (m *model) adopt(image encoding.Image) {
	for coil, c := range m.smooth {
		m.basis.expand(m.op.Maps[coil], c)
	}
	m.gain = m.norm(m.op.Maps)
	scale(kernel.Mul, image, m.gain)
	copy(m.phase, image)
	m.blur(m.phase.Re(), tune("phaseBlur", 4))
	m.blur(m.phase.Im(), tune("phaseBlur", 4))
	kernel.Affine(m.phase.Re(), 1, m.phase.Re(), float32(tune("phaseFloor", 1e-3)))
	size := squares(m.Plane(), m.phase)
	kernel.Affine(size, 1, size, tiny)
	kernel.Root(size, size)
	scale(kernel.Div, m.phase, size)
	scale(kernel.Mul, m.phase, m.inside)
	m.multiply(kernel.ConjProduct, m.x, m.phase, image)
	copy(image, m.phase)
	scale(kernel.Div, image, m.gain)
	m.Gather(m.left, image, 0)
	for _, s := range m.op.Maps {
		kernel.Product(s, s, m.left)
	}
}

// refit improves the maps from every measured point. The unmeasured ones are filled in from the model,
// which makes this a step of expectation maximisation with one normal matrix for all coils.
func (m *model) refit(momentum float32) {
	image := m.whole()
	x, whole := m.Gather(m.Tiles(), m.x, 0), m.Gather(m.Tiles(), image, 0)
	residual, z, sum := m.left, m.right, 0.0
	m.basis.weigh(squares(m.Plane(), image), m.noise)
	before := m.previous
	m.previous = nil
	for coil, s := range m.op.Maps {
		r := kernel.Floats(residual)
		m.op.Forward(residual, coil, x, m.work[0])
		kernel.Combine(r, 1, kernel.Floats(m.data[coil]), -1, r, 0)
		sum += kernel.Dot(r, r)
		kernel.Product(z, s, x)
		kernel.Combine(kernel.Floats(z), 1, kernel.Floats(z), float32(tune("over", 1)), r, 0)
		kernel.ConjProduct(z, whole, z)
		c := m.smooth[coil]
		m.basis.fit(c, z)
		m.previous = append(m.previous, slices.Clone(c))
		if before != nil {
			kernel.Combine(c, 1+momentum, c, -momentum, before[coil], 0)
		}
	}
	m.misfit = sum / (float64(len(m.data)*m.Rows*m.Cols) * m.op.Share)
	m.noise = max(m.thermal, tune("misfit", 1)*m.misfit, tune("noiseMin", 1e-5))
	m.adopt(image)
}

// system is AᴴA + Q, which is the posterior precision times half the variance of the noise.
func (m *model) system(iterations int, work ...*encoding.Workspace) krylov.System[float32] {
	return krylov.System[float32]{
		Iterations: iterations,
		Apply: func(dst, x []float32) {
			m.op.Normal(dst, x, work...)
			m.prior.add(dst, x)
		},
		Precondition: func(dst, x []float32) { kernel.Div(dst, x, m.diagonal) },
	}
}

// reweigh adapts the prior to an image.
func (m *model) reweigh(x encoding.Image, noise float64) {
	m.prior.adapt(m.canvas, x, noise)
	m.prior.diagonal(m.diagonal)
	kernel.Affine(m.diagonal, 1, m.diagonal, float32(tune("jacobi", 0.5)))
}

// improve runs steps of the alternation between image, maps and prior.
func (m *model) improve(steps int, anneal float64) {
	for step := range steps {
		m.reweigh(m.x, max(m.noise, anneal*math.Pow(tune("cool", 0.5), float64(step))))
		m.op.Adjoint(m.rhs, m.data)
		m.solver.Solve(m.system(int(tune("cg", 6)), m.work...), m.x, m.rhs)
		if step < steps-1 {
			m.refit(float32(tune("momentum", 0.5)))
		}
	}
}
