package antenna

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/sdk/array"
)

// Simulate returns a file for [Instrument]: transmitters between 20 and 200 m from four elements, which lie so far apart
// that several directions look alike. Each case has echoes of its own, and 32 pilots between 2.3 and 2.5 GHz. The
// elements' gains and phases are off, in the same way for every seed.
func Simulate(cases int, seed uint64) array.Bundle {
	const pilots, lightSpeed = 32, 299792458.0
	s := setup{elements: []float64{0.11, 0, 0.01, 0.1, -0.1, 0.015, -0.02, -0.115}, amplitude: 1, noiseSD: 0.002, near: 20, far: 200}
	for p := range pilots {
		s.wavelengths = append(s.wavelengths, lightSpeed/(2.3e9+0.2e9*float64(p)/(pilots-1)))
	}
	gains := []complex128{cmplx.Rect(1.06, 0.1), cmplx.Rect(0.93, -0.07), cmplx.Rect(1.02, -0.12), cmplx.Rect(0.97, 0.08)}
	rng := rand.New(rand.NewPCG(seed, 0))
	var y []complex128
	var positions []float64
	for range cases {
		angle, radius := 2*math.Pi*rng.Float64(), math.Sqrt(s.near*s.near+(s.far*s.far-s.near*s.near)*rng.Float64())
		positions = append(positions, cartesian(angle, radius)...)
		paths := append(echoes(rng), path{gain: 1, angle: angle})
		for pilot, wavelength := range s.wavelengths {
			carrier := cmplx.Rect(s.amplitude/radius, 2*math.Pi*rng.Float64())
			for m, gain := range gains {
				var sum complex128
				for _, p := range paths {
					sum += p.gain * cmplx.Rect(1, -2*math.Pi*p.detour/wavelength) * s.steering(pilot, m, math.Sin(p.angle), math.Cos(p.angle))
				}
				y = append(y, gain*carrier*sum+circular(rng, s.noiseSD))
			}
		}
	}
	b := s.bundle()
	b["y"], b["position"], b["simulated"] = array.New(y, cases, pilots, len(gains)), array.New(positions, cases, 2), array.Ints(1)
	return b
}

// A path arrives from an angle, after a detour in metres, with a gain relative to the direct path's.
type path struct {
	gain          complex128
	angle, detour float64
}

// echoes come from all around, with between a tenth and seven tenths of the direct path's power in all.
func echoes(rng *rand.Rand) []path {
	paths, power := make([]path, 12), 0.1+0.6*rng.Float64()
	for i := range paths {
		paths[i] = path{circular(rng, math.Sqrt(power/float64(len(paths)))), 2 * math.Pi * rng.Float64(), 2 + 12*rng.ExpFloat64()}
	}
	return paths
}

func circular(rng *rand.Rand, sd float64) complex128 {
	return complex(rng.NormFloat64()*sd/math.Sqrt2, rng.NormFloat64()*sd/math.Sqrt2)
}
