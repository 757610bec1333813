package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// begin takes the first maps and image from the centre of k-space.
//
// A phase that all coils share may go to the maps or to the image. Fitting very stiff maps a few times, and giving
// the image what they leave, finds the smoothest maps without favouring a coil that may have a null.
func (m *model) begin() {
	const stiff, turns, firstNoise = 0.1, 3, 0.002
	blurred := m.centre()
	size, image := m.norm(m.Plane(), blurred), m.Image()
	copy(image, size)
	fit := func() {
		m.Gather(m.right, image, 0)
		m.crew.each(len(blurred), func(d *desk, coil int) {
			kernel.ConjProduct(d.left, m.right, blurred[coil])
			m.basis.fit(m.smooth[coil], d.left, d.partial)
		})
	}
	weights := squares(m.Plane(), image)
	m.basis.weigh(weights, stiff, nil)
	for range turns {
		fit()
		clear(m.right)
		for coil, z := range blurred {
			m.basis.expand(m.left, m.smooth[coil], m.crew[0].partial)
			kernel.ConjProductAdd(m.right, m.left, z)
		}
		m.unit(m.Scatter(image, m.right, 0))
		scale(kernel.Mul, image, size)
	}
	m.noise = max(m.thermal, firstNoise)
	m.basis.weigh(weights, m.noise, nil)
	fit()
	m.adopt(image)
}

// centre is the coil images from the centre of k-space, less the columns where tissue may have folded over.
// They borrow the memory of the maps.
func (m *model) centre() []encoding.Tiles {
	taper, blurred := window(m.op.Mask), m.op.Maps
	m.crew.each(len(blurred), func(d *desk, coil int) {
		copy(blurred[coil], m.data[coil])
		trim(m.Layout, blurred[coil], m.Margin)
		taper.Project(blurred[coil], d.work)
		trim(m.Layout, blurred[coil], m.Margin+m.Margin/2)
	})
	return blurred
}

// window is a Gaussian whose sd is the half width of the fully measured centre.
func window(mask *encoding.Mask) *encoding.Mask {
	const widest, narrowest = 12, 2
	dense := func(k, reach int) bool {
		return !slices.ContainsFunc(kernel.Offsets(2*reach+1, 1), func(r int) bool { return !mask.Holds(r-reach, k) })
	}
	reach := 1
	for reach < widest && (dense(reach, reach) || dense(-reach, reach)) {
		reach++
	}
	sd := float64(max(reach, narrowest))
	// The limit keeps products clear of subnormal numbers, which are slow.
	taper := func(k int) float32 { return float32(math.Exp(-min(float64(k*k)/(2*sd*sd), 20))) }
	if mask.Whole() {
		return encoding.LineMask(mask.Layout, taper)
	}
	return encoding.PointMask(mask.Layout, func(r, k int) float32 { return taper(r) * taper(k) })
}
