package conformal

import (
	"math"
	"slices"
)

// Minimax is the method of [CalibrateIntervals] and, at each round, of [Calibrate].
const Minimax = "minimax"

// A method makes the bounds of one round hold together. docs/bounds.md says where each departs from its paper.
type method struct {
	name  string
	valid bool // it has a finite-sample guarantee, whatever the dependence between metrics
	tunes bool // the others calibrate on the tuning cases too
	// offsets gives one offset for each extent.
	offsets func(tuning, calibration bands) []float64
	// unit, if set, scales the offset for a band, given the first band of its case.
	unit func(b, first band) float64
}

var methods = []method{
	{name: Minimax, valid: true, tunes: true, offsets: minimax},
	{name: "bonferroni", valid: true, offsets: separately(func(alpha, k float64) float64 { return alpha / k })},
	{name: "independence", offsets: separately(func(alpha, k float64) float64 { return 1 - math.Pow(1-alpha, 1/k) })},
	{name: "messoudi", offsets: empiricalCopula},
	{name: "sampson-chan", valid: true, offsets: widthNormalised, unit: relativeWidth},
	{name: "sun-yu", tunes: true, offsets: searchedCopula},
	{name: "park-cho", offsets: correctedCopula},
}

// Methods lists the ways to bound several metrics at one round that a study can measure.
func Methods() []string {
	names := make([]string, len(methods))
	for i, m := range methods {
		names[i] = m.name
	}
	return names
}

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

// separately calibrates each of k metrics alone, at a share of α.
func separately(share func(alpha, k float64) float64) func(_, calibration bands) []float64 {
	return func(_, b bands) []float64 {
		offsets := make([]float64, len(b.places))
		l := level{alpha: share(b.spec.Alpha, float64(len(offsets)))}
		if b.spec.Confidence > 0 {
			l.confidence = 1 - share(1-b.spec.Confidence, float64(len(offsets)))
		}
		for k := range offsets {
			offsets[k] = l.quantile(b.scores(k), b.groups)
		}
		return offsets
	}
}

// widthNormalised calibrates the largest score in units of its own band, times the first metric's band
// (Sampson and Chan 2024).
func widthNormalised(_, b bands) []float64 {
	worst := slices.Repeat([]float64{math.Inf(-1)}, len(b.cases))
	for i, row := range b.cases {
		c := b.all[row]
		for _, band := range c {
			worst[i] = max(worst[i], band.score/relativeWidth(band, c[0]))
		}
	}
	return slices.Repeat([]float64{b.spec.level().quantile(worst, b.groups)}, len(b.places))
}

func relativeWidth(b, first band) float64 { return b.width / first.width }
