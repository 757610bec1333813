package repeat

import (
	"math"
	"math/cmplx"
)

// slopeTolerance is in radians for each sample: a shift of 0.6 mm in a field of view of 220 mm, oversampled twice.
const slopeTolerance = 2 * math.Pi * 0.6 / 440

// slope is how fast the phase between two copies turns along the readout, which is what a shift in that direction
// does. [Change] is slow to see it, because a line is strongest at the echo, where the turn is least.
// It is zero unless the best slope explains far more of the difference between the copies than noise could.
func slope(first, again []complex64, readout int) float64 {
	const steps, step = 100, slopeTolerance / 4
	// Noise lets a slope explain at most about as much as one point of the readout holds, even if all coils share it.
	const significant = 12
	products, energy := make([]complex128, readout), 0.0
	for i, v := range first {
		a, b := complex128(v), complex128(again[i])
		products[i%readout] += b * cmplx.Conj(a)
		energy += real(a*cmplx.Conj(a) + b*cmplx.Conj(b))
	}
	// difference is ‖again − first‖² once the slope and the best constant phase are taken out.
	difference := func(slope float64) float64 {
		turn, sum := cmplx.Rect(1, slope), 0i
		for _, product := range products {
			sum = sum*turn + product
		}
		return energy - 2*cmplx.Abs(sum)
	}
	still := difference(0)
	best, least := 0.0, still
	for i := -steps; i <= steps; i++ {
		if d := difference(float64(i) * step); d < least {
			best, least = float64(i)*step, d
		}
	}
	// Copies that are mostly noise match by chance at some slope, to a correlation of a few times 1/√readout.
	const chance = 4
	correlated := 1-least/energy > chance/math.Sqrt(float64(readout))
	if !correlated || still-least <= significant*least/float64(readout) {
		return 0
	}
	return math.Abs(best)
}
