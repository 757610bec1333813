package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// begin takes the first maps and image from the centre of k-space. The image gets the size of the coil images,
// and as much of their common phase as leaves the maps smoothest.
func (m *model) begin() {
	const firstNoise = 0.002
	blurred := m.centre()
	grid := newCoilGrid(m.Layout, blurred)
	grid.smooth()
	clear(m.right)
	for coil, z := range blurred {
		grid.fill(m.left, coil)
		kernel.ConjProductAdd(m.right, m.left, z)
	}
	image := m.Scatter(m.Image(), m.right, 0)
	m.unit(image)
	scale(kernel.Mul, image, m.norm(m.Plane(), blurred))
	m.noise = max(m.thermal, firstNoise)
	m.basis.weigh(squares(m.Plane(), image), m.noise, nil)
	m.Gather(m.right, image, 0)
	m.workers.each(len(blurred), func(w *scratch, coil int) {
		kernel.ConjProduct(w.left, m.right, blurred[coil])
		m.basis.fit(m.smooth[coil], w.left, w.partial)
	})
	m.adopt(image)
}

// centre is the coil images from the centre of k-space, less the columns where tissue may have folded over.
// They borrow the memory of the maps.
func (m *model) centre() []encoding.Tiles {
	taper, unweigh, blurred := window(m.op.Mask), m.op.Raised(-1), m.op.Maps
	m.workers.each(len(blurred), func(w *scratch, coil int) {
		copy(blurred[coil], m.data[coil])
		trim(m.Layout, blurred[coil], m.Margin)
		if unweigh.Graded {
			unweigh.Project(blurred[coil], w.work)
			trim(m.Layout, blurred[coil], m.Margin)
		}
		taper.Project(blurred[coil], w.work)
		trim(m.Layout, blurred[coil], m.Margin+m.Margin/2)
	})
	return blurred
}

// window is a Gaussian whose sd is the half width of the fully measured centre.
func window(mask *encoding.Mask) *encoding.Mask {
	sd := float64(centreWidth(mask, 1))
	if mask.Whole() {
		return gaussianWindow(mask.Layout, sd, mask)
	}
	return encoding.PointMask(mask.Layout, func(r, k int) float32 { return gaussian(r, sd) * gaussian(k, sd) })
}

// centreWidth takes the step between the frequencies along one phase axis.
func centreWidth(mask *encoding.Mask, step int) int {
	const widest, narrowest = 12, 2
	dense := func(k, reach int) bool {
		return !slices.ContainsFunc(kernel.Offsets(2*reach+1, 1), func(r int) bool { return !mask.Holds(r-reach, k*step) })
	}
	reach := 1
	for reach < widest && (dense(reach, reach) || dense(-reach, reach)) {
		reach++
	}
	return max(reach, narrowest)
}

// gaussianWindow has the given sd along the phase axis. Across slices it is as wide as the centre that was measured.
func gaussianWindow(l encoding.Layout, sd float64, measured *encoding.Mask) *encoding.Mask {
	sdAcross := float64(centreWidth(measured, l.Width()))
	return encoding.LineMask(l, func(k int) float32 {
		along, across := l.Phases().Split(k)
		return gaussian(along, sd) * gaussian(across, sdAcross)
	})
}

// gaussian has a floor that keeps products clear of subnormal numbers, which are slow.
func gaussian(k int, sd float64) float32 {
	return float32(math.Exp(-min(float64(k*k)/(2*sd*sd), 20)))
}
