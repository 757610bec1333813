package phantom

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

// A Scanner simulates the raw data of one subject: a ring of coils, smooth and local phase, and white noise.
// The coils' root sum of squares is 1, so without noise the complete scan gives back the image.
type Scanner struct {
	Rows, Columns int // readout and phase
	Coils         int
	Noise         float64 // √E|n|² of a k-space sample, in the image's units
	Seed          uint64
}

// KSpace is the complete k-space (coil, row, column) of a magnitude image. Slices share their coils and differ
// in local phase and noise.
func (s Scanner) KSpace(image []float32, slice int) []complex64 {
	subject, r := rand.New(rand.NewPCG(s.Seed, 2)), rand.New(rand.NewPCG(s.Seed, 3+uint64(slice)))
	coils, shim := newCoils(subject, s.Coils), newWaves(subject, 1.2)
	// Fat, flow and air leave 0.1 to 0.2 rad of phase that no smooth coil map can absorb.
	strength := between(subject, 0.5, 1)
	broad, fine := newWaves(r, 0.15), newWaves(r, 0.8)

	pixels := s.Rows * s.Columns
	kspace, gains := make([]complex64, s.Coils*pixels), make([]complex128, s.Coils)
	for i, magnitude := range image[:pixels] {
		if magnitude == 0 {
			continue
		}
		row, column := i/s.Columns, i%s.Columns
		y, x, power := coordinate(row, s.Rows), coordinate(column, s.Columns), 0.0
		for c, coil := range coils {
			gains[c] = coil.gain(complex(x, y))
			power += real(gains[c] * cmplx.Conj(gains[c]))
		}
		local := 0.18*broad.at(float64(row), float64(column), 0) + 0.08*fine.at(float64(row), float64(column), 0)
		value := cmplx.Rect(float64(magnitude)/math.Sqrt(power), 0.7*shim.at(y, x, 0)+strength*local)
		for c, gain := range gains {
			kspace[c*pixels+i] = complex64(gain * value)
		}
	}
	fourier.Forward2(kspace, s.Rows, s.Columns)
	sd := s.Noise / math.Sqrt2
	for i := range kspace {
		kspace[i] += complex(float32(sd*r.NormFloat64()), float32(sd*r.NormFloat64()))
	}
	return kspace
}

// A coil is a loop outside the field of view, whose plane is taken as the complex one.
type coil struct {
	centre   complex128
	receiver complex128 // gain and phase of its electronics
}

func newCoils(r *rand.Rand, count int) []coil {
	coils, turn := make([]coil, count), r.Float64()
	for c := range coils {
		angle := 2 * math.Pi * (float64(c) + turn + between(r, -0.1, 0.1)) / float64(count)
		coils[c] = coil{cmplx.Rect(between(r, 1.2, 1.5), angle), cmplx.Rect(between(r, 0.8, 1.2), between(r, 0, 2*math.Pi))}
	}
	return coils
}

// gain falls with distance d as the field along a loop's axis does, (a² + d²)^(−3/2), and its phase turns with the direction.
func (c coil) gain(at complex128) complex128 {
	const radius = 0.8
	d := at - c.centre
	square := real(d)*real(d) + imag(d)*imag(d)
	falloff := radius*radius + square
	return c.receiver * d * complex(1/(falloff*math.Sqrt(falloff*(square+0.01))), 0)
}
