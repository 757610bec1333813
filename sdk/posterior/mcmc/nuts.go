package mcmc

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
)

// NUTS is the No-U-Turn sampler (Hoffman and Gelman 2014), with multinomial choice along the trajectory
// (Betancourt 2017).
type NUTS struct {
	Target
	Tuning
	// Depth is the most times that a trajectory doubles; 10 if zero.
	Depth int
}

const defaultDepth = 10

// depthAt keeps trajectories short early in warm-up, when the metric is poor and gradients teach it as well.
func depthAt(share float64, depth int) int {
	if share < 0.35 {
		return min(depth, 5)
	}
	return depth
}

// Start implements [Sampler].
func (s NUTS) Start(ctx context.Context, rng *rand.Rand, warmup int) (Chain, error) {
	if s.Depth < 0 || s.Depth > 20 {
		return nil, input.Errorf("the depth of NUTS must lie between 1 and 20, not %d", s.Depth)
	}
	w, err := newWalker(s.Target, rng, true)
	if err != nil {
		return nil, err
	}
	n, depth := s.Dimension(), cmp.Or(s.Depth, defaultDepth)
	c := &noUTurn{walker: w, whole: newSpan(n), added: newSpan(n), halves: make([]*span, depth)}
	for i := range c.ends {
		c.ends[i] = end{newPoint(n, true), make([]float64, n)}
	}
	return c, w.warmUp(ctx, warmup, s.Tuning, hamiltonianPlan(n, func(share float64) Move { return c.move(depthAt(share, depth)) }))
}

// A span is a stretch of a trajectory, in the order in which it was built.
type span struct {
	first, last, sum []float64 // of the momenta
	choice           point
	logWeight        float64
}

func newSpan(n int) *span {
	return &span{first: make([]float64, n), last: make([]float64, n), sum: make([]float64, n), choice: newPoint(n, true)}
}

// An end is where a trajectory can grow.
type end struct {
	point
	momentum []float64
}

type noUTurn struct {
	*walker
	ends         [2]end // forward and backward in time
	whole, added *span
	halves       []*span // the second half of a subtree, for each depth

	energy, acceptance, leaves float64
	divergent                  bool
}

func (c *noUTurn) Step(context.Context) (Move, error) { return c.move(len(c.halves)), nil }

func (c *noUTurn) move(depths int) Move {
	c.energy, c.acceptance, c.leaves, c.divergent = c.launch(), 0, 0, false
	for i := range c.ends {
		c.ends[i].set(c.here)
		copy(c.ends[i].momentum, c.noise)
	}
	c.whole.start(&c.ends[0], 0)
	straight, side := true, 0
	for depth := 0; depth < depths && straight; depth++ {
		if c.rng.Uint64()&1 == 1 {
			side = 1 - side
			c.whole.first, c.whole.last = c.whole.last, c.whole.first
		}
		// The new half is favoured over the old, which carries the chain further.
		straight = c.build(c.added, depth, side) && c.whole.join(c.added, c.rng.Float64() < probability(c.added.logWeight-c.whole.logWeight))
	}
	c.here, c.whole.choice = c.whole.choice, c.here
	return Move{Acceptance: c.acceptance / c.leaves, Divergent: c.divergent, Saturated: straight}
}

// build takes 2^depth steps from one end. It reports false if they turn back or diverge, and must then be dropped.
func (c *noUTurn) build(into *span, depth, side int) bool {
	if depth == 0 {
		e := &c.ends[side]
		logWeight := c.energy - c.leapfrog(&e.point, e.momentum, c.step*float64(1-2*side))
		c.acceptance += probability(logWeight)
		c.leaves++
		c.divergent = -logWeight > divergence
		into.start(e, logWeight)
		return !c.divergent
	}
	if c.halves[depth] == nil {
		c.halves[depth] = newSpan(c.Dimension())
	}
	second := c.halves[depth]
	return c.build(into, depth-1, side) && c.build(second, depth-1, side) &&
		into.join(second, c.rng.Float64()*(1+math.Exp(into.logWeight-second.logWeight)) < 1)
}

func (s *span) start(e *end, logWeight float64) {
	copy(s.first, e.momentum)
	copy(s.last, e.momentum)
	copy(s.sum, e.momentum)
	s.choice.set(e.point)
	s.logWeight = logWeight
}

// join appends next, taking its choice if told to, and reports whether the result still runs straight.
// It also tests each part with the nearest point of the other, or a turn at the seam would go unseen.
func (s *span) join(next *span, take bool) bool {
	if take {
		s.choice, next.choice = next.choice, s.choice
	}
	s.logWeight = max(s.logWeight, next.logWeight) + math.Log(1+math.Exp(-math.Abs(s.logWeight-next.logWeight)))
	straight := runsStraight(s.sum, next.sum, s.first, next.last) &&
		runsStraight(s.sum, next.first, s.first, next.first) && runsStraight(s.last, next.sum, s.last, next.last)
	kernel.AddScaled(s.sum, 1, next.sum)
	s.last, next.last = next.last, s.last
	return straight
}

// runsStraight reports whether the momenta at both ends point along a + b.
func runsStraight(a, b, first, last []float64) bool {
	return kernel.Dot64(a, first)+kernel.Dot64(b, first) > 0 && kernel.Dot64(a, last)+kernel.Dot64(b, last) > 0
}
