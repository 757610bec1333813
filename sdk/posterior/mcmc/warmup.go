package mcmc

import (
	"cmp"
	"context"
	"math"

	"github.com/suffice-acq/suffice/sdk/input"
)

// Tuning overrides what a sampler would find for itself.
type Tuning struct {
	// Step, if positive, fixes the step size, and the metric with it.
	Step float64
	// Acceptance, if positive, is the rate that the step size aims at.
	Acceptance float64
	Metric     Metric
}

// A Metric says how much of the target's shape warm-up learns.
type Metric int

// The metrics.
const (
	// Correlated learns each coordinate's scale, and the correlations too if they are strong and the dimension allows.
	Correlated Metric = iota
	// Diagonal learns the scales alone.
	Diagonal
	// Unit learns nothing, which suits a target that has been whitened.
	Unit
)

// A plan is a sampler's part in its warm-up.
type plan struct {
	step       float64 // suits a standard normal
	mostStep   float64
	acceptance float64
	sweep      int // moves in an iteration
	// move is told what share of the warm-up is over.
	move func(share float64) Move
}

// warmUp tunes the step size throughout, and learns the metric from windows that grow by half.
// The last 15% tune the step size alone.
func (w *walker) warmUp(ctx context.Context, iterations int, t Tuning, p plan) error {
	if !(t.Step >= 0 && t.Step <= p.mostStep && t.Acceptance >= 0 && t.Acceptance < 1) {
		return input.Errorf("the step size must lie between 0 and %v, and the acceptance rate between 0 and 1", p.mostStep)
	}
	w.step = cmp.Or(t.Step, p.step)
	tuner, last := newStepTuner(w.step), iterations*85/100
	if t.Metric == Unit || t.Step > 0 {
		last = 0
	}
	for done, size := 0, 10; done < iterations; size += size / 2 {
		length, seen := iterations-done, (*window)(nil)
		if done+size <= last {
			if length = size; done+size*5/2 > last {
				length = last - done
			}
			const mostCorrelated = 500
			keep := t.Metric == Correlated && w.Dimension() > 1 && w.Dimension() <= min(mostCorrelated, length-10)
			seen = &window{record{keep: keep}, record{keep: keep}}
		}
		for end := done + length; done < end; done++ {
			for range p.sweep {
				if err := ctx.Err(); err != nil {
					return err
				}
				if move := p.move(float64(done) / float64(iterations)); t.Step == 0 {
					w.step = tuner.update(cmp.Or(t.Acceptance, p.acceptance)-move.Acceptance, p.mostStep)
				}
			}
			w.observe(seen)
		}
		if w.adopt(seen) {
			w.step, tuner = p.step, newStepTuner(p.step)
		}
	}
	if tuner.count > 0 {
		w.step = min(math.Exp(tuner.average), p.mostStep)
	}
	return nil
}

func (w *walker) observe(seen *window) {
	if seen == nil {
		return
	}
	if seen.positions.add(w.here.x); w.here.gradient != nil {
		w.Density(w.here.x, w.spare)
		seen.gradients.add(w.spare)
	}
}

func (w *walker) adopt(seen *window) bool {
	if seen == nil {
		return false
	}
	learned, ok := seen.learn()
	if ok {
		w.metric = learned
		w.evaluate(&w.here)
	}
	return ok
}

// A stepTuner finds the logarithm of a step size by dual averaging (Hoffman and Gelman 2014).
type stepTuner struct{ centre, count, shortfall, average float64 }

func newStepTuner(step float64) stepTuner { return stepTuner{centre: math.Log(step)} }

// update takes the wanted less the observed acceptance, and returns the next step size.
func (t *stepTuner) update(shortfall, most float64) float64 {
	const shrinkage, delay, leastLog = 0.1, 10, -300
	t.count++
	t.shortfall += (shortfall - t.shortfall) / (t.count + delay)
	root := math.Sqrt(t.count)
	next := min(max(t.centre-root/shrinkage*t.shortfall, leastLog), math.Log(most))
	t.average += (next - t.average) / (root * math.Sqrt(root))
	return min(math.Exp(next), most)
}

// unlimited is the greatest step size where there is no natural one. It keeps a flat density from overflowing.
const unlimited = 1e100
