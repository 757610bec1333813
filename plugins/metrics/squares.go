package metrics

import "math"

// newPSNR scores 10 log₁₀(peak² / mean (x − y)²), which is infinite for equal images.
func newPSNR[T float](x plane) func([]T) float64 {
	pixels := float64(x.region.size())
	return func(y []T) float64 {
		misfit, _ := squares(x, y)
		return 10 * math.Log10(x.peak*x.peak*pixels/misfit)
	}
}

// newNMSE scores Σ (x − y)² / Σ y², which is zero for equal images, even blank ones.
func newNMSE[T float](x plane) func([]T) float64 {
	return func(y []T) float64 {
		misfit, energy := squares(x, y)
		if misfit == 0 {
			return 0
		}
		return misfit / energy
	}
}

// squares returns Σ (x − y)² and Σ y² over the region.
func squares[T float](x plane, y []T) (misfit, energy float64) {
	for _, s := range x.region {
		xs := x.pixels[s.row*x.columns:][s.from:s.to]
		ys := y[s.row*x.columns+s.from:][:len(xs)]
		for i, u := range xs {
			v := float64(ys[i])
			misfit += (u - v) * (u - v)
			energy += v * v
		}
	}
	return misfit, energy
}
