package image

import "math"

// newPSNR scores 10 log₁₀(peak² / mean (x − y)²), which is infinite for equal images.
func newPSNR(x plane) func([]float32) float64 {
	pixels := float64(x.region.size())
	return func(y []float32) float64 {
		misfit, _ := squares(x, y)
		return 10 * math.Log10(x.peak*x.peak*pixels/misfit)
	}
}

// newNMSE scores Σ (x − y)² / Σ y², which is zero for equal images, even blank ones.
func newNMSE(x plane) func([]float32) float64 {
	return func(y []float32) float64 {
		misfit, energy := squares(x, y)
		if misfit == 0 {
			return 0
		}
		return misfit / energy
	}
}

// squares returns Σ (x − y)² and Σ y² over the region.
func squares(x plane, y []float32) (misfit, energy float64) {
	for _, s := range x.region {
		xs := x.pixels[s.row*x.columns:][s.from:s.to]
		ys := y[s.row*x.columns+s.from:][:len(xs)]
		for i := range xs {
			u, v := float64(xs[i]), float64(ys[i])
			misfit += (u - v) * (u - v)
			energy += v * v
		}
	}
	return misfit, energy
}
