package study

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// Minimax is the method of [conformal.CalibrateIntervals] and, at each round, of [conformal.Calibrate].
const Minimax = "minimax"

// A method makes the bounds of one round hold together. The package's comment says where each departs from its paper.
type method struct {
	name  string
	valid bool // it has a finite-sample guarantee, whatever the dependence between metrics
	tunes bool // the others calibrate on the tuning cases too
	// offsets gives one offset for each extent.
	offsets func(tuning, calibration conformal.Bands) []float64
	// unit, if set, scales the offset for case i and extent k.
	unit func(b conformal.Bands, i, k int) float64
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

func minimax(tuning, calibration conformal.Bands) []float64 { return calibration.Minimax(tuning) }

// separately calibrates each of k metrics alone, at a share of α.
func separately(share func(alpha, k float64) float64) func(_, calibration conformal.Bands) []float64 {
	return func(_, b conformal.Bands) []float64 {
		spec := b.Spec()
		offsets := make([]float64, len(spec.Extents))
		alpha, confidence := share(spec.Alpha, float64(len(offsets))), 0.0
		if spec.Confidence > 0 {
			confidence = 1 - share(1-spec.Confidence, float64(len(offsets)))
		}
		for k := range offsets {
			offsets[k] = b.Quantile(b.Scores(k), alpha, confidence)
		}
		return offsets
	}
}

// widthNormalised calibrates the largest score in units of its own band, times the first metric's band
// (Sampson and Chan 2024).
func widthNormalised(_, b conformal.Bands) []float64 {
	spec := b.Spec()
	worst := slices.Repeat([]float64{math.Inf(-1)}, b.Cases())
	for k := range spec.Extents {
		for i, score := range b.Scores(k) {
			worst[i] = max(worst[i], score/relativeWidth(b, i, k))
		}
	}
	return slices.Repeat([]float64{b.Quantile(worst, spec.Alpha, spec.Confidence)}, len(spec.Extents))
}

func relativeWidth(b conformal.Bands, i, k int) float64 { return b.Spread(i, k) / b.Spread(i, 0) }
