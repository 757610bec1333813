package sense

import (
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A prior is a Gaussian on an image whose smooth phase has been removed. Its precision Q is a weighted sum of the
// squares of pixels and of their differences to eight neighbours, or ten in 3-D, with weights of its own for each part.
type prior struct {
	*canvas
	sharp, nearlyReal bool // whether it keeps edges, and holds the imaginary part more tightly
	pixel             encoding.Image
	weights           []encoding.Image

	energy, imaginary, own, ones []float32
}

func newPrior(c *canvas, sharp, nearlyReal bool) *prior {
	p := &prior{canvas: c, sharp: sharp, nearlyReal: nearlyReal, pixel: c.Image(), energy: c.Plane(), imaginary: c.Plane(), own: c.Plane()}
	p.ones = slices.Repeat([]float32{1}, c.Size())
	for range c.steps {
		p.weights = append(p.weights, c.Image())
	}
	return p
}

// A penalty has the weight noise · strength / (floor + the local energy of what it penalises).
type penalty struct{ strength, floor float64 }

var (
	realPixel      = penalty{0.8, 0.004}
	realLink       = penalty{0.3, 0.0001}
	imaginaryPixel = penalty{0.35, 0.00015}
	imaginaryLink  = penalty{0.3, 0.00015}
	// The strengths of the directions.
	emphasis = []float64{1, 1, 0.3, 0.3, 1}
)

// adapt makes each weight fall with the local energy in x, so that edges stay sharp and the background stays empty.
// Repeating that is expectation maximisation for a Gaussian scale mixture. The imaginary part is held more tightly,
// but it too loosens where the image is bright or the data insist.
func (p *prior) adapt(x encoding.Image, noise, soft float64) {
	p.weigh(p.pixel.Re(), realPixel, squares(p.energy, x), noise, soft)
	kernel.Mul(p.imaginary, x.Im(), x.Im())
	p.blur(p.imaginary, 2)
	kernel.Combine(p.imaginary, 0.5, p.imaginary, 0.003, p.energy, 0)
	p.weigh(p.pixel.Im(), imaginaryPixel, p.imaginary, noise, soft/10)
	for d, w := range p.weights {
		p.edges(x.Re(), d)
		p.weigh(w.Re(), realLink, p.energy, noise*emphasis[d], soft)
		kernel.Combine(p.energy, 0.02, p.energy, 1, p.imaginary, 0)
		p.weigh(w.Im(), imaginaryLink, p.energy, noise*emphasis[d], soft/10)
		scale(kernel.Mul, w, p.links[d])
		if !p.nearlyReal {
			copy(w.Im(), w.Re())
			copy(p.pixel.Im(), p.pixel.Re())
		}
	}
}

// edges sets p.energy to that of the differences in one direction: mostly their neighbourhood's, and partly their own.
func (p *prior) edges(x []float32, d int) {
	step := min(p.steps[d], len(x))
	kernel.Combine(p.own[:len(x)-step], 1, x[step:], -1, x, 0)
	kernel.Mul(p.own, p.own, p.links[d])
	kernel.Mul(p.own, p.own, p.own)
	if !p.sharp {
		kernel.Affine(p.energy, 0, p.own, float32(p.mean(p.own)))
		return
	}
	copy(p.energy, p.own)
	p.blur(p.energy, 1.5)
	kernel.Combine(p.energy, 1, p.energy, 0.3, p.own, 0)
}

func (p *prior) weigh(dst []float32, of penalty, energy []float32, noise, soft float64) {
	strength := noise * of.strength
	kernel.Affine(dst, float32(1/strength), energy, float32((of.floor+soft)/strength))
	kernel.Div(dst, p.ones, dst)
}

// add adds Q·x to dst.
func (p *prior) add(dst, x encoding.Image) {
	for from := 0; from < len(x); from += kernel.Piece {
		to := min(from+kernel.Piece, len(x))
		kernel.MulAdd(dst[from:to], p.pixel[from:], x[from:])
		for d, step := range p.steps {
			kernel.CouplePart(dst, x, p.weights[d], step, from, to)
		}
	}
}

// diagonal sets dst to that of Q.
func (p *prior) diagonal(dst encoding.Image) {
	copy(dst, p.pixel)
	for d, step := range p.steps {
		kernel.Combine(dst, 1, dst, 1, p.weights[d], 0)
		if step < len(dst) {
			kernel.Combine(dst[step:], 1, dst[step:], 1, p.weights[d], 0)
		}
	}
}

// perturb adds to dst an image with covariance Q. It spoils the other two.
func (p *prior) perturb(dst, draw, root encoding.Image, random *normals) {
	kernel.Root(root, p.pixel)
	kernel.MulAdd(dst, root, random.fill(draw))
	for d, step := range p.steps {
		kernel.Root(root, p.weights[d])
		kernel.Mul(draw, root, random.fill(draw))
		kernel.Combine(dst, 1, dst, -1, draw, 0)
		if step < len(dst) {
			kernel.Combine(dst[step:], 1, dst[step:], 1, draw, 0)
		}
	}
}
