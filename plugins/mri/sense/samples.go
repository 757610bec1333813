package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
)

// estimate is the posterior mean, from E[r]² = E[r²] − Var r with the variance taken to first order.
func (s *spread) estimate() []float32 {
	total, variance := s.Plane(), s.Plane()
	for _, term := range []struct{ mean, sd, more []float32 }{{s.length, s.along, s.variance}, {s.across, s.jitter, s.Plane()}} {
		v, square := slices.Clone(term.more), s.Plane()
		kernel.MulAdd(v, term.sd, term.sd)
		kernel.Mul(square, term.mean, term.mean)
		kernel.MulAdd(variance, square, v)
		kernel.Combine(square, 1, square, 1, v, 0)
		kernel.Combine(total, 1, total, 1, square, 0)
	}
	kernel.Div(variance, variance, total)
	kernel.Combine(total, 1, total, -1, variance, 0)
	kernel.Root(total, total)
	return total
}

// sample fills each row of dst with a sample, as the scan exports it. It spoils the spread.
func (s *spread) sample(dst kernel.Rows, of *scan, random *normals) {
	const piece = 1024 // pixels, so that all their samples stay in the cache
	planes := [][]float32{s.length, s.along, s.across, s.jitter, s.variance}
	for i := range s.errors.Count {
		planes = append(planes, s.errors.Row(i))
	}
	if s.second != nil {
		planes = append(planes, s.second)
	}
	for _, plane := range planes {
		copy(plane, of.crop(s.spare[:dst.Width], plane))
	}
	weights, streams := blend(dst.Count, s.errors.Count, random), random.split((dst.Width+piece-1)/piece)
	parallel.For(len(streams), func(i int) {
		part := dst
		part.Data, part.Width = dst.Data[i*piece:], min(piece, dst.Width-i*piece)
		s.draw(part, i*piece, weights, float32(of.unit), streams[i])
	})
}

// draw fills dst with samples of the pixels from the given one on. Their errors are the given combinations of the solves.
//
// At each pixel the changes of length are scaled to have just the variance that they should, so that a few samples
// give as smooth a map of it as many would.
func (s *spread) draw(dst kernel.Rows, at int, weights []float32, unit float32, random *normals) {
	noise, gain := make([]float32, dst.Width), make([]float32, dst.Width)
	kernel.Mix(dst, weights, s.errors.Data[at:], kernel.Offsets(s.errors.Count, s.errors.Stride))
	for n := range dst.Count {
		kernel.MulAdd(dst.Row(n), s.along[at:], random.fill(noise))
		kernel.MulAdd(gain, dst.Row(n), dst.Row(n))
	}
	kernel.Affine(gain, 1/float32(dst.Count), gain, tiny*tiny)
	variance := s.variance[at:][:dst.Width]
	kernel.MulAdd(variance, s.along[at:], s.along[at:])
	kernel.Div(gain, variance, gain)
	kernel.Root(gain, gain)
	for n := range dst.Count {
		sample, across := dst.Row(n), random.fill(noise)
		kernel.Mul(sample, sample, gain)
		kernel.Combine(sample, 1, sample, 1, s.length[at:], 0)
		kernel.Mul(sample, sample, sample)
		kernel.Mul(across, across, s.jitter[at:])
		kernel.Combine(across, 1, across, 1, s.across[at:], 0)
		kernel.MulAdd(sample, across, across)
		kernel.Root(sample, sample)
		if s.second != nil {
			kernel.MulAdd(sample, s.second[at:], random.fill(noise))
		}
		kernel.Affine(sample, unit, sample, 0)
	}
}

// blend gives the weights of the solves in each sample, one sample after the other. Weights of unit length make every
// sample a draw from the posterior. The first samples take one solve each.
func blend(samples, solves int, random *normals) []float32 {
	weights := make([]float32, samples*solves)
	for i := range samples {
		w := weights[i*solves:][:solves]
		if i < solves {
			w[i] = 1
			continue
		}
		random.fill(w)
		kernel.Affine(w, float32(1/math.Sqrt(kernel.Dot(w, w))), w, 0)
	}
	return weights
}
