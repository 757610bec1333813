package repeat

import (
	"math"
	"math/cmplx"
)

// slopeTolerance is in radians for each sample: a shift of 0.6 mm in a field of view of 220 mm, oversampled twice.
const slopeTolerance = 2 * math.Pi * 0.6 / 440

// slope is a lower limit on how fast the phase between two copies turns along the readout, which is what a shift in
// that direction does. [Change] is slow to see it, because a line is strongest at the echo, where the turn is least.
//
// With p = again·conj(first) turned to a mean phase of zero, and d the distance from the echo, it fits Im p = slope·d·Re p.
// A wide window sees small shifts and a narrow one large shifts, which turn the ends of a wide one too far.
func slope(first, again []complex64, readout int) float64 {
	products, sum, echo := make([]complex128, readout), 0i, 0
	for i, v := range first {
		product := complex128(again[i]) * cmplx.Conj(complex128(v))
		products[i%readout] += product
		sum += product
	}
	for r, p := range products {
		if cmplx.Abs(p) > cmplx.Abs(products[echo]) {
			echo = r
		}
	}
	for r := range products {
		products[r] *= cmplx.Rect(1, -cmplx.Phase(sum))
	}
	return max(slopeWithin(products, echo, readout/4), slopeWithin(products, echo, readout/8), slopeWithin(products, echo, readout/16))
}

func slopeWithin(products []complex128, echo, reach int) float64 {
	const standardErrors, leastPoints = 5, 16
	start, end := max(echo-reach, 0), min(echo+reach, len(products))
	var moment, inertia, scatter float64
	for r := start; r < end; r++ {
		d := float64(r - echo)
		moment += d * imag(products[r])
		inertia += d * d * real(products[r])
	}
	if inertia <= 0 || end-start < leastPoints {
		return 0
	}
	fitted := moment / inertia
	for r := start; r < end; r++ {
		d := float64(r - echo)
		scatter += math.Pow(d*(imag(products[r])-fitted*d*real(products[r])), 2)
	}
	// In noise alone the inertia is as uncertain as the moment, so the error grows with the fitted slope.
	return math.Abs(fitted) - standardErrors*math.Sqrt(scatter)/inertia*math.Hypot(1, fitted*float64(reach)/2)
}
