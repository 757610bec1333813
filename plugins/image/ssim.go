package image

import "github.com/suffice-acq/suffice/internal/numeric/kernel"

const (
	window = kernel.Window
	reach  = window / 2
)

// similarity is the mean, over the windows that are centred in the region, of
//
//	(2 μx μy + C₁) (2 σxy + C₂) / ((μx² + μy² + C₁) (σx² + σy² + C₂))
//
// with sample covariances, C₁ = (0.01 peak)² and C₂ = (0.03 peak)². The kernel works on a window's sums instead of
// its means, for which the constants become n² C₁ and n (n − 1) C₂, with n pixels in a window.
func similarity(x plane, y []float32, peak float64) float64 {
	const n = window * window
	c1, c2 := n*n*1e-4*peak*peak, n*(n-1)*9e-4*peak*peak
	band, blank, windows := kernel.NewColumns(x.columns), make([]float32, x.columns), float64(x.region.size())
	first, total := x.region[0].row-reach, 0.0
	row := first // the next one to enter the band
	for _, s := range x.region {
		for ; row <= s.row+reach; row++ {
			oldX, oldY := blank, blank
			if old := row - window; old >= first {
				oldX, oldY = x.pixels[old*x.columns:], y[old*x.columns:]
			}
			band.Slide(x.pixels[row*x.columns:], y[row*x.columns:], oldX, oldY)
		}
		total += band.Similarity(s.from-reach, s.to-reach, c1, c2)
	}
	return total / windows
}
