package study

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// The published methods that model the dependence between the metrics' scores. They are here to be compared with.
// Like their papers, they treat every case as independent and have no confidence.

// marginals holds the sorted scores of each metric.
type marginals [][]float64

func newMarginals(b conformal.Bands) marginals {
	m := make(marginals, len(b.Spec().Extents))
	for k := range m {
		m[k] = b.Scores(k)
		slices.Sort(m[k])
	}
	return m
}

// ranks gives, by case and metric, the place of the first sorted score that is not below the case's.
func (m marginals) ranks(b conformal.Bands) [][]int {
	ranks := slices.Collect(slices.Chunk(make([]int, b.Cases()*len(m)), len(m)))
	for k, sorted := range m {
		for i, score := range b.Scores(k) {
			ranks[i][k], _ = slices.BinarySearch(sorted, score)
		}
	}
	return ranks
}

// at gives the scores at those places; +∞ past the end.
func (m marginals) at(places []int) []float64 {
	offsets := slices.Repeat([]float64{math.Inf(1)}, len(m))
	for k, place := range places {
		if place < len(m[k]) {
			offsets[k] = m[k][place]
		}
	}
	return offsets
}

// diagonal is the least place, the same for every metric, within which the needed number of cases lie.
func diagonal(ranks [][]int, needed int) []int {
	worst := make([]int, len(ranks))
	for i, r := range ranks {
		worst[i] = slices.Max(r)
	}
	slices.Sort(worst)
	return slices.Repeat([]int{worst[min(max(needed, 1), len(worst))-1]}, len(ranks[0]))
}

// empiricalCopula finds the common level at which the empirical copula of the scores reaches 1 − α
// (Messoudi, Destercke and Rousseau).
func empiricalCopula(_, b conformal.Bands) []float64 {
	m := newMarginals(b)
	return m.at(diagonal(m.ranks(b), conformal.Rank(b.Cases()-1, b.Spec().Alpha)))
}

// searchedCopula takes the marginals from one set, and on the other looks for the levels of least sum that cover
// 1 − α (Sun and Yu 2024). It drops, one at a time, the case that lets the sum fall most.
func searchedCopula(tuning, b conformal.Bands) []float64 {
	m := newMarginals(tuning)
	ranks := m.ranks(b)
	for needed := conformal.Rank(len(ranks), b.Spec().Alpha); ; {
		top, second, owner := make([]int, len(m)), make([]int, len(m)), make([]int, len(m))
		for i, r := range ranks {
			for k, rank := range r {
				if second[k] = max(second[k], min(top[k], rank)); rank > top[k] {
					top[k], owner[k] = rank, i
				}
			}
		}
		if len(ranks) <= needed {
			return m.at(top)
		}
		best := 0
		for k := range top {
			// Among equal gains the highest level goes first.
			if gain, most := top[k]-second[k], top[best]-second[best]; gain > most || gain == most && top[k] > top[best] {
				best = k
			}
		}
		ranks = slices.Delete(ranks, owner[best], owner[best]+1)
	}
}

// correctedCopula takes the 1 − α point of a fitted copula, and corrects it by one step along its influence function,
// (1 − α − 1{U ≤ u}) over the copula's slope (Park and Cho 2025).
func correctedCopula(_, b conformal.Bands) []float64 {
	m, alpha, n := newMarginals(b), b.Spec().Alpha, float64(b.Cases())
	ranks := m.ranks(b)
	largest := gaussianMaxima(ranks)
	quantile := func(p float64) float64 { return distuv.UnitNormal.CDF(stat.Quantile(p, stat.LinInterp, largest, nil)) }
	step := min(alpha, 1-alpha) / 2
	plugIn, inverseSlope := quantile(1-alpha), (quantile(1-alpha+step)-quantile(1-alpha-step))/(2*step)
	within := 0.0
	for _, r := range ranks {
		if float64(slices.Max(r)+1) <= plugIn*(n+1) {
			within++
		}
	}
	level := plugIn + (1-alpha-within/n)*inverseSlope
	return m.at(slices.Repeat([]int{max(int(math.Ceil(level*(n+1)))-1, 0)}, len(m)))
}

// gaussianMaxima fits a Gaussian copula to ranks, and returns the sorted maxima of draws from it.
func gaussianMaxima(ranks [][]int) []float64 {
	metrics := len(ranks[0])
	normal := mat.NewDense(len(ranks), metrics, nil)
	normal.Apply(func(i, k int, _ float64) float64 {
		return distuv.UnitNormal.Quantile(float64(ranks[i][k]+1) / float64(len(ranks)+1))
	}, normal)
	var correlation mat.SymDense
	stat.CorrelationMatrix(&correlation, normal, nil)
	for j := range metrics {
		for k := range j {
			r := correlation.At(j, k) * (1 - 1e-6) // keeps it positive definite
			if math.IsNaN(r) {
				r = 0 // one of the two is constant
			}
			correlation.SetSym(j, k, r)
		}
	}
	copula, _ := distmv.NewNormal(make([]float64, metrics), &correlation, rand.NewPCG(1, 1))
	largest, draw := make([]float64, 4000), make([]float64, metrics)
	for i := range largest {
		largest[i] = slices.Max(copula.Rand(draw))
	}
	slices.Sort(largest)
	return largest
}
