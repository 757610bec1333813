package sense

import (
	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A prior is a Gaussian on an image whose smooth phase has been removed. Its precision Q is a weighted sum of the
// squares of pixels and of their differences to eight neighbours, with weights of its own for each part.
type prior struct {
	steps [len(directions)]int
	pixel encoding.Image
	links [len(directions)]encoding.Image
}

func newPrior(c *canvas) *prior {
	p := &prior{steps: c.steps, pixel: c.Image()}
	for d := range p.links {
		p.links[d] = c.Image()
	}
	return p
}

// adapt makes each weight fall with the local energy of what it penalises in x, so that edges stay sharp and the
// background stays empty. Repeating that is expectation maximisation for a Gaussian scale mixture.
// The imaginary part is held more tightly, but it too loosens wherever the data insist.
func (p *prior) adapt(c *canvas, x encoding.Image, noise float64) {
	energy, difference, total := squares(c.Plane(), x), c.Plane(), c.Plane()
	c.blur(energy, tune("pixBlur", 1))
	weight(p.pixel.Re(), energy, noise*tune("pixW", 0.1), tune("pixE", 0.001), tune("pixP", 1))
	kernel.Mul(total, x.Im(), x.Im())
	c.blur(total, tune("imBlur", 2))
	kernel.Combine(total, float32(tune("imOwn", 1)), total, float32(tune("imMag", 0.005)), energy, 0)
	weight(p.pixel.Im(), total, noise*tune("imW", 0.2), tune("imE", 0.0003), 1)
	for d, step := range p.steps {
		length := 1.0
		if d >= 2 {
			length = tune("diag", 0.5)
		}
		re := x.Re()
		if n := len(re) - step; n > 0 {
			kernel.Combine(difference[:n], 1, re[step:], -1, re, 0)
		}
		kernel.Mul(difference, difference, c.links[d])
		kernel.Mul(difference, difference, difference)
		own := c.Plane()
		copy(own, difference)
		c.blur(difference, tune("linkBlur", 1))
		kernel.Combine(difference, float32(tune("own", 0.3)), own, 1, difference, 0)
		weight(p.links[d].Re(), difference, noise*length*tune("linkW", 0.15), tune("linkE", 0.001), tune("linkP", 1))
		kernel.Combine(difference, float32(tune("imEdge", 0.02)), difference, 1, total, 0)
		weight(p.links[d].Im(), difference, noise*length*tune("imLinkW", 0.3), tune("imE", 0.0003), 1)
		scale(kernel.Mul, p.links[d], c.links[d])
	}
}

// weight sets dst = strength / (energy + floor).
func weight(dst, energy []float32, strength, floor, p float64) {
	kernel.Affine(dst, 1, energy, float32(floor))
	one := make([]float32, len(dst))
	if p < 1 {
		kernel.Root(dst, dst)
		strength *= 8
		if p > 0.5 {
			kernel.Root(one, dst)
			kernel.Mul(dst, dst, one)
			strength /= 2.83
		}
	}
	kernel.Affine(one, 0, one, float32(strength))
	kernel.Div(dst, one, dst)
}

// add adds Q·x to dst.
func (p *prior) add(dst, x encoding.Image) {
	kernel.MulAdd(dst, p.pixel, x)
	for d, step := range p.steps {
		kernel.Couple(dst, x, p.links[d], step)
	}
}

// diagonal sets dst to that of Q.
func (p *prior) diagonal(dst encoding.Image) {
	copy(dst, p.pixel)
	for d, step := range p.steps {
		kernel.Combine(dst, 1, dst, 1, p.links[d], 0)
		if step < len(dst) {
			kernel.Combine(dst[step:], 1, dst[step:], 1, p.links[d], 0)
		}
	}
}

// perturb adds to dst a draw with covariance Q.
func (p *prior) perturb(dst encoding.Image, random *normals) {
	draw, root := make([]float32, len(dst)), make([]float32, len(dst))
	kernel.Root(root, p.pixel)
	kernel.MulAdd(dst, root, random.fill(draw))
	for d, step := range p.steps {
		kernel.Root(root, p.links[d])
		kernel.Mul(draw, root, random.fill(draw))
		kernel.Combine(dst, 1, dst, -1, draw, 0)
		if step < len(dst) {
			kernel.Combine(dst[step:], 1, dst[step:], 1, draw, 0)
		}
	}
}
