package sense

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// shiftEvidence is large if a line fits its prediction far better once the subject is allowed to have shifted.
// A shift multiplies the line by a phase that is linear along the readout. The result is the root of the squared
// error that the best such phase removes, over what it leaves. The arguments are (coil, readout).
func shiftEvidence(measured, residual []complex64, readout int) float64 {
	const reach, stepsPerPixel = 8, 4
	products, still := make([]complex128, readout), 0.0
	for i, y := range measured {
		product := complex128(y) * cmplx.Conj(complex128(y-residual[i]))
		products[i%readout] += product
		still += real(product)
	}
	best := still
	for step := -reach * stepsPerPixel; step <= reach*stepsPerPixel; step++ {
		turn, sum := cmplx.Rect(1, 2*math.Pi*float64(step)/float64(stepsPerPixel*readout)), 0i
		for _, product := range products {
			sum = sum*turn + product
		}
		best = max(best, cmplx.Abs(sum))
	}
	removed, whole := 2*(best-still), energy(residual)
	return math.Sqrt(removed / (max(whole-removed, 1e-3*whole) + tiny))
}

// spikiness is the greatest ratio of the squared residual at a point of k-space to what is usual around it.
// A spike spreads over two points each way once the oversampled rows are dropped, so those are left out.
func (m *slice) spikiness() (worst float64) {
	const nearest, furthest = 3, 6
	powers := make([]float64, m.Rows)
	for _, line := range m.residualLines(m.scan.measured) {
		clear(powers)
		for coil := range slices.Chunk(line, m.Rows) {
			for r, v := range coil {
				powers[r] += float64(power(v))
			}
		}
		least := m.noise * float64(len(m.data))
		for r, p := range powers {
			around := 0.0
			for distance := nearest; distance <= furthest; distance++ {
				around += powers[wrap(r-distance, m.Rows)] + powers[wrap(r+distance, m.Rows)]
			}
			worst = max(worst, p/(least+around/(2*(furthest-nearest+1))))
		}
	}
	return worst
}

// weakestCoil is the least energy that any coil has in any line, over the mean of the coils in that line.
func (d *lines) weakestCoil() float64 {
	const silent = 1e-6
	weakest, energies := 1.0, make([]float64, d.Coils)
	for line := range d.measured {
		for coil := range energies {
			energies[coil] = energy(d.readout(line, coil))
		}
		if sum := floats.Sum(energies); sum > 0 {
			weakest = min(weakest, slices.Min(energies)*float64(d.Coils)/sum)
		}
	}
	return max(weakest, silent)
}
