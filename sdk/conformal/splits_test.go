package conformal_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/conformal/study"
	"github.com/suffice-acq/suffice/sdk/input"
)

func keepsPromise(s study.Study) bool { return s.GroupCoverage >= 1-s.Alpha-3*float64(s.CoverageError) }

func TestCoverageAtTheStop(t *testing.T) {
	for _, test := range []struct {
		conformal.World
		tuning int
	}{
		{conformal.World{Rounds: 1, Targets: 1}, 40},
		{conformal.World{Rounds: 1, Targets: 8}, 40},
		{conformal.World{Rounds: 20, Targets: 1}, 40},
		{conformal.World{Rounds: 20, Targets: 8}, 20},
		{conformal.World{Rounds: 6, Targets: 2, Heavy: true}, 40},
		{conformal.World{Rounds: 6, Targets: 2, Step: 1}, 40},
		{conformal.World{Rounds: 6, Targets: 2, Size: -6}, 20},
		{conformal.World{Rounds: 6, Targets: 4}, 2},
	} {
		for _, guarantee := range []conformal.Guarantee{conformal.Bounds, conformal.Thresholds} {
			t.Run(fmt.Sprintf("%s %+v", guarantee, test), func(t *testing.T) {
				spec := test.Spec()
				spec.Guarantee = guarantee
				if test.Rounds*test.Targets > 100 {
					spec.Predictor = "quantile" // the others are too slow here for a test
				}
				splits := study.Splits{Count: 25, Tuning: float64(test.tuning) / 200, Calibration: 0.4}
				for _, s := range fixture.Must(study.CompareRules(t.Context(), test.Scores(3, 200), spec, splits, study.AtStop, study.Even, study.AllRounds, study.Fixed)) {
					if !keepsPromise(s) || s.Rule == study.AtStop && s.ClearedRate < 0.6 {
						t.Errorf("%s: coverage %.3f ± %v, with %.2f cleared", s.Rule, s.GroupCoverage, s.CoverageError, s.ClearedRate)
					}
				}
			})
		}
	}
}

func TestCalibratingEachRoundAloneFails(t *testing.T) {
	w := conformal.World{Rounds: 20, Targets: 4}
	spec := w.Spec()
	spec.Predictor = "quantile"
	studies := fixture.Must(study.CompareRules(t.Context(), w.Scores(3, 400), spec, study.Splits{Count: 40, Tuning: 0.3, Calibration: 0.4}, study.AtStop, study.PerRound, study.AllRounds))
	atStop, perRound, allRounds := studies[0], studies[1], studies[2]
	if !keepsPromise(atStop) || keepsPromise(perRound) || perRound.Valid {
		t.Errorf("coverage is %.3f at the stop and %.3f per round", atStop.Coverage, perRound.Coverage)
	}
	if atStop.MeanCost >= allRounds.MeanCost {
		t.Errorf("the cost is %v at the stop, and %v for all rounds", atStop.MeanCost, allRounds.MeanCost)
	}
}

func TestTiesKeepThePromise(t *testing.T) {
	scores := conformal.Coins(600, 0.5, 0.8, 0.99)
	for _, predictor := range conformal.Predictors() {
		for guarantee, threshold := range map[conformal.Guarantee]float64{conformal.Bounds: 0.5, conformal.Thresholds: 1} {
			spec := conformal.Spec{Targets: []conformal.Target{{Metric: "hit", Threshold: threshold}}, Alpha: 0.05, Guarantee: guarantee, Predictor: predictor}
			summaries, err := study.CompareRules(t.Context(), scores, spec, study.Splits{Count: 20, Tuning: 0.3, Calibration: 0.4}, study.AtStop)
			if predictor == "ratio" && input.IsError(err) {
				continue // one factor for all rounds cannot tell the coins apart, so it refuses the threshold
			}
			if s := fixture.Must(summaries, err)[0]; s.Coverage < 0.95 || s.FalseStopRate > 0.05 || s.ClearedRate == 0 {
				t.Errorf("%s, %s: coverage %v, false stops %v, cleared %v", predictor, guarantee, s.Coverage, s.FalseStopRate, s.ClearedRate)
			}
		}
	}
}

func TestMinimaxWithFewTuningCases(t *testing.T) {
	w := conformal.World{Rounds: 1, Targets: 4, Heavy: true}
	spec := conformal.IntervalSpec{Extents: []conformal.Extent{{Metric: "m0", Side: conformal.Both}, {Metric: "m1", Side: conformal.Upper}, {Metric: "m2", Side: conformal.Lower}, {Metric: "m3", Side: conformal.Both}}, Alpha: 0.05}
	for _, tuning := range []float64{20, 50} {
		s := fixture.Must(study.CompareMethods(t.Context(), w.Scores(1, 1000), spec, study.Splits{Count: 300, Tuning: tuning / 1000, Calibration: 0.5}, study.Minimax))[0]
		if math.Abs(s.Coverage-0.9501) > 3*float64(s.CoverageError) {
			t.Errorf("%v tuning cases: joint coverage %.4f ± %v", tuning, s.Coverage, s.CoverageError)
		}
	}
}

func TestLearningStopsSoonerWithFewGroups(t *testing.T) {
	w := conformal.World{Rounds: 10, Targets: 2, Size: 5}
	cost := map[string]float64{}
	for _, predictor := range []string{"auto", "quantile"} {
		spec := w.Spec()
		spec.Predictor = predictor
		cost[predictor] = fixture.Must(study.CompareRules(t.Context(), w.Scores(1, 60), spec, study.Splits{Count: 10, Tuning: 0.2, Calibration: 0.5}, study.AtStop))[0].MeanCost
	}
	if cost["auto"] > cost["quantile"]-0.5 {
		t.Errorf("with 12 tuning groups the costs are %v", cost)
	}
}
