package conformal

import (
	"math"
	"slices"
)

// The steps of [Calibrate], one by one, for those who measure it over many splits or try other rules against it.
// Package study does both. Used in another order than Calibrate's, they promise nothing.

// A Dataset is scores made ready for one spec.
type Dataset struct{ d dataset }

// NewDataset validates and summarises scores.
func NewDataset(s Scores, spec Spec) (Dataset, error) {
	d, err := newDataset(s, spec)
	return Dataset{d}, err
}

// Groups counts the groups.
func (d Dataset) Groups() int { return len(d.d.groups) }

// Subset has the cases of some groups, which are numbered in order of first appearance.
func (d Dataset) Subset(groups []int) Dataset { return Dataset{d.d.subset(groups)} }

// A Model is the predictor and the maps F that tuning cases teach.
type Model struct {
	m      model
	tuning dataset
}

// Fit learns a model.
func Fit(tuning Dataset) Model { return Model{fit(tuning.d), tuning.d} }

// Predictor names the predictor that was chosen.
func (m Model) Predictor() string { return m.m.Name }

// Unreachable is the error with which [Calibrate] refuses thresholds that no case clears.
func (m Model) Unreachable() error { return m.m.unreachable(m.tuning) }

// Even is the model without any [Offset.Reserve].
func (m Model) Even() Model {
	m.m.even = true
	return m
}

// Stop gives the offsets for a ζ in each round. A round whose ζ is +∞ never clears.
func (m Model) Stop(zeta func(round int) float64) Stop {
	s := m.m.blankStop(m.tuning.spec)
	s.Offsets = m.m.maps.offsets(s.Offsets, zeta)
	return s
}

// Predictions are a model's estimates for every round of some cases.
type Predictions struct {
	d         dataset
	forecasts []forecast
}

// Predict applies the predictor.
func (m Model) Predict(d Dataset) Predictions { return Predictions{d.d, m.m.predictAll(d.d)} }

// HeldOut predicts each tuning case by a fit that did not see its group. Each case then counts as a group, so that
// few tuning groups can stand in for many calibration groups in an estimate that promises nothing.
func (m Model) HeldOut() Predictions {
	d := m.tuning
	d.groups = groupBy(len(d.examples), func(int) string { return "" })
	d.spec.Confidence, d.spec.Alpha = 0, max(d.spec.Alpha, 1.001/float64(len(d.examples)+1))
	return Predictions{d, m.m.forecasts}
}

// Calibrate sets the offsets as the function [Calibrate] does, and reports whether it would accept the thresholds.
func (m Model) Calibrate(calibration Predictions) (stop Stop, reachable bool, err error) {
	spec := calibration.d.spec
	all, anyClears, err := m.m.calibrateStrata(m.tuning, calibration.d, calibration.forecasts)
	if err != nil {
		return Stop{}, false, err
	}
	if !anyClears && !spec.reportsLast() {
		return m.Stop(func(int) float64 { return math.Inf(1) }), false, nil
	}
	return all.stop(m.m.blankStop(spec), m.m.maps, 0, spec), true, nil
}

// Together is the conformal ζ at which all the bounds of the rounds from one up to another hold.
func (m Model) Together(p Predictions, from, to int) float64 {
	s := m.m.blankStop(p.d.spec)
	s.Guarantee = Bounds
	worst, thresholds := slices.Repeat([]float64{math.Inf(-1)}, len(p.forecasts)), s.thresholds()
	for i, e := range p.d.examples {
		for r := from; r < to; r++ {
			_, u := m.m.levels(s, thresholds, r, e, p.forecasts[i][r])
			worst[i] = max(worst[i], u)
		}
	}
	return max(p.d.spec.level().quantile(worst, p.d.groups), lowestZeta(p.d.spec.Alpha))
}

// NearlyAllClear reports whether a round clears for 1 − α of the cases.
func (p Predictions) NearlyAllClear(s Stop, round int) bool {
	return p.d.groups.rate(func(i int) bool { return !s.clears(round, p.forecasts[i][round]) }) <= p.d.spec.Alpha
}

// Evaluate finds what runs of at most so many rounds would do, without the fall-back for unusual cases.
func (p Predictions) Evaluate(s Stop, rounds int, otherwise Otherwise) Evaluation {
	spec := p.d.spec
	spec.Otherwise = otherwise
	results := make([]Result, len(p.forecasts))
	for i, e := range p.d.examples {
		results[i] = s.Within(e.Stratum).run(spec, e, p.forecasts[i][:rounds], rounds)
	}
	return evaluate(p.d, results)
}

// subset returns the cases of some groups, and their grouping.
func subset[T any](cases []T, all grouping, chosen []int) ([]T, grouping) {
	if len(all) == len(cases) { // group g is case g, here and in the subset
		kept := make([]T, len(chosen))
		for at, g := range chosen {
			kept[at] = cases[g]
		}
		return kept, all[:len(kept)]
	}
	n := 0
	for _, g := range chosen {
		n += len(all[g])
	}
	kept, places, groups := make([]T, 0, n), make([]int, 0, n), make(grouping, len(chosen))
	for at, g := range chosen {
		from := len(kept)
		for _, i := range all[g] {
			kept, places = append(kept, cases[i]), append(places, len(kept))
		}
		groups[at] = places[from:]
	}
	return kept, groups
}

func (d dataset) subset(groups []int) dataset {
	d.examples, d.groups = subset(d.examples, d.groups, groups)
	return d
}
