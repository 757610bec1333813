// Package draws holds draws from a posterior and summarises them: moments, credible intervals and regions, scores.
package draws

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/radix"
)

// A Set is the draws of several chains of equal length. Complex unknowns are in real form (see package operator).
type Set struct {
	Chains, Length, Dimension int
	Values                    []float64 // (chain, draw, coordinate)
}

// New allocates a set.
func New(chains, length, dimension int) Set {
	return Set{chains, length, dimension, make([]float64, chains*length*dimension)}
}

// Count is the number of draws in all chains.
func (s Set) Count() int { return s.Chains * s.Length }

// Draw is draw i, counted through one chain after another. It shares memory with s.
func (s Set) Draw(i int) []float64 { return s.Values[i*s.Dimension:][:s.Dimension] }

// Coordinate is a copy of coordinate j of every draw, one chain after another.
func (s Set) Coordinate(j int) []float64 {
	values := make([]float64, s.Count())
	for i := range values {
		values[i] = s.Values[i*s.Dimension+j]
	}
	return values
}

// Spaced is a copy of count draws, spaced evenly through the chains, as one chain.
func (s Set) Spaced(count int) Set {
	spaced := New(1, count, s.Dimension)
	for i := range count {
		copy(spaced.Draw(i), s.Draw(i*s.Count()/count))
	}
	return spaced
}

// Mean is the mean of each coordinate.
func (s Set) Mean() []float64 {
	mean := make([]float64, s.Dimension)
	for i := range s.Count() {
		kernel.AddScaled(mean, 1/float64(s.Count()), s.Draw(i))
	}
	return mean
}

// Variance is the variance of each coordinate, with divisor n − 1.
func (s Set) Variance() []float64 {
	m := NewMoments(s.Dimension)
	for i := range s.Count() {
		m.Add(s.Draw(i))
	}
	return m.Variance()
}

// Moments follows the mean and variance of vectors that it does not keep (Welford 1962).
type Moments struct {
	count         float64
	mean, squares []float64
}

// NewMoments starts with no vectors.
func NewMoments(dimension int) *Moments {
	return &Moments{mean: make([]float64, dimension), squares: make([]float64, dimension)}
}

// Add takes in a vector.
func (m *Moments) Add(x []float64) {
	m.count++
	share := 1 / m.count
	for j, v := range x {
		before := v - m.mean[j]
		m.mean[j] += share * before
		m.squares[j] += before * (v - m.mean[j])
	}
}

// Mean is the mean so far.
func (m *Moments) Mean() []float64 { return slices.Clone(m.mean) }

// Variance is the variance so far, with divisor n − 1.
func (m *Moments) Variance() []float64 {
	return floats.ScaleTo(make([]float64, len(m.squares)), 1/(m.count-1), m.squares)
}

// Marginal is the distribution of coordinate j.
func (s Set) Marginal(j int) Marginal {
	sorted, order := make([]float64, s.Count()), make([]uint64, 2*s.Count())
	radix.Sort(sorted, s.Coordinate(j), order[:s.Count()], order[s.Count():])
	return sorted
}

// A Marginal is at least one draw of one quantity, in ascending order. Levels and probabilities lie in [0, 1].
type Marginal []float64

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
