package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/krylov"
	"github.com/suffice-acq/suffice/sdk/array"
)

// referenceMaps are those of the separate reference scan in the slice's virtual coils, or nil if it has none.
func (m *slice) referenceMaps() []coefficients {
	d := m.scan.lines
	kspace, err := array.Values[complex64](d.Reference)
	if err != nil || len(kspace) == 0 {
		return nil
	}
	setup := d.Setup
	setup.Noise = array.Array{} // the reference has a scale of its own
	reference := newLines(setup, d.actions, d.ReferenceLines, kspace, d.slice)
	if reference.unit == 0 {
		return nil
	}
	reference.margin = d.margin
	r := newSlice(reference, m.method)
	if r.Layout != m.Layout {
		return nil
	}
	r.start()
	maps := m.to.times(r.back).combine(r.smooth)
	all := slices.Concat(maps...)
	own := slices.Concat(r.smooth...)
	for _, c := range maps {
		kernel.Affine(c, float32(math.Sqrt(kernel.Dot(own, own)/(kernel.Dot(all, all)+tiny*tiny))), c, 0)
	}
	return maps
}

// startFrom reconstructs with given maps, which it then keeps: without a measured centre, the lines cannot correct them.
// The first image has no prior but a faint one on its size, since the image's own phase is not known yet.
func (m *model) startFrom(maps []coefficients) {
	const iterations, ridge, steps = 15, 0.003, 4
	m.smooth, m.method = maps, append(slices.Clone(m.method), refitting)
	m.adopt(m.Image())
	m.workers[0].solver.Solve(krylov.System[float32]{Iterations: iterations, Apply: func(dst, x []float32) {
		m.op.Normal(dst, x, m.workspaces...)
		kernel.Combine(dst, 1, dst, ridge, x, 0)
	}}, m.x, m.seen)
	m.refit()
	m.improve(steps, maxSteps, 0)
}
