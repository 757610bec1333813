package phantom

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

// Collage is a size × size complex image of no particular anatomy, for teaching a denoiser what scans have in common:
// nested outlines, folded sheets, thin layers, small spots, texture, and tissues with a phase of their own.
// It is painted on a finer grid and cut off in k-space, so its edges ring as a scanner's do.
func Collage(size int, seed uint64) []complex64 {
	const finer = 2
	p := painter{random: rand.New(rand.NewPCG(seed, 4)), size: finer * size}
	p.pixels, p.zoom = make([]complex64, p.size*p.size), p.logUniform(0.6, 1.8)
	if p.chance(0.3) {
		p.phases = p.logUniform(0.2, 2)
	}
	if p.chance(0.1) {
		for i, v := range NewHead(seed).Slice(p.size, between(p.random, -1, 1)) {
			p.pixels[i] = complex(v, 0)
		}
	} else {
		for range 1 + p.random.IntN(2) {
			p.organ()
		}
	}
	p.spots()
	p.shade()
	return p.scan(size)
}

type painter struct {
	random *rand.Rand
	size   int
	pixels []complex64
	zoom   float64 // of all lengths
	phases float64 // the sd of a tissue's own phase
}

func (p *painter) chance(of float64) bool { return p.random.Float64() < of }

func (p *painter) logUniform(low, high float64) float64 {
	return math.Exp(between(p.random, math.Log(low), math.Log(high)))
}

// field is a Gaussian random field of variance 1. Its spectrum is flat up to the given wavelength in pixels, and
// its amplitude then falls with the given power of the frequency.
func (p *painter) field(wavelength, power float64) []float64 {
	spectrum, stretch := make([]complex64, p.size*p.size), p.logUniform(0.7, 1.4)
	sin, cos := math.Sincos(between(p.random, 0, math.Pi))
	energy := 0.0
	for i := range spectrum {
		y, x := float64(i/p.size-p.size/2), float64(i%p.size-p.size/2)
		u, v := (cos*y+sin*x)*stretch, (cos*x-sin*y)/stretch
		base := 1 + (u*u+v*v)*wavelength*wavelength/float64(p.size*p.size)
		if size := math.Pow(base, -power/2); size > 1e-4 {
			spectrum[i] = complex(float32(size*p.random.NormFloat64()), float32(size*p.random.NormFloat64()))
			energy += size * size
		}
	}
	fourier.Inverse2(spectrum, p.size, p.size)
	values := make([]float64, len(spectrum))
	for i, v := range spectrum {
		values[i] = float64(real(v)) * float64(p.size) / math.Sqrt(energy)
	}
	return values
}

func (p *painter) tissue(low, high float64) complex64 {
	return complex64(cmplx.Rect(between(p.random, low, high), p.phases*p.random.NormFloat64()))
}

// paint covers the pixels whose depth is positive, with an edge of the given width.
func (p *painter) paint(tissue complex64, edge float64, depth func(pixel int) float64) {
	for i, old := range p.pixels {
		if t := min(depth(i)/edge+0.5, 1); t > 0 {
			p.pixels[i] += (tissue - old) * complex(float32(t*t*(3-2*t)), 0)
		}
	}
}

// organ paints a rough ellipse: a few layers, alternately bright and dark, and folded tissues within them.
func (p *painter) organ() {
	n := float64(p.size)
	row, col, radius := between(p.random, 0.2, 0.8)*n, between(p.random, 0.2, 0.8)*n, between(p.random, 0.3, 0.6)*n*math.Sqrt(p.zoom)
	stretch, roughness, depth := p.logUniform(0.75, 1.3), p.logUniform(0.2, 5), p.field(90*p.zoom, 3)
	for i, wobble := range depth {
		depth[i] = radius - math.Hypot((float64(i/p.size)-row)*stretch, (float64(i%p.size)-col)/stretch) + roughness*wobble
	}
	inset := 0.0
	for layer := range 1 + 2*p.random.IntN(3) {
		tissue, wobble, sway := p.tissue(0.35, 1.3), p.field(40*p.zoom, 2.5), p.logUniform(0.2, 1.5)*p.zoom
		if layer%2 == 1 {
			tissue = p.tissue(0, 0.35)
		}
		p.paint(tissue, p.logUniform(1, 4), func(i int) float64 { return depth[i] - inset + sway*wobble[i] })
		inset += p.logUniform(1.5, 8) * p.zoom
	}
	for range 1 + p.random.IntN(3) {
		wavelength := p.logUniform(20, 70) * p.zoom
		folds, level, drift := p.field(wavelength, between(p.random, 3, 7)), between(p.random, -0.5, 1), between(p.random, -2, 2)/radius
		width := math.Inf(1)
		if p.chance(0.35) {
			width = p.logUniform(1, 6)
		}
		for range 1 + p.random.IntN(2) {
			p.paint(p.tissue(0.1, 1.2), p.logUniform(1.2, 7), func(i int) float64 {
				within := (folds[i] - level + drift*depth[i]) * wavelength / 4
				return min(within, width-within, depth[i]-inset+3)
			})
			level += between(p.random, 0.3, 1)
		}
	}
}

// spots stand for vessels and lesions, which a denoiser must not take for noise.
func (p *painter) spots() {
	for range p.random.IntN(30) {
		row, col, radius := p.random.IntN(p.size), p.random.IntN(p.size), p.logUniform(1, 7)
		change, reach := between(p.random, -0.6, 0.8), int(radius)+1
		for r := max(row-reach, 0); r <= min(row+reach, p.size-1); r++ {
			for c := max(col-reach, 0); c <= min(col+reach, p.size-1); c++ {
				cover := min(max(radius+0.5-math.Hypot(float64(r-row), float64(c-col)), 0), 1)
				p.pixels[r*p.size+c] *= complex(float32(1+change*cover), 0)
			}
		}
	}
}

// shade adds texture, the coils' uneven brightness and local phase.
func (p *painter) shade() {
	texture, grain := p.field(p.logUniform(12, 60), between(p.random, 1.4, 2.4)), p.logUniform(0.015, 0.12)
	shading, unevenness := p.field(250, 4), between(p.random, 0, 0.35)
	phase, radians := p.field(p.logUniform(20, 100), between(p.random, 1.7, 3)), p.logUniform(0.04, 0.4)
	for i := range p.pixels {
		p.pixels[i] *= complex64(cmplx.Rect(math.Exp(grain*texture[i]+unevenness*shading[i]), radians*phase[i]))
	}
}

// scan keeps the centre of k-space, and sometimes tapers it as relaxation and filters do.
func (p *painter) scan(size int) []complex64 {
	fourier.Forward2(p.pixels, p.size, p.size)
	image, first, taper := make([]complex64, size*size), p.size/2-size/2, max(between(p.random, -2, 1), 0)
	for i := range image {
		y, x := coordinate(i/size, size), coordinate(i%size, size)
		weight := math.Exp(-taper*(x*x+y*y)) * float64(size) / float64(p.size)
		image[i] = p.pixels[(first+i/size)*p.size+first+i%size] * complex(float32(weight), 0)
	}
	fourier.Inverse2(image, size, size)
	return image
}
