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
// while the data are perturbed by the true noise. The floor adds error of its own, so it should be well under the
// error. The draws are made again if the floor of the last draws proves far from that.
func (m *model) draws(count int, random *normals) []encoding.Image {
	const floorOverError, worthwhile = 0.2, 4
	used := max(m.noise, m.floor)
	draws := m.drawsAt(used, count, random)
	_, variance := m.errorVariance(draws)
	wanted := max(m.noise, min(floorOverError*variance, highestFloor))
	if max(wanted/used, used/wanted) < worthwhile {
		return draws
	}
	m.floor = wanted
	return m.drawsAt(wanted, count, random)
}

// highestFloor is the variance of noise at which the draws converge well. A model starts with it.
const highestFloor = 5e-4

func (m *model) drawsAt(noise float64, count int, random *normals) []encoding.Image {
	const iterations = 12
	draws, streams := make([]encoding.Image, count), random.split(count)
	m.reweigh(noise, 0)
	root := m.op.Raised(0.5)
	m.workers.each(count, func(w *scratch, i int) {
		white, sum := w.left, w.right
		clear(sum)
		for _, s := range m.op.Maps {
			streams[i].fill(kernel.Floats(white))
			trim(m.Layout, white, m.Margin)
			root.Project(white, w.work)
			kernel.ConjProductAdd(sum, s, white)
		}
		kernel.Affine(w.rhs, float32(math.Sqrt(m.noise/noise)), m.Scatter(w.rhs, sum, 0), 0)
		draws[i] = m.Image()
		m.prior.perturb(w.rhs, w.spare, draws[i], streams[i])
		kernel.Affine(w.rhs, float32(math.Sqrt(noise/2)), w.rhs, 0)
		scale(kernel.Mul, w.rhs, m.inside)
		clear(draws[i])
		w.solver.Solve(m.system(iterations, w.work), draws[i], w.rhs)
	})
	return draws
}

// errorVariance is that of the real part of the draws: near each pixel, and in all tissue.
func (m *model) errorVariance(draws []encoding.Image) (local []float32, usual float64) {
	weights, local := squares(m.Plane(), m.x), m.Plane()
	for _, e := range draws {
		kernel.MulAdd(local, e.Re(), e.Re())
	}
	kernel.Affine(local, 1/float32(len(draws)), local, 0)
	usual = kernel.Dot(local, weights) / (kernel.Dot(weights, m.inside) + tiny)
	m.blur(local, 3)
	return local, usual
}
