package fourier

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// Forward2 replaces each rows × cols image in data by its centred, unitary transform,
// which NumPy writes fftshift(fft2(ifftshift(x), norm="ortho")).
func Forward2(data []complex64, rows, cols int) {
	Forward(data, cols, 1)
	Forward(data, rows, cols)
}

// Inverse2 undoes [Forward2].
func Inverse2(data []complex64, rows, cols int) {
	Inverse(data, cols, 1)
	Inverse(data, rows, cols)
}

// Forward is the centred, unitary transform along the middle axis of data, which has shape (any, n, inner).
// Index n/2 is the origin on both sides.
func Forward(data []complex64, n, inner int) { centred(data, n, inner, false) }

// Inverse undoes [Forward].
func Inverse(data []complex64, n, inner int) { centred(data, n, inner, true) }

func centred(data []complex64, n, inner int, inverse bool) {
	if len(data) == 0 {
		return
	}
	plan := For(n)
	from, to, transform := make([]int, n), make([]int, n), plan.Forward
	for j := range n {
		from[j], to[j] = wrap(j-n/2, n), plan.Slot(j-n/2)
	}
	if inverse {
		from, to, transform = to, from, plan.Inverse
	}
	x, scratch, scale := make([]kernel.Block, n), plan.Scratch(), float32(1/math.Sqrt(float64(n)))
	for first, count := 0, len(data)/n; first < count; first += kernel.Lanes {
		lanes := min(kernel.Lanes, count-first)
		vector := func(lane int) []complex64 { return data[(first+lane)/inner*n*inner+(first+lane)%inner:] }
		for lane := range lanes {
			v := vector(lane)
			for j, slot := range from {
				x[slot].Set(lane, v[j*inner])
			}
		}
		transform(x, scratch)
		kernel.Affine(kernel.Floats(x), scale, kernel.Floats(x), 0)
		for lane := range lanes {
			v := vector(lane)
			for j, slot := range to {
				v[j*inner] = x[slot].At(lane)
			}
		}
	}
}
