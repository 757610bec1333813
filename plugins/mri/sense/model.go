package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/krylov"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A model explains virtual coils as S·Φ·x plus noise: smooth maps S with a unit root sum of squares,
// a smooth phase Φ, and an image x that is nearly real.
type model struct {
	*canvas
	virtual
	method   method
	op       encoding.Operator // with maps S·Φ
	seen     encoding.Image    // Aᴴ·data
	basis    *basis
	smooth   []coefficients // of S before it is normalised
	fitted   []coefficients // the same before momentum was added
	gain     []float32      // what S was divided by
	phase, x encoding.Image
	prior    *prior
	misfit   float64 // the variance of the residual
	noise    float64 // the thermal variance, or more while the model does not fit
	floor    float64 // under the noise in the system of the draws

	workers        workers
	workspaces     []*encoding.Workspace // that share one application of the operator
	before, jacobi encoding.Image
}

// leastModelNoise keeps the prior at work on data that have no noise.
const leastModelNoise = 2e-6

// From this many pixels on, splitting one application of the operator gains more than waking a processor costs.
const parallelPixels = 128 * 128

func newModel(c *canvas, coils virtual, mask *encoding.Mask, how method) *model {
	m := &model{canvas: c, virtual: coils, method: how, floor: highestFloor, basis: newBasis(c.Layout), workers: newWorkers(mask)}
	// From one coil the phase cannot be found well enough for its constraint to help.
	m.prior = newPrior(c, how.uses(edges), how.uses(phase) && len(m.data) > 1)
	for range m.data {
		m.op.Maps, m.smooth = append(m.op.Maps, m.Tiles()), append(m.smooth, make(coefficients, coefficientCount(c.Layout)))
	}
	for i, w := range m.workers {
		if i == 0 || m.Size() >= parallelPixels {
			m.workspaces = append(m.workspaces, w.work)
		}
	}
	m.op.Mask, m.gain = mask, m.Plane()
	m.seen, m.phase, m.x, m.before, m.jacobi = m.Image(), m.Image(), m.Image(), m.Image(), m.Image()
	return m
}

// maxSteps limits a fit that does not settle.
const maxSteps = 24

// firstSoftness is the energy by which the prior is softened for a blurred image.
const firstSoftness = 0.003

// start reconstructs with nothing to go on.
func (m *model) start() {
	const steps = 6
	m.begin()
	m.improve(steps, maxSteps, firstSoftness)
}

// improve alternates between prior, image and maps: for the least number of steps, and then until both image and misfit
// have settled. The prior starts softer by the given energy, so that it does not erase what the first poor maps blur.
func (m *model) improve(least, most int, soft float64) {
	const iterations = 5
	// With very little noise, a change that is under 1 % of tissue no longer matters.
	const negligible = 1e-4
	noise, moved := m.noise, math.Inf(1)
	for step := 1; ; step, soft = step+1, soft/2 {
		m.reweigh(m.noise, soft)
		copy(m.before, m.x)
		m.workers[0].solver.Solve(m.system(iterations, m.workspaces...), m.x, m.seen)
		movedBefore := moved
		moved = m.distance(m.before, m.x) / max(m.noise, negligible)
		done := step >= least && settled(moved, movedBefore) && m.noise > 0.9*noise
		if done || step == most {
			return
		}
		noise = m.noise
		m.refit()
	}
}

// settled takes how far the last two steps moved the image, over the noise. Small steps that no longer shrink are
// the maps and the image trading places.
func settled(moved, before float64) bool {
	stalled := moved < 0.3 && moved > 0.95*before
	return moved < 0.1 || stalled
}

// system is AᴴA + Q, which is the posterior precision times half the variance of the noise.
func (m *model) system(iterations int, work ...*encoding.Workspace) krylov.System[float32] {
	return krylov.System[float32]{
		Iterations: iterations,
		Apply: func(dst, x []float32) {
			m.op.Normal(dst, x, work...)
			m.prior.add(dst, x)
		},
		Jacobi: m.jacobi,
	}
}

// reweigh adapts the prior to x.
func (m *model) reweigh(noise, soft float64) {
	m.prior.adapt(m.x, noise, soft)
	m.precondition()
}

// precondition follows a change of the prior. In the preconditioner AᴴA counts as the middle of its spectrum.
func (m *model) precondition() {
	m.prior.diagonal(m.jacobi)
	kernel.Affine(m.jacobi, 1, m.jacobi, 0.5)
	kernel.Div(m.jacobi.Re(), m.inside, m.jacobi.Re())
	kernel.Div(m.jacobi.Im(), m.inside, m.jacobi.Im())
}
