package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// directions are those in which the prior links a pixel to its neighbours, as steps in rows and columns.
// Axes has the ones among them that follow an axis of the scan.
func directions(l encoding.Layout) (steps [][2]int, axes []int) {
	steps, axes = [][2]int{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}, []int{0, 1}
	if l.Depth > 1 {
		return append(steps, [2]int{0, l.Width()}), append(axes, len(steps))
	}
	return steps, axes
}

// acrossLines is the direction along the phase axis.
const acrossLines = 1

// A canvas does arithmetic on the planes and images of a layout, for one goroutine.
type canvas struct {
	encoding.Layout
	inside      []float32   // 1 at a pixel, 0 in the padding
	links       [][]float32 // 1 where a pixel has a neighbour in that direction
	steps       []int       // how far on that neighbour lies in a plane
	axes        []int       // of the directions
	spare       []float32
	left, right encoding.Tiles
}

func newCanvas(l encoding.Layout) *canvas {
	c := &canvas{Layout: l, inside: l.Inside(0, 0), spare: l.Plane(), left: l.Tiles(), right: l.Tiles()}
	steps, axes := directions(l)
	for _, step := range steps {
		c.links, c.steps = append(c.links, l.Inside(step[0], step[1])), append(c.steps, step[0]+step[1]*l.Stride())
	}
	c.axes = axes
	return c
}

// blur smooths a plane by diffusion, which approximates a Gaussian of the given variance in square pixels.
func (c *canvas) blur(plane []float32, variance float64) { c.blurWith(c.spare, plane, variance) }

// blurWith is blur for any goroutine that brings a spare plane.
func (c *canvas) blurWith(spare, plane []float32, variance float64) {
	passes := math.Ceil(2 * variance)
	for range int(passes) {
		for _, d := range c.axes {
			clear(spare)
			kernel.Couple(spare, plane, c.links[d], c.steps[d])
			kernel.Combine(plane, 1, plane, float32(-variance/passes/2), spare, 0)
		}
	}
}

// multiply sets dst to the product of a and b, by kernel.Product or kernel.ConjProduct.
func (c *canvas) multiply(product func(dst, x, y encoding.Tiles), dst, a, b encoding.Image) {
	product(c.left, c.Gather(c.left, a, 0), c.Gather(c.right, b, 0))
	c.Scatter(dst, c.left, 0)
}

// squares sets dst = |x|².
func squares(dst []float32, x encoding.Image) []float32 {
	kernel.Mul(dst, x.Re(), x.Re())
	kernel.MulAdd(dst, x.Im(), x.Im())
	return dst
}

// scale multiplies an image by a plane, with kernel.Mul, or divides it, with kernel.Div.
func scale(operation func(dst, x, y []float32), x encoding.Image, by []float32) {
	operation(x.Re(), x.Re(), by)
	operation(x.Im(), x.Im(), by)
}

// unit keeps only the phase of an image.
func (c *canvas) unit(x encoding.Image) {
	size := squares(c.spare, x)
	kernel.Affine(size, 1, size, tiny)
	kernel.Root(size, size)
	scale(kernel.Div, x, size)
	scale(kernel.Mul, x, c.inside)
}

// inner sets dst = Re Σ conj(a)·b over coils.
func (c *canvas) inner(dst []float32, a, b []encoding.Tiles) []float32 {
	return c.ScatterRe(dst, sumOfProducts(c.left, a, b), 0)
}

// sumOfProducts sets dst = Σ conj(a)·b over coils.
func sumOfProducts(dst encoding.Tiles, a, b []encoding.Tiles) encoding.Tiles {
	clear(dst)
	for coil := range a {
		kernel.ConjProductAdd(dst, a[coil], b[coil])
	}
	return dst
}

// norm sets dst to the root sum of squares over coils. It is never zero, so that one may divide by it.
func (c *canvas) norm(dst []float32, coils []encoding.Tiles) []float32 {
	kernel.Affine(dst, 1, c.inner(dst, coils, coils), tiny)
	kernel.Root(dst, dst)
	return dst
}

// distance is the mean of |a − b|² over the pixels. It spoils a.
func (c *canvas) distance(a, b encoding.Image) float64 {
	kernel.Combine(a, 1, a, -1, b, 0)
	return kernel.Dot(a, a) / float64(c.Rows*c.Cols)
}

// tiny is negligible beside the square of any value that matters, yet far from underflow.
const tiny = 1e-16

// mean is over the pixels of a plane.
func (c *canvas) mean(plane []float32) float64 {
	return kernel.Dot(plane, c.inside) / float64(c.Rows*c.Cols)
}

// brightness is √(Σ|x|⁴ / Σ|x|²): the level of the tissue, however much background surrounds it.
func (c *canvas) brightness(squares []float32) float64 {
	return math.Sqrt((kernel.Dot(squares, squares) + tiny*tiny) / (kernel.Dot(squares, c.inside) + tiny))
}
