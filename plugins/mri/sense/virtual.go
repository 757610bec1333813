package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// virtual is a few combinations of a scan's coils that hold its signal. Their noise is independent and equal,
// and they are scaled so that tissue has a brightness near 1.
type virtual struct {
	to, back matrix           // between the scan's coils and these
	data     []encoding.Tiles // zero-filled
	thermal  float64          // the variance of their noise
}

// maxVirtualCoils is where compression stops even if weaker combinations still rise above the noise.
const maxVirtualCoils = 12

func newVirtual(c *canvas, s *scan, how method) virtual {
	whiten, colour := whitener(s.noise, s.signal.trace(), how)
	energies, vectors := whiten.times(s.signal).times(whiten.adjoint()).eigen()
	keep := 1
	for keep < min(len(energies), maxVirtualCoils) && energies[keep] > 2 {
		keep++
	}
	to, back := vectors[:keep].times(whiten), colour.times(vectors[:keep].adjoint())
	data := to.apply(s.seen)
	level := c.brightness(c.inner(c.spare, data, data))
	for _, coil := range data {
		kernel.Affine(kernel.Floats(coil), float32(1/level), kernel.Floats(coil), 0)
	}
	return virtual{to.scaled(1 / level), back.scaled(level), data, 1 / (level * level)}
}

// whitener returns the matrix that makes noise of the given covariance independent and of unit variance, and its inverse.
func whitener(noise matrix, signal float64, how method) (whiten, colour matrix) {
	variances, vectors := noise.eigen()
	for i, variance := range variances {
		if !how.uses(whitening) {
			variance = noise.trace() / float64(len(noise))
		}
		// A dead or duplicated coil has no noise of its own, and a simulation may have none at all.
		sd := math.Sqrt(max(variance, 1e-3*variances[0], 1e-9*signal, tiny))
		whiten, colour = append(whiten, vectors[i:i+1].scaled(1/sd)...), append(colour, vectors[i:i+1].scaled(sd)...)
	}
	return whiten, colour.adjoint()
}
