package main

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/sdk/array"
)

// beams is joint sensing and communication. A base station with a line of antennas serves a user, and listens to the echoes
// of its own beams. The unknowns are the reflectivity in each direction, which is high along a road. An action is one beam,
// and costs more the less of it reaches the user, since data is lost meanwhile.
func beams(cases int, rng *rand.Rand) array.Bundle {
	const antennas, directions, codebook, user, road = 32, 32, 96, -0.3, 0.35 // directions are sines of angles
	sine := func(i, n int) float64 { return 2*(float64(i)+0.5)/float64(n) - 1 }
	var a, x []complex128
	var cost []float64
	for beam := range codebook {
		for d := range directions {
			var gain complex128
			for m := range antennas {
				gain += cmplx.Rect(1.0/antennas, math.Pi*float64(m)*(sine(d, directions)-sine(beam, codebook)))
			}
			a = append(a, gain)
		}
		cost = append(cost, 1+min(2, math.Round(8*math.Abs(sine(beam, codebook)-user))/2))
	}
	sd := make([]float64, directions)
	for d := range sd {
		sd[d] = 0.05 + blob(complex(sine(d, directions)-road, 0), 0.15) + 0.5*blob(complex(sine(d, directions)-user, 0), 0.06)
	}
	for range cases {
		for _, s := range sd {
			x = append(x, circular(rng, s*math.Sqrt(rng.ExpFloat64()))) // a few strong reflectors among weak ones
		}
	}
	return array.Bundle{
		"A": array.New(a, codebook, directions), "noise_sd": array.Scalar(0.05), "prior_sd": array.New(sd),
		"cost": array.New(cost), "x": array.New(x, cases, directions),
	}
}
