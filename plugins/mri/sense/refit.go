package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"gonum.org/v1/gonum/floats"
)

// refit improves the maps from every measured point. The unmeasured ones are filled in from the model,
// which makes this a step of expectation maximisation with one normal matrix for all coils.
func (m *model) refit() {
	const momentum = 0.7
	image, before, sums := m.whole(m.before), m.fitted, make([]float64, len(m.data))
	// Most of a misfit is the maps' own fault, so it stiffens them less than it does the image.
	m.basis.weigh(squares(m.spare, image), math.Sqrt(m.thermal*m.noise), m.smooth)
	x, whole := m.Gather(m.left, m.x, 0), m.Gather(m.right, image, 0)
	m.fitted = make([]coefficients, len(m.data))
	m.crew.each(len(m.data), func(d *desk, coil int) {
		c, residual, filled := m.smooth[coil], m.residual(d, coil, x), kernel.Floats(d.right)
		if sums[coil] = kernel.Dot(residual, residual); !m.method.uses(refitting) {
			return
		}
		kernel.Product(d.right, m.op.Maps[coil], x)
		kernel.Combine(filled, 1, filled, 1, residual, 0)
		kernel.ConjProduct(d.right, whole, d.right)
		m.basis.fit(c, d.right, d.partial)
		if m.fitted[coil] = slices.Clone(c); before != nil {
			kernel.Combine(c, 1+momentum, c, -momentum, before[coil], 0)
		}
	})
	m.misfit = floats.Sum(sums) / (float64(len(m.data)*m.Rows*m.Cols)*m.op.Share + tiny)
	m.noise = max(m.thermal, 0.8*m.misfit, leastModelNoise)
	if !m.method.uses(refitting) {
		scale(kernel.Div, image, m.gain)
	}
	m.adopt(image)
}

// residual sets d.left to a coil's data less the model of them.
func (m *model) residual(d *desk, coil int, x encoding.Tiles) []float32 {
	values := kernel.Floats(d.left)
	m.op.Forward(d.left, coil, x, d.work)
	kernel.Combine(values, -1, values, 1, kernel.Floats(m.data[coil]), 0)
	return values
}

// whole sets dst = Φ·x.
func (m *model) whole(dst encoding.Image) encoding.Image {
	m.multiply(kernel.Product, dst, m.phase, m.x)
	return dst
}

// adopt takes over coil images given as the smooth maps times an image, which it spoils.
func (m *model) adopt(image encoding.Image) {
	const phaseBlur, faint = 3, 1e-3
	m.crew.each(len(m.smooth), func(d *desk, coil int) { m.basis.expand(m.op.Maps[coil], m.smooth[coil], d.partial) })
	m.norm(m.gain, m.op.Maps)
	scale(kernel.Mul, image, m.gain)
	copy(m.phase, image)
	m.crew.each(2, func(d *desk, part int) { m.blurWith(d.spare.Re(), m.phase[part*m.Size():][:m.Size()], phaseBlur) })
	kernel.Affine(m.phase.Re(), 1, m.phase.Re(), faint)
	m.unit(m.phase)
	m.multiply(kernel.ConjProduct, m.x, m.phase, image)
	copy(image, m.phase)
	scale(kernel.Div, image, m.gain)
	m.Gather(m.left, image, 0)
	m.crew.each(len(m.op.Maps), func(_ *desk, coil int) { kernel.Product(m.op.Maps[coil], m.op.Maps[coil], m.left) })
	m.op.Adjoint(m.seen, m.data, m.workspaces...)
}
