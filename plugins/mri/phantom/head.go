// Package phantom makes head-like images, and simulates what a scanner would measure of any magnitude image.
//
// Everything is a function of a seed.
package phantom

import (
	"math"
	"math/rand/v2"
)

// A Head is a random subject: scalp, skull, folded cortex, white matter, ventricles and a few lesions.
// Heads differ in size, pose, contrast and fineness of detail. Lengths are in halves of the field of view.
type Head struct {
	centre, radii      [2]float64
	tilt               float64
	scalp, grey, fluid float64 // brightness; white matter has 0.8
	ventricles         float64 // their size
	folding, roughness float64
	folds, texture     waves
	lesions            []lesion
}

type lesion struct {
	centre           [3]float64
	radius, contrast float64
}

// NewHead draws a subject.
func NewHead(seed uint64) Head {
	r := rand.New(rand.NewPCG(seed, 1))
	detail := r.Float64()
	h := Head{
		centre: [2]float64{between(r, -0.04, 0.04), between(r, -0.04, 0.04)},
		radii:  [2]float64{between(r, 0.78, 0.93), between(r, 0.58, 0.82)},
		tilt:   between(r, -0.2, 0.2),
		scalp:  between(r, 0.5, 1), grey: between(r, 0.45, 0.62), fluid: between(r, 0.1, 0.25),
		ventricles: between(r, 0.7, 1.3),
		folding:    0.04 + 0.12*detail, roughness: 0.005 + 0.03*detail,
		folds: newWaves(r, 8+12*detail), texture: newWaves(r, 12+25*detail),
	}
	for range r.IntN(4) {
		centre := [3]float64{between(r, -0.5, 0.5), between(r, -0.5, 0.5), between(r, -0.1, 0.1)}
		h.lesions = append(h.lesions, lesion{centre, between(r, 0.06, 0.16), between(r, 0.2, 1)})
	}
	return h
}

// Slice is a size × size axial image with values in [0, 1]. Its height runs from −1 to 1 over the middle of the head.
func (h Head) Slice(size int, height float64) []float32 {
	image, pixel := make([]float32, size*size), 2/float64(size)
	sin, cos := math.Sincos(h.tilt)
	z := 0.3 * height
	shrink := math.Sqrt(1 - z*z)
	for i := range image {
		y, x := coordinate(i/size, size)-h.centre[0], coordinate(i%size, size)-h.centre[1]
		u, v := (cos*y+sin*x)/(h.radii[0]*shrink), (cos*x-sin*y)/(h.radii[1]*shrink)
		image[i] = float32(min(max(h.brightness(u, v, z, 2*pixel), 0), 1))
	}
	return image
}

// brightness paints the tissues from the outside in, on the unit disc, with edges of the given width.
func (h Head) brightness(u, v, z, edge float64) float64 {
	radius, value := math.Hypot(u, v), 0.0
	if radius > 1+edge {
		return 0
	}
	paint := func(tissue, depth float64) {
		t := min(max(depth/edge+0.5, 0), 1)
		value += (tissue - value) * t * t * (3 - 2*t)
	}
	fold := h.folding * h.folds.at(u, v, z)
	paint(h.scalp, 1-radius)
	paint(h.fluid, 0.92-radius)
	paint(h.grey, 0.83-radius+min(fold+0.08, 0))
	paint(0.8, 0.62-radius+min(fold, 0.14))
	paint(h.fluid, 0.075*h.ventricles*(1-5*z*z)-math.Hypot(u/4, math.Abs(v)-0.1-0.9*u*u))
	for _, l := range h.lesions {
		paint(l.contrast, l.radius-math.Hypot(math.Hypot(u-l.centre[0], v-l.centre[1]), 0.3*(z-l.centre[2])))
	}
	return value * (1 + h.roughness*h.texture.at(u, v, z))
}

// waves are a smooth random field of variance 1: a sum of plane waves, each a wave vector and a phase.
type waves [16][4]float64

// newWaves draws a field that varies by about the given number of radians per unit length.
func newWaves(r *rand.Rand, frequency float64) (w waves) {
	for i := range w {
		sin, cos := math.Sincos(between(r, 0, 2*math.Pi))
		k := frequency * between(r, 0.5, 1.3)
		w[i] = [4]float64{k * cos, k * sin, k * between(r, -1, 1), between(r, 0, 2*math.Pi)}
	}
	return w
}

func (w *waves) at(u, v, z float64) (sum float64) {
	for _, k := range w {
		sum += math.Cos(k[0]*u + k[1]*v + k[2]*z + k[3])
	}
	return sum * math.Sqrt(2.0/float64(len(w)))
}

// coordinate places the middle of pixel i of n within [−1, 1].
func coordinate(i, n int) float64 { return float64(2*i+1)/float64(n) - 1 }

func between(r *rand.Rand, low, high float64) float64 { return low + (high-low)*r.Float64() }
