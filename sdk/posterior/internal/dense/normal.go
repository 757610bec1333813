package dense

import "math/rand/v2"

// Normal fills x with independent standard normal numbers, and returns it.
func Normal(x []float64, rng *rand.Rand) []float64 {
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}
