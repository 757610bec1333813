// Package encoding holds the operator of parallel MRI, A = M·F·S: coil maps S, the Fourier transform F and a mask M.
//
// It works on images, never on k-space: measured data are zero-filled coil images, and a mask is the projection
// FᴴMF. With whole lines that needs transforms along the phase axis only, which run for eight rows at once.
package encoding

import (
	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

// A Layout says where the pixels of an image lie in memory. Rows run along the readout.
//
// A plane holds one real number per pixel, column by column, with each column padded to whole vectors.
type Layout struct {
	Rows, Cols int
	// Margin is how many of the columns on either side lie beyond the field of view. What they hold folds over
	// onto its other edge, and a coil image repeats there what it shows at that edge. It serves whole lines only.
	Margin int
	// Depth is the number of slices of a 3-D scan, which lie side by side in the columns. It is 0 for a 2-D slice.
	Depth int
}

// Slices is the number of slices.
func (l Layout) Slices() int { return max(l.Depth, 1) }

// Width is the number of columns in one slice.
func (l Layout) Width() int { return l.Cols / l.Slices() }

// Phases describes the phase axes, and numbers the frequencies of the lines.
func (l Layout) Phases() fourier.Plane {
	return fourier.Plane{Width: l.Lines() / l.Slices(), Depth: l.Slices()}
}

// Lines is the width of the field of view, which is the number of lines in k-space.
func (l Layout) Lines() int { return l.Cols - 2*l.Margin }

// Fold adds the margins of a strip to the columns onto which they fold, and returns the field of view.
func (l Layout) Fold(strip Tiles) Tiles {
	add := func(to, from int) {
		sum := kernel.Floats(strip[to:][:l.Margin])
		kernel.Combine(sum, 1, sum, 1, kernel.Floats(strip[from:]), 0)
	}
	add(l.Lines(), 0)
	add(l.Margin, l.Cols-l.Margin)
	return strip[l.Margin:][:l.Lines()]
}

// Unfold repeats the field of view of a strip in its margins.
func (l Layout) Unfold(strip Tiles) {
	copy(strip[:l.Margin], strip[l.Lines():])
	copy(strip[l.Cols-l.Margin:l.Cols], strip[l.Margin:])
}

// An Image is a plane of real parts followed by one of imaginary parts: the form for solvers and filters.
type Image []float32

// Re is the plane of real parts.
func (x Image) Re() []float32 { return x[:len(x)/2] }

// Im is the plane of imaginary parts.
func (x Image) Im() []float32 { return x[len(x)/2:] }

// Tiles holds a complex image as strips of eight rows, with a block for each column: the form for transforms.
type Tiles = []kernel.Block

// Strips is the number of strips in [Tiles].
func (l Layout) Strips() int { return (l.Rows + kernel.Lanes - 1) / kernel.Lanes }

// Stride is the distance between the columns of a plane.
func (l Layout) Stride() int { return l.Strips() * kernel.Lanes }

// Size is the length of a plane.
func (l Layout) Size() int { return l.Stride() * l.Cols }

// Plane allocates a plane.
func (l Layout) Plane() []float32 { return make([]float32, l.Size()) }

// Image allocates an image.
func (l Layout) Image() Image { return make(Image, 2*l.Size()) }

// Tiles allocates tiles.
func (l Layout) Tiles() Tiles { return make(Tiles, l.Strips()*l.Cols) }

// Inside is a plane of ones at the pixels whose neighbour, so many rows and columns on, is in the image too.
// Columns do not run on from one slice into the next, except by a whole slice.
func (l Layout) Inside(rows, cols int) []float32 {
	plane := l.Plane()
	for j := range l.Cols - cols {
		if j%l.Width()+cols%l.Width() >= l.Width() {
			continue
		}
		column := plane[j*l.Stride():][:l.Rows]
		for i := max(0, -rows); i < min(l.Rows, l.Rows-rows); i++ {
			column[i] = 1
		}
	}
	return plane
}

// Gather fills dst with the strips of x from the given one on, and returns it.
func (l Layout) Gather(dst Tiles, x Image, first int) Tiles {
	re, im, stride := x.Re(), x.Im(), l.Stride()
	for s := range len(dst) / l.Cols {
		strip, at := dst[s*l.Cols:][:l.Cols], (first+s)*kernel.Lanes
		for j := range strip {
			a, b := [kernel.Lanes]float32(re[at:]), [kernel.Lanes]float32(im[at:])
			strip[j].Re, strip[j].Im = a, b
			at += stride
		}
	}
	return dst
}

// Scatter undoes Gather, and returns dst.
func (l Layout) Scatter(dst Image, x Tiles, first int) Image {
	re, im, stride := dst.Re(), dst.Im(), l.Stride()
	for s := range len(x) / l.Cols {
		strip, at := x[s*l.Cols:][:l.Cols], (first+s)*kernel.Lanes
		for j := range strip {
			a, b := strip[j].Re, strip[j].Im
			*(*[kernel.Lanes]float32)(re[at:]), *(*[kernel.Lanes]float32)(im[at:]) = a, b
			at += stride
		}
	}
	return dst
}

// ScatterRe is Scatter for the real parts alone, into a plane.
func (l Layout) ScatterRe(dst []float32, x Tiles, first int) []float32 {
	stride := l.Stride()
	for s := range len(x) / l.Cols {
		strip := x[s*l.Cols:][:l.Cols]
		for j := range strip {
			re := strip[j].Re
			*(*[kernel.Lanes]float32)(dst[j*stride+(first+s)*kernel.Lanes:]) = re
		}
	}
	return dst
}
