package conformal

import (
	"math"
	"slices"
)

// A Curve is the cost of each threshold for one metric at one α, with the other targets as they are.
type Curve struct {
	Metric       string       `json:"metric"`
	Alpha        float64      `json:"alpha"`
	GroupsNeeded int          `json:"groups_needed"` // to calibrate at this α
	Points       []CurvePoint `json:"points"`        // by rising threshold
}

// A CurvePoint estimates what a calibration with one threshold would bring. It promises nothing.
type CurvePoint struct {
	Target       Target  `json:"target"`
	MeanCost     float64 `json:"mean_cost"`
	Acceleration Number  `json:"acceleration"`
	ClearedRate  float64 `json:"cleared_rate"`
	OracleCost   float64 `json:"oracle_cost"`
}

// Curves estimates, for each target and α, the cost of thresholds across the range of its metric.
//
// Give it tuning cases only: a threshold that was picked by looking at calibration cases voids the guarantee.
// Every case is predicted by a fit that did not see its group, and the same predictions set the offsets.
func Curves(tuning Scores, spec Spec, alphas []float64) ([]Curve, error) {
	byTarget := make([][]Curve, len(spec.Targets))
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	for _, spec.Alpha = range alphas {
		d, err := newDataset(tuning, spec)
		if err != nil {
			return nil, err
		}
		m := Fit(Dataset{d})
		for k, t := range spec.Targets {
			curve := Curve{Metric: t.Metric, Alpha: spec.Alpha, GroupsNeeded: GroupsNeeded(spec)}
			for _, threshold := range d.thresholdsFor(k) {
				curve.Points = append(curve.Points, m.estimate(k, threshold))
			}
			byTarget[k] = append(byTarget[k], curve)
		}
	}
	return slices.Concat(byTarget...), nil
}

// EstimateCost is the point of [Curves] at the spec's own thresholds and α.
func EstimateCost(tuning Scores, spec Spec) (CurvePoint, error) {
	d, err := NewDataset(tuning, spec)
	if err != nil {
		return CurvePoint{}, err
	}
	return Fit(d).estimate(0, spec.Targets[0].Threshold), nil
}

func (m Model) estimate(k int, threshold float64) CurvePoint {
	spec := &m.tuning.spec
	spec.Targets = slices.Clone(spec.Targets)
	spec.Targets[k].Threshold = threshold
	p := m.HeldOut()
	stop := m.m.blankStop(*spec)
	paths := m.m.paths(stop, p.d, p.forecasts)
	chosen, _ := chooseZeta(p.d.spec, paths, paths, p.d.groups)
	e := p.Evaluate(m.Stop(func(int) float64 { return chosen.Zeta }), p.d.rounds(), spec.Otherwise)
	return CurvePoint{spec.Targets[k], e.MeanCost, e.Acceleration, e.ClearedRate, e.OracleCost}
}

// thresholdsFor returns the target's own threshold and about ten round numbers across the truths of its metric.
func (d dataset) thresholdsFor(k int) []float64 {
	thresholds := []float64{d.spec.Targets[k].Threshold}
	truths := d.sampleOf(func(e example, r int) float64 { return e.truth[r][k] })
	if len(truths) == 0 {
		return thresholds
	}
	const steps = 10
	warp := metricWarp(truths)
	low, high := warp.apply(interpolate(truths, 0.03)), warp.apply(interpolate(truths, 0.9))
	if d.spec.Targets[k].AtMost {
		low, high = warp.apply(interpolate(truths, 0.1)), warp.apply(interpolate(truths, 0.97))
	}
	at := func(step int) float64 { return warp.invert(low + (high-low)*float64(step)/steps) }
	for step := range steps + 1 {
		thresholds = append(thresholds, roundTo(at(step), at(step+1)-at(step)))
	}
	slices.Sort(thresholds)
	return slices.Compact(thresholds)
}

// roundTo rounds to a multiple of the largest of …, 0.5, 1, 5, 10, … that is within the precision.
func roundTo(value, precision float64) float64 {
	if !(precision > 1e-12*math.Abs(value)) {
		return value
	}
	exponent := int(math.Floor(math.Log10(precision)))
	step := 1.0
	if precision >= 5*math.Pow10(exponent) {
		step = 5
	}
	digits := math.Round(value/math.Pow10(exponent)/step) * step
	if exponent < 0 {
		return digits / math.Pow10(-exponent) // dividing by an exact power gives the nearest float
	}
	return digits * math.Pow10(exponent)
}
