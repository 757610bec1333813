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
	const momentum, stiffening = 0.75, 1.5
	image, before, sums := m.whole(m.before), m.fitted, make([]float64, len(m.data))
	// Most of a misfit is the maps' own fault, so it stiffens them less than it does the image.
	m.basis.weigh(squares(m.spare, image), stiffening*math.Sqrt(m.thermal*m.noise), m.smooth)
	x, whole := m.Gather(m.left, m.x, 0), m.Gather(m.right, image, 0)
	m.fitted = make([]coefficients, len(m.data))
	m.workers.each(len(m.data), func(w *scratch, coil int) {
		c, residual, filled := m.smooth[coil], m.residual(w, coil, x), kernel.Floats(w.right)
		sums[coil] = kernel.Dot(residual, residual)
		if !m.method.uses(refitting) {
			return
		}
		kernel.Product(w.right, m.op.Maps[coil], x)
		kernel.Combine(filled, 1, filled, 1, residual, 0)
		kernel.ConjProduct(w.right, whole, w.right)
		m.basis.fit(c, w.right, w.partial)
		m.fitted[coil] = slices.Clone(c)
		if before != nil {
			kernel.Combine(c, 1+momentum, c, -momentum, before[coil], 0)
		}
	})
	m.misfit = floats.Sum(sums) / (float64(len(m.data)*m.Rows*m.Cols)*m.op.Share + tiny)
	// Where the scan had no place free of signal, the noise was overestimated. An image can explain away at most one
	// value for each pixel, so if the coils measured more than that, the misfit limits the noise.
	if redundancy := float64(len(m.data)) * m.op.Share; redundancy > 1.5 {
		m.thermal = min(m.thermal, max(m.misfit/(1-1/redundancy), tiny))
	}
	m.noise = max(m.thermal, 0.8*m.misfit, leastModelNoise)
	if !m.method.uses(refitting) {
		scale(kernel.Div, image, m.gain)
	}
	m.adopt(image)
}

// residual sets w.left to a coil's data less the model of them.
func (m *model) residual(w *scratch, coil int, x encoding.Tiles) []float32 {
	values := kernel.Floats(w.left)
	m.op.Forward(w.left, coil, x, w.work)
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
	m.workers.each(len(m.smooth), func(w *scratch, coil int) { m.basis.expand(m.op.Maps[coil], m.smooth[coil], w.partial) })
	m.norm(m.gain, m.op.Maps)
	scale(kernel.Mul, image, m.gain)
	m.splitPhase(m.phase, m.x, image)
	copy(image, m.phase)
	scale(kernel.Div, image, m.gain)
	m.Gather(m.left, image, 0)
	m.workers.each(len(m.op.Maps), func(_ *scratch, coil int) { kernel.Product(m.op.Maps[coil], m.op.Maps[coil], m.left) })
	m.op.Adjoint(m.seen, m.data, m.workspaces...)
}

// splitPhase finds the smooth phase Φ of an image, and the x for which image = Φ·x.
func (c *canvas) splitPhase(phase, x, image encoding.Image) {
	const variance, faint = 4, 1e-3
	copy(phase, image)
	c.blur(phase.Re(), variance)
	c.blur(phase.Im(), variance)
	kernel.Affine(phase.Re(), 1, phase.Re(), faint)
	c.unit(phase)
	c.multiply(kernel.ConjProduct, x, phase, image)
}

// residualEnergy sets dst to the square of the data less the model, summed over coils.
func (m *model) residualEnergy(dst []float32) []float32 {
	x, sum, w := m.Gather(m.left, m.x, 0), m.right, m.workers[0]
	clear(sum)
	for coil := range m.data {
		m.residual(w, coil, x)
		kernel.ConjProductAdd(sum, w.left, w.left)
	}
	return m.ScatterRe(dst, sum, 0)
}
