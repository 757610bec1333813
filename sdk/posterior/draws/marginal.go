package draws

import (
	"math"

	"github.com/suffice-acq/suffice/sdk/posterior/internal/radix"
)

// A Marginal is at least one draw of one quantity, in ascending order. Levels and probabilities lie in [0, 1].
type Marginal []float64

// NewMarginal sorts a copy of the values.
func NewMarginal(values []float64) Marginal {
	n := len(values)
	sorted, order := make([]float64, n), make([]uint64, 2*n)
	radix.Sort(sorted, values, order[:n], order[n:])
	return sorted
}

// An Interval is a closed range of values.
type Interval struct{ Low, High float64 }

// Excess is how far x lies outside the interval; 0 or less if it is inside.
func (i Interval) Excess(x float64) float64 { return max(i.Low-x, x-i.High) }

// Quantile interpolates linearly between draws, as NumPy does.
func (m Marginal) Quantile(p float64) float64 {
	whole, fraction := math.Modf(min(max(p, 0), 1) * float64(len(m)-1))
	below, above := m[int(whole)], m[min(int(whole)+1, len(m)-1)]
	return below + fraction*(above-below)
}

// EqualTailed leaves out (1 − level)/2 on each side.
func (m Marginal) EqualTailed(level float64) Interval {
	return Interval{m.Quantile((1 - level) / 2), m.Quantile((1 + level) / 2)}
}

// HighestDensity is the shortest interval that holds that share of the draws.
func (m Marginal) HighestDensity(level float64) Interval {
	span, best := min(max(int(level*float64(len(m))), 0), len(m)-1), 0
	for i := range len(m) - span {
		if m[i+span]-m[i] < m[best+span]-m[best] {
			best = i
		}
	}
	return Interval{m[best], m[best+span]}
}

// CRPS is the continuous ranked probability score, E|X − truth| − ½E|X − X′|. Lower is better.
func (m Marginal) CRPS(truth float64) (score float64) {
	n := float64(len(m))
	for i, v := range m {
		score += math.Abs(v-truth)/n - (2*float64(i)+1-n)*(v-truth)/(n*n)
	}
	return score
}
