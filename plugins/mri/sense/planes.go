package sense

import (
	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/convnet"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// noiseFinder returns the network as a function that sets dst to the noise in x, given a plane of its levels.
//
// The network knows planes only. In 3-D it is shown the slices, and also the planes across them that hold the readout.
// It errs differently in the two, so their mean is better than either.
func (c *canvas) noiseFinder(net convnet.Net, levels []float32) func(dst, x encoding.Image) {
	apply := net.For(c.rows(levels))
	find := func(dst, x encoding.Image, levels []float32) { apply(c.parts(dst), append(c.parts(x), c.rows(levels))) }
	if c.Depth < leastDepth {
		return func(dst, x encoding.Image) { find(dst, x, levels) }
	}
	across, noise, levelsAcross := c.Image(), c.Image(), c.turn(c.Plane(), levels, c.Width())
	return func(dst, x encoding.Image) {
		find(dst, x, levels)
		find(noise, c.turn(across, x, c.Width()), levelsAcross)
		kernel.Combine(dst, 0.5, dst, 0.5, c.turn(across, noise, c.Depth), 0)
	}
}

// With fewer slices, the planes across them are narrower than what the network sees at once.
const leastDepth = 16

// turn exchanges the two phase axes of planes whose slices have the given width, and returns dst.
func (c *canvas) turn(dst, planes []float32, width int) []float32 {
	for start := 0; start < len(planes); start += c.Size() {
		for col := range c.Cols {
			to := col%width*(c.Cols/width) + col/width
			copy(dst[start+to*c.Stride():][:c.Stride()], planes[start+col*c.Stride():])
		}
	}
	return dst
}
