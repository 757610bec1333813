package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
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

// sample hands each of count samples to use, from several goroutines at once.
func (s *spread) sample(random *normals, count int, use func(n int, plane []float32)) {
	const teams = 4
	weights, streams := blend(count, s.errors.Count, random), random.split(teams)
	parallel.For(teams, func(team int) {
		plane, spare := s.Plane(), s.Image()
		for n := team; n < count; n += teams {
			s.draw(plane, weights[n], spare, streams[team])
			use(n, plane)
		}
	})
}

// draw sets dst to a sample, whose error is the given combination of the solves.
func (s *spread) draw(dst, weights []float32, spare encoding.Image, random *normals) {
	kernel.Mix(kernel.Dense(dst, 1), weights, s.errors.Data, kernel.Offsets(s.errors.Count, s.errors.Stride))
	random.fill(spare)
	kernel.MulAdd(dst, s.along, spare.Re())
	kernel.Combine(dst, 1, dst, 1, s.length, 0)
	kernel.Mul(dst, dst, dst)
	across := spare.Im()
	kernel.Mul(across, across, s.jitter)
	kernel.Combine(across, 1, across, 1, s.across, 0)
	kernel.MulAdd(dst, across, across)
	kernel.Root(dst, dst)
}

// blend gives the weights of the solves in each sample. Weights of unit length make every sample a draw from the
// posterior. The first samples take one solve each.
func blend(samples, solves int, random *normals) [][]float32 {
	weights := slices.Collect(slices.Chunk(make([]float32, samples*solves), solves))
	for i, w := range weights {
		if i < solves {
			w[i] = 1
			continue
		}
		random.fill(w)
		kernel.Affine(w, float32(1/math.Sqrt(kernel.Dot(w, w))), w, 0)
	}
	return weights
}
