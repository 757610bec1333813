package conformal

import (
	"slices"
)

// Bands are scores made ready for one [IntervalSpec]: for each case and extent, the quantiles of its samples and its
// truth. Like a [Dataset], they are for trying other methods against that of [CalibrateIntervals].
type Bands struct{ b bands }

// NewBands validates and summarises scores.
func NewBands(s Scores, spec IntervalSpec) (Bands, error) {
	b, err := newBands(s, spec)
	return Bands{b}, err
}

// Spec is what the bands were made for.
func (b Bands) Spec() IntervalSpec { return b.b.spec }

// Cases counts the cases.
func (b Bands) Cases() int { return len(b.b.cases) }

// Groups counts the groups.
func (b Bands) Groups() int { return len(b.b.groups) }

// Subset has the cases of some groups, which are numbered in order of first appearance.
func (b Bands) Subset(groups []int) Bands { return Bands{b.b.subset(groups)} }

// Scores gives, for each case, the least offset at which the interval of extent k holds the truth.
func (b Bands) Scores(k int) []float64 { return b.b.scores(k) }

// Spread is the distance between the two quantiles of case i and extent k. It is never 0.
func (b Bands) Spread(i, k int) float64 { return b.b.all[b.b.cases[i]][k].width }

// Interval moves the quantiles of case i and extent k outwards by an offset. The width has the truth in place of an
// end that is not bounded.
func (b Bands) Interval(i, k int, offset float64) (interval Interval, truth, width float64) {
	band := &b.b.all[b.b.cases[i]][k]
	interval = band.interval(offset)
	return interval, band.truth, band.widthOf(interval)
}

// Quantile is the conformal quantile of one score for each case, by group. A confidence of 0 is none.
func (b Bands) Quantile(scores []float64, alpha, confidence float64) float64 {
	return level{alpha, confidence}.quantile(scores, b.b.groups)
}

// Minimax gives the offsets of [CalibrateIntervals].
func (b Bands) Minimax(tuning Bands) []float64 { return minimax(tuning.b, b.b) }

// minimax maps each metric's scores to a common scale, and calibrates their maximum there.
func minimax(tuning, calibration bands) []float64 {
	l, maps := calibration.spec.level(), tuning.maps()
	// ζ is at least what the first metric alone needs, so the many scores below that need not be mapped.
	least := maps[0].apply(l.quantile(calibration.scores(0), calibration.groups))
	if len(maps) == 1 {
		return []float64{maps[0].offset(least)}
	}
	worst, offsets := slices.Repeat([]float64{least}, len(calibration.cases)), make([]float64, len(maps))
	for k, f := range maps {
		low := f.invert(least)
		for i, c := range calibration.cases {
			if score := calibration.all[c][k].score; score > low {
				worst[i] = max(worst[i], f.apply(score))
			}
		}
	}
	zeta := l.quantile(worst, calibration.groups)
	for k, f := range maps {
		offsets[k] = f.offset(zeta)
	}
	return offsets
}

// maps sets each metric's sorted scores against normal quantiles.
func (b bands) maps() []normalMap {
	maps := make([]normalMap, len(b.spec.Extents))
	var levels []float64
	for k := range maps {
		scores := finiteSorted(b.scores(k))
		if len(levels) != len(scores) {
			levels = normalLevels(len(scores))
		}
		maps[k] = newNormalMap(scores, slices.Clone(levels))
	}
	return maps
}
