package main

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/sdk/array"
)

// The room is a square of one-metre pixels. Places in it are complex numbers.
const (
	side   = 10
	pixels = side * side
)

// tomography is RF tomography. The unknowns are each pixel's attenuation in dB per metre, and an action measures the loss on
// the link between two radios on the walls. The prior knows only that the field is smooth; really it is a few objects.
func tomography(cases int, rng *rand.Rand) array.Bundle {
	const radiosPerWall = 6
	var radios []complex128
	for turn := complex(1, 0); len(radios) < 4*radiosPerWall; turn *= 1i {
		for i := range radiosPerWall {
			radios = append(radios, complex(side/2, side/2)+turn*complex(side*((float64(i)+0.5)/radiosPerWall-0.5), -side/2))
		}
	}
	var a, covariance, x []float64
	for i, from := range radios {
		for _, to := range radios[(i/radiosPerWall+1)*radiosPerWall:] {
			a = append(a, lengths(from, to)...)
		}
	}
	for p := range pixels {
		for q := range pixels {
			covariance = append(covariance, 0.3*blob(centre(p)-centre(q), 1.7))
		}
		covariance[p*pixels+p] += 0.002
	}
	for range cases {
		field := make([]float64, pixels)
		for range 1 + rng.IntN(4) {
			at, width, strength := complex(1+(side-2)*rng.Float64(), 1+(side-2)*rng.Float64()), 0.9+0.6*rng.Float64(), 1.5+rng.Float64()
			for p := range field {
				field[p] += strength * blob(centre(p)-at, width)
			}
		}
		x = append(x, field...)
	}
	return array.Bundle{
		"A": array.New(a, len(a)/pixels, pixels), "noise_sd": array.Scalar(0.3),
		"prior_mean": array.Scalar(0.4), "prior_cov": array.New(covariance, pixels, pixels), "x": array.New(x, cases, pixels),
	}
}

func centre(pixel int) complex128 { return complex(float64(pixel%side)+0.5, float64(pixel/side)+0.5) }

func blob(offset complex128, width float64) float64 {
	return math.Exp(-math.Pow(cmplx.Abs(offset)/width, 2) / 2)
}

// lengths is how far a link runs within each pixel.
func lengths(from, to complex128) []float64 {
	const steps = 400
	within := make([]float64, pixels)
	for step := range steps {
		at := from + (to-from)*complex((float64(step)+0.5)/steps, 0)
		within[int(imag(at))*side+int(real(at))] += cmplx.Abs(to-from) / steps
	}
	return within
}
