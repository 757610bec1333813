package sense

import (
	"math"
	"runtime"
	"slices"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/internal/krylov"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A model explains virtual coils as S·Φ·x plus noise: smooth maps S with a unit root sum of squares,
// a smooth phase Φ, and an image x that is nearly real.
type model struct {
	*canvas
	virtual
	method   method
	op       encoding.Operator // with maps S·Φ
	work     []*encoding.Workspace
	basis    *basis
	smooth   []coefficients // of S before it is normalised
	fitted   []coefficients // the same before momentum was added
	gain     []float32      // what S was divided by
	phase, x encoding.Image
	prior    *prior
	misfit   float64 // the variance of the residual
	noise    float64 // the thermal variance, or more while the model does not fit

	solver        krylov.Solver[float32]
	rhs, diagonal encoding.Image
}

// leastModelNoise keeps the prior at work on data that have no noise.
const leastModelNoise = 1e-5

// From this many pixels on, splitting one application of the operator gains more than waking a processor costs.
const parallelPixels = 128 * 128

func newModel(c *canvas, coils virtual, mask *encoding.Mask, how method) *model {
	m := &model{canvas: c, virtual: coils, method: how, basis: newBasis(c.Layout), prior: newPrior(c, how)}
	for range m.data {
		m.op.Maps, m.smooth = append(m.op.Maps, m.Tiles()), append(m.smooth, make(coefficients, coefficientCount))
	}
	m.op.Mask, m.work = mask, []*encoding.Workspace{mask.Workspace()}
	for m.Size() >= parallelPixels && len(m.work) < min(runtime.GOMAXPROCS(0), 8) {
		m.work = append(m.work, mask.Workspace())
	}
	m.phase, m.x, m.rhs, m.diagonal = m.Image(), m.Image(), m.Image(), m.Image()
	return m
}

// start reconstructs with nothing to go on.
func (m *model) start() {
	const steps, soft = 12, 0.0012
	m.begin()
	m.improve(steps, soft)
}

// improve alternates between prior, image and maps: for the given number of steps, and then while the misfit changes.
// The prior starts softer by the given energy, so that it does not erase what the first poor maps blur.
func (m *model) improve(steps int, soft float64) {
	const iterations, maxSteps, tolerance = 5, 40, 0.02
	for step, settled := 1, false; ; step++ {
		m.reweigh(m.noise, soft)
		m.op.Adjoint(m.rhs, m.data)
		m.solver.Solve(m.system(iterations, m.work...), m.x, m.rhs)
		if step >= steps && settled || step == maxSteps {
			return
		}
		before := m.misfit
		m.refit()
		settled, soft = math.Abs(before-m.misfit) < tolerance*m.noise, soft/2
	}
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

// reweigh adapts the prior to x. In the preconditioner AᴴA counts as the middle of its spectrum.
func (m *model) reweigh(noise, soft float64) {
	m.prior.adapt(m.x, noise, soft)
	m.prior.diagonal(m.diagonal)
	kernel.Affine(m.diagonal, 1, m.diagonal, 0.5)
}

// refit improves the maps from every measured point. The unmeasured ones are filled in from the model,
// which makes this a step of expectation maximisation with one normal matrix for all coils.
func (m *model) refit() {
	const momentum = 0.7
	image, before, sum := m.whole(), m.fitted, 0.0
	x, whole := m.Gather(m.Tiles(), m.x, 0), m.Gather(m.Tiles(), image, 0)
	// Most of a misfit is the maps' own fault, so it stiffens them less than it does the image.
	m.basis.weigh(squares(m.spare, image), math.Sqrt(m.thermal*m.noise), m.smooth)
	m.fitted = nil
	for coil, c := range m.smooth {
		residual, z := m.residual(m.left, coil, x, m.op.Mask, m.data), kernel.Floats(m.right)
		if sum += kernel.Dot(residual, residual); !m.method.uses(refitting) {
			continue
		}
		kernel.Product(m.right, m.op.Maps[coil], x)
		kernel.Combine(z, 1, z, 1, residual, 0)
		kernel.ConjProduct(m.right, whole, m.right)
		m.basis.fit(c, m.right)
		if m.fitted = append(m.fitted, slices.Clone(c)); before != nil {
			kernel.Combine(c, 1+momentum, c, -momentum, before[coil], 0)
		}
	}
	m.misfit = sum / (float64(len(m.data)*m.Rows*m.Cols)*m.op.Share + tiny)
	m.noise = max(m.thermal, 0.8*m.misfit, leastModelNoise)
	if !m.method.uses(refitting) {
		scale(kernel.Div, image, m.gain)
	}
	m.adopt(image)
}

// residual sets dst to one of the coil images less the model of it, within a mask.
func (m *model) residual(dst encoding.Tiles, coil int, x encoding.Tiles, mask *encoding.Mask, coils []encoding.Tiles) []float32 {
	values := kernel.Floats(dst)
	kernel.Product(dst, m.op.Maps[coil], x)
	kernel.Combine(values, -1, values, 1, kernel.Floats(coils[coil]), 0)
	mask.Project(dst, m.work[0])
	return values
}

// whole is Φ·x.
func (m *model) whole() encoding.Image {
	image := m.Image()
	m.multiply(kernel.Product, image, m.phase, m.x)
	return image
}

// adopt takes over coil images given as the smooth maps times an image, which it spoils.
func (m *model) adopt(image encoding.Image) {
	const phaseBlur, faint = 3, 1e-3
	for coil, c := range m.smooth {
		m.basis.expand(m.op.Maps[coil], c)
	}
	m.gain = m.norm(m.op.Maps)
	scale(kernel.Mul, image, m.gain)
	copy(m.phase, image)
	m.blur(m.phase.Re(), phaseBlur)
	m.blur(m.phase.Im(), phaseBlur)
	kernel.Affine(m.phase.Re(), 1, m.phase.Re(), faint)
	m.unit(m.phase)
	m.multiply(kernel.ConjProduct, m.x, m.phase, image)
	copy(image, m.phase)
	scale(kernel.Div, image, m.gain)
	m.Gather(m.left, image, 0)
	for _, s := range m.op.Maps {
		kernel.Product(s, s, m.left)
	}
}
