package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"gonum.org/v1/gonum/floats"
)

// virtual is a few combinations of a scan's coils that hold its signal. Their noise is independent and equal,
// and they are scaled so that tissue has a brightness near 1.
type virtual struct {
	to, back matrix           // between the scan's coils and these
	data     []encoding.Tiles // zero-filled
	thermal  float64          // the variance of their noise
	assumed  float64          // the same, before the model had a say
}

// countVirtualCoils takes the energies of the combinations over that of the noise, largest first. It keeps the usual
// number of those that rise above the noise, and more while they are far above it: what is dropped cannot be predicted, and may
// be most of the signal beside a small coil.
func countVirtualCoils(energies []float64, usual int) int {
	const most, loud, missed = 32, 20, 0.0003
	keep := 1
	for keep < min(len(energies), most) && energies[keep] > 2 {
		negligible := energies[keep] < loud || floats.Sum(energies[keep:]) < missed*floats.Sum(energies)
		if keep >= usual && negligible {
			break
		}
		keep++
	}
	return keep
}

func newVirtual(c *canvas, s *scan, how method) virtual {
	whiten, colour := whitener(s.noise, s.signal.trace(), how)
	energies, vectors := whiten.times(s.signal).times(whiten.adjoint()).eigen()
	usual := 10
	if s.Is3D() {
		usual = 12 // coils unfold along two axes there
	}
	keep := countVirtualCoils(energies, usual)
	to, back := vectors[:keep].times(whiten), colour.times(vectors[:keep].adjoint())
	data := to.apply(s.seen)
	level := c.brightness(c.inner(c.spare, data, data))
	for _, coil := range data {
		kernel.Affine(kernel.Floats(coil), float32(1/level), kernel.Floats(coil), 0)
	}
	return virtual{to.scaled(1 / level), back.scaled(level), data, 1 / (level * level), 1 / (level * level)}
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
