package radiomap

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
)

// A Row is one transmission from a known place.
type Row struct {
	Point  geo.Point
	Group  int       // counted from 0
	Levels []float32 // by sensor: a level, Silent or Unknown
}

// What a row holds in place of a level.
var (
	Silent  = float32(math.Inf(-1)) // the sensor listened, and heard nothing
	Unknown = float32(math.NaN())   // it was down, or not asked
)

func isNaN(level float32) bool { return math.IsNaN(float64(level)) }

func isHeard(level float32) bool { return level > Silent }

// A site is the rows within one of the smallest cells, so that a place visited a thousand times costs no more than another.
type site struct {
	Point geo.Point
	Rows  float64
}

// A survey is some rows, gathered into sites.
type survey struct {
	sites  []site
	siteOf []int // by row; -1 for one that is left out
}

func gather(rows []Row, step float64, keep func(Row) bool) *survey {
	v, index := &survey{siteOf: slices.Repeat([]int{-1}, len(rows))}, map[square]int{}
	for r, row := range rows {
		if !keep(row) {
			continue
		}
		home := squareOf(row.Point, step, 0)
		i, ok := index[home]
		if !ok {
			i = len(v.sites)
			index[home], v.sites = i, append(v.sites, site{})
		}
		s := &v.sites[i]
		s.Rows++
		s.Point.X += (row.Point.X - s.Point.X) / s.Rows
		s.Point.Y += (row.Point.Y - s.Point.Y) / s.Rows
		v.siteOf[r] = i
	}
	return v
}

func everyRow(Row) bool { return true }

// average turns values by row into their means by site. NaN is passed over, and stands for a site with no value.
func (v *survey) average(values []float32) []float32 {
	sums, counts := make([]float32, len(v.sites)), make([]float32, len(v.sites))
	for r, value := range values {
		if i := v.siteOf[r]; i >= 0 && !isNaN(value) {
			sums[i] += value
			counts[i]++
		}
	}
	for i := range sums {
		sums[i] /= counts[i]
	}
	return sums
}

// averageResiduals is like average, but gives a site with no value the residual 0.
func (v *survey) averageResiduals(residuals []float32) []float32 {
	means := v.average(residuals)
	for i, mean := range means {
		if isNaN(mean) {
			means[i] = 0
		}
	}
	return means
}

// scales returns the extent of a survey, how far its places usually lie from the next, and how far from it the rows of
// a new group may be expected.
func scales(rows []Row) (extent, spacing, gap float64) {
	const tiny = 1e-3 // metres, for a survey of one place
	var farthest, spacings, gaps []float64
	distances := make([]float64, len(rows))
	for _, row := range thin(rows, 100) {
		next, foreign := math.Inf(1), math.Inf(1)
		for i, other := range rows {
			distances[i] = row.Point.Distance(other.Point)
			if distances[i] > 0 {
				next = min(next, distances[i])
			}
			if other.Group != row.Group {
				foreign = min(foreign, distances[i])
			}
		}
		farthest, spacings, gaps = append(farthest, quantile(thin(distances, 200), 0.9)), append(spacings, next), append(gaps, foreign)
	}
	extent = max(quantile(farthest, 0.5), tiny)
	return extent, min(quantile(spacings, 0.5), extent/10), min(2*quantile(gaps, 0.95), extent)
}

// thin keeps at most n items, evenly spaced.
func thin[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	kept := make([]T, n)
	for i := range kept {
		kept[i] = items[i*len(items)/n]
	}
	return kept
}

func quantile(values []float64, p float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return sorted[int(p*float64(len(values)-1))]
}
