package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// draws returns draws of x minus its mean, from the Gaussian posterior under the prior as it is adapted to x.
// Each solves the system for a right-hand side whose covariance is the system's own matrix.
//
// With little noise that system converges slowly just where the error lies. So it is set up for a floor of noise,
// while the data are perturbed by the true noise. That is exact where either data or prior prevail.
func (m *model) draws(count int, random *normals) []encoding.Image {
	const floor, iterations = 5e-4, 14
	noise, draws, streams := max(m.noise, floor), make([]encoding.Image, count), random.split(count)
	m.reweigh(noise, 0)
	m.crew.each(count, func(d *desk, i int) {
		white, sum := d.left, d.right
		clear(sum)
		for _, s := range m.op.Maps {
			streams[i].fill(kernel.Floats(white))
			trim(m.Layout, white, m.Margin)
			m.op.Project(white, d.work)
			kernel.ConjProductAdd(sum, s, white)
		}
		kernel.Affine(d.rhs, float32(math.Sqrt(m.noise/noise)), m.Scatter(d.rhs, sum, 0), 0)
		draws[i] = m.Image()
		m.prior.perturb(d.rhs, d.spare, draws[i], streams[i])
		kernel.Affine(d.rhs, float32(math.Sqrt(noise/2)), d.rhs, 0)
		scale(kernel.Mul, d.rhs, m.inside)
		clear(draws[i])
		d.solver.Solve(m.system(iterations, d.work), draws[i], d.rhs)
	})
	return draws
}

// errorSD is the sd of the real part of the draws, where the tissue is.
func (m *model) errorSD(draws []encoding.Image) float64 {
	weights, sum := squares(m.Plane(), m.x), 0.0
	for _, e := range draws {
		kernel.Mul(m.spare, e.Re(), e.Re())
		sum += kernel.Dot(m.spare, weights)
	}
	return math.Sqrt(sum / (float64(len(draws))*kernel.Dot(weights, m.inside) + tiny))
}
