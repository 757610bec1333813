package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/suffice-acq/suffice/sdk/posterior/draws"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/radix"
)

// normalScores holds Φ⁻¹((r − ⅜)/(n + ¼)) for the ranks r = 1, 1½, 2, … n.
func normalScores(n int) []float64 {
	scores := make([]float64, 2*n)
	for i := range n {
		scores[i] = mathext.NormalQuantile((1 + float64(i)/2 - 0.375) / (float64(n) + 0.25))
		scores[2*n-2-i] = -scores[i]
	}
	return scores
}

// A ranker replaces values by the normal scores of their ranks. Ties share the mean of their ranks.
type ranker struct {
	scores         []float64
	order, spare   []uint64 // the index of a value is in the low half
	sorted, folded []float64
}

func newRanker(n int, scores []float64) ranker {
	return ranker{scores, make([]uint64, n), make([]uint64, n), make([]float64, n), make([]float64, n)}
}

func (r *ranker) sort(values []float64) draws.Marginal {
	radix.Sort(r.sorted, values, r.order, r.spare)
	return r.sorted
}

// normalise sets dst to the scores of the values last sorted.
func (r *ranker) normalise(dst []float64) { r.assign(dst, r.sorted, r.order) }

// normaliseFolded does so for their distances from the median, whose order is a merge of the two sides.
func (r *ranker) normaliseFolded(dst []float64, median float64) {
	above, _ := slices.BinarySearch(r.sorted, median)
	below := above - 1
	for i := range r.sorted {
		next := above
		if above == len(r.sorted) || below >= 0 && median-r.sorted[below] < r.sorted[above]-median {
			next = below
			below--
		} else {
			above++
		}
		r.folded[i], r.spare[i] = math.Abs(r.sorted[next]-median), r.order[next]
	}
	r.assign(dst, r.folded, r.spare)
}

func (r *ranker) assign(dst, sorted []float64, order []uint64) {
	for from, to := 0, 1; from < len(sorted); to++ {
		if to < len(sorted) && sorted[to] == sorted[from] {
			continue
		}
		for _, key := range order[from:to] {
			dst[uint32(key)] = r.scores[from+to-1]
		}
		from = to
	}
}
