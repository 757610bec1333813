package main

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/sdk/array"
)

// channel is OFDM channel estimation. The unknowns are the taps of the impulse response, and an action is a pilot on one
// subcarrier. The prior knows only the mean power of each tap; a real channel has a few paths, and is weak or strong.
func channel(cases int, rng *rand.Rand) array.Bundle {
	const subcarriers, taps, paths, meanDelay = 128, 24, 8, 7.0
	var a, x []complex128
	for k := range subcarriers {
		for t := range taps {
			a = append(a, cmplx.Rect(1, -2*math.Pi*float64(k*t)/subcarriers))
		}
	}
	sd := make([]float64, taps)
	for t := range sd {
		sd[t] = math.Sqrt(math.Exp(-float64(t)/meanDelay) / meanDelay)
	}
	for range cases {
		response, gain := make([]complex128, taps), math.Pow(10, 2*rng.NormFloat64()/20)
		for range paths {
			delay, amplitude := math.Mod(meanDelay*rng.ExpFloat64(), taps-1), circular(rng, gain/math.Sqrt(paths))
			for t := range response {
				response[t] += amplitude * complex(sinc(float64(t)-delay), 0)
			}
		}
		x = append(x, response...)
	}
	return array.Bundle{"A": array.New(a, subcarriers, taps), "noise_sd": array.Scalar(0.1), "prior_sd": array.New(sd), "x": array.New(x, cases, taps)}
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// circular draws a complex normal number with E|z|² = sd².
func circular(rng *rand.Rand, sd float64) complex128 {
	return complex(rng.NormFloat64()*sd/math.Sqrt2, rng.NormFloat64()*sd/math.Sqrt2)
}
