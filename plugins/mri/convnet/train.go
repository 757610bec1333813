package convnet

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
)

// A Lesson draws input planes and the planes that should come out. Every draw has the same size.
// It is called from several goroutines at once.
type Lesson func(random *rand.Rand) (inputs, targets []kernel.Rows)

// Batch is the number of lessons in a step.
const Batch = 2

// Train fits a network by least squares. The result does not depend on the number of processors.
func Train(ctx context.Context, s Shape, steps int, lesson Lesson) (Net, error) {
	const firstRate, inertia, decay, warmUp = 0.014, 0.9, 0.02, 20
	n, momentum := random(s), make([]float32, s.Size())
	var pupils [Batch]pupil
	for i := range pupils {
		pupils[i] = pupil{gradient: make([]float32, s.Size()), random: rand.New(rand.NewPCG(1, uint64(i)))}
	}
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		parallel.For(Batch, func(i int) { pupils[i].study(n, lesson) })
		gradient := pupils[0].gradient
		for _, p := range pupils[1:] {
			kernel.Combine(gradient, 1, gradient, 1, p.gradient, 0)
		}
		kernel.Combine(momentum, inertia, momentum, 1, gradient, 0)
		kernel.Combine(gradient, inertia, momentum, 1, gradient, 0)
		rate := float32(firstRate * min(float64(step+1)/warmUp, 1-float64(step)/float64(steps)))
		parallel.For(s.layers(), func(l int) {
			weights, direction := s.of(n.Weights, l), s.of(gradient, l)
			orthogonalise(kernel.Dense(direction, s.channels(l+1)))
			kernel.Combine(weights, 1-rate*decay, weights, -rate, direction, 0)
		})
	}
	return n, ctx.Err()
}

// random returns a network with random weights, but for the last layer's, so that its output is zero.
func random(s Shape) Net {
	n, source := Net{s, make([]float32, s.Size())}, rand.New(rand.NewPCG(0, 0))
	for l := range s.layers() - 1 {
		sd, weights := 1/math.Sqrt(float64(taps*s.channels(l))), s.of(n.Weights, l)
		for i := range weights {
			weights[i] = float32(sd * source.NormFloat64())
		}
	}
	return n
}

// A pupil computes the gradient for one member of the batch.
type pupil struct {
	*pass
	targets  channels
	gradient []float32
	random   *rand.Rand
}

// study divides the gradient by the size of the targets, so that weak ones count as much as strong ones.
func (p *pupil) study(n Net, lesson Lesson) {
	inputs, targets := lesson(p.random)
	if p.pass == nil {
		p.pass = newPass(n.Shape, inputs[0], true)
		p.targets = p.channels(folded * n.Outputs)
	}
	p.fold(p.seen[0], inputs)
	p.fold(p.targets, targets)
	p.forward(n, inTurn)
	weight := float32(1 / math.Sqrt(kernel.Dot(p.targets.all, p.targets.all)+1e-12))
	kernel.Combine(p.output.all, weight, p.output.all, -weight, p.targets.all, 0)
	p.backward(n, p.gradient)
}

// orthogonalise brings the singular values of a matrix near 1 by a Newton–Schulz iteration, so that a step moves
// equally far in all directions. This is the optimiser Muon, with its coefficients.
func orthogonalise(x kernel.Rows) {
	const a, b, c, iterations = 3.4445, -4.7750, 2.0315, 5
	n := x.Count
	gram, square, next := make([]float32, n*n), make([]float32, n*n), kernel.Dense(make([]float32, len(x.Data)), n)
	rows, small := kernel.Offsets(n, x.Stride), kernel.Offsets(n, n)
	kernel.Affine(x.Data, float32(1/math.Sqrt(kernel.Dot(x.Data, x.Data)+1e-30)), x.Data, 0)
	for range iterations {
		kernel.Correlate(gram, x, x.Data, rows)
		kernel.Mix(kernel.Dense(square, n), gram, gram, small)
		kernel.Combine(gram, b, gram, c, square, 0)
		kernel.Mix(next, gram, x.Data, rows)
		kernel.Combine(x.Data, a, x.Data, 1, next.Data, 0)
	}
}
