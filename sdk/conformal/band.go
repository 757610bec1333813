package conformal

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A band is one metric of one case: the quantiles of its samples, and its truth.
type band struct {
	low, high float64 // the quantiles; infinite on a side that is not bounded, and finite otherwise
	width     float64 // between the two quantiles, whatever the side; never 0, so that it can divide
	truth     float64
	score     float64 // the least offset at which the interval holds the truth
}

func newBand(samples []float64, side Side, alpha float64) band {
	if side == Both {
		alpha /= 2
	}
	sorted := slices.Sorted(slices.Values(samples))
	held := func(p float64) float64 { return min(max(interpolate(sorted, p), hopeless), -hopeless) }
	b := band{low: held(alpha), high: held(1 - alpha)}
	b.width = max(b.high-b.low, 1e-12*math.Abs(b.high), 1e-100)
	switch side {
	case Lower:
		b.high = math.Inf(1)
	case Upper:
		b.low = math.Inf(-1)
	}
	return b
}

func (b band) against(truth float64) band {
	b.truth, b.score = truth, math.Inf(-1)
	if finite(b.low) {
		b.score = b.low - truth
	}
	if finite(b.high) {
		b.score = max(b.score, truth-b.high)
	}
	return b
}

// interval rounds outwards. A negative offset can make the ends cross, and then they meet in the middle.
func (b *band) interval(offset float64) Interval {
	if !finite(offset) {
		return Interval{Number(math.Inf(-1)), Number(math.Inf(1))}
	}
	low := b.low - offset - 1e-15*(math.Abs(b.low)+math.Abs(offset))
	high := b.high + offset + 1e-15*(math.Abs(b.high)+math.Abs(offset))
	if low > high {
		low = (b.low + b.high) / 2
		high = low
	}
	return Interval{Number(low), Number(high)}
}

// widthOf is the length of an interval, with the truth in place of an end that is not bounded.
func (b *band) widthOf(i Interval) float64 {
	switch {
	case !finite(b.high):
		return b.truth - float64(i.Low)
	case !finite(b.low):
		return float64(i.High) - b.truth
	}
	return float64(i.High - i.Low)
}

// bands are scores made ready for one interval spec.
type bands struct {
	spec   IntervalSpec
	places []int    // the metric of each extent
	all    [][]band // by case and extent; subsets share it
	cases  []int    // the rows of all that belong to this set
	groups grouping
}

func newBands(s Scores, spec IntervalSpec) (bands, error) {
	like := Spec{Alpha: spec.Alpha, Confidence: spec.Confidence}
	for _, e := range spec.Extents {
		if e.Side != Lower && e.Side != Upper && e.Side != Both {
			return bands{}, input.Unknown("side", string(e.Side), []string{string(Lower), string(Upper), string(Both)})
		}
		like.Targets = append(like.Targets, Target{Metric: e.Metric})
	}
	places, err := s.locate(like)
	if err != nil {
		return bands{}, err
	}
	if spec.Round < 0 || spec.Round >= s.rounds() {
		return bands{}, input.Errorf("there is no round %d; the scores have rounds 1 to %d", spec.Round+1, s.rounds())
	}
	b := bands{spec, places, rows(make([]band, len(s.Cases)*len(places)), len(s.Cases)), make([]int, len(s.Cases)), s.groups()}
	for i, c := range s.Cases {
		b.cases[i] = i
		for k, m := range places {
			b.all[i][k] = newBand(c.Rounds[spec.Round].Samples[m], spec.Extents[k].Side, spec.Alpha).against(c.Truth[spec.Round][m])
		}
	}
	return b, nil
}

func (b bands) subset(groups []int) bands {
	b.cases, b.groups = subset(b.cases, b.groups, groups)
	return b
}

// scores are those of one extent, by case.
func (b bands) scores(k int) []float64 {
	scores := make([]float64, len(b.cases))
	for i, c := range b.cases {
		scores[i] = b.all[c][k].score
	}
	return scores
}
