// Package draws holds draws from a posterior and summarises them: moments, credible intervals and regions, scores.
package draws

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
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

// Coordinates yields [Set.Coordinate] for each j from first up to last. It is quicker, since it copies a cache line of
// each draw at a time, and a slice is valid only until the next is yielded.
func (s Set) Coordinates(first, last int) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		block := kernel.NewMatrix(min(8, last-first), s.Count())
		for from := first; from < last; from += block.Rows {
			width := min(block.Rows, last-from)
			for i := range block.Cols {
				for k, v := range s.Values[i*s.Dimension+from:][:width] {
					block.Data[k*block.Stride+i] = v
				}
			}
			for k := range width {
				if !yield(from+k, block.Row(k)) {
					return
				}
			}
		}
	}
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
func (s Set) Marginal(j int) Marginal { return NewMarginal(s.Coordinate(j)) }
