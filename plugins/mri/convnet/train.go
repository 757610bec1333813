package convnet

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
)

// A Lesson draws input planes and the planes that should come out. Every draw has the same size.
// It is called from several goroutines at once.
type Lesson func(random *rand.Rand) (inputs, targets []kernel.Rows)

// Batch is the number of lessons in a step.
const Batch = 2

// Train returns the network after so many steps of least squares, whose size falls from firstRate to zero.
// The result does not depend on the number of processors.
func (n Net) Train(ctx context.Context, steps int, firstRate float64, lesson Lesson) (Net, error) {
	const inertia, decay, warmUp = 0.9, 0.02, 20
	n.Weights = slices.Clone(n.Weights)
	s, momentum := n.Shape, make([]float32, n.Size())
	var workers [Batch]worker
	for i := range workers {
		workers[i] = worker{gradient: make([]float32, s.Size()), random: rand.New(rand.NewPCG(1, uint64(i)))}
	}
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		parallel.For(Batch, func(i int) { workers[i].backpropagate(n, lesson) })
		gradient := workers[0].gradient
		for _, p := range workers[1:] {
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

// Random returns a network with random weights, but for the last layer's, so that its output is zero.
func Random(s Shape) Net {
	n, source := Net{s, make([]float32, s.Size())}, rand.New(rand.NewPCG(0, 0))
	for l := range s.layers() - 1 {
		sd, weights := 1/math.Sqrt(float64(taps*s.channels(l))), s.of(n.Weights, l)
		for i := range weights {
			weights[i] = float32(sd * source.NormFloat64())
		}
	}
	return n
}

// A worker computes the gradient for one member of the batch.
type worker struct {
	*pass
	targets  channels
	gradient []float32
	random   *rand.Rand
}

// backpropagate divides the gradient by the size of the targets, so that weak ones count as much as strong ones.
func (p *worker) backpropagate(n Net, lesson Lesson) {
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
