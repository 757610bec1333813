package conformal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// Of G+1 groups, test each on a calibration from the other G. The proof says that the groups' error rates add up to
// at most α(G+1), whatever the data, so this check has no sampling error to allow for.
func TestErrorsOfLeftOutGroupsNeverExceedAlpha(t *testing.T) {
	random, reached := rand.New(rand.NewPCG(1, 2)), 0
	for seed := range uint64(300) {
		w := world{
			rounds: 1 + random.IntN(6), targets: 1 + random.IntN(3), size: []int{0, 3, -4}[random.IntN(3)],
			heavy: random.IntN(2) == 0, step: []float64{0, 0, 0.1, 1.5}[random.IntN(4)],
		}
		spec := w.spec()
		spec.Predictor = Predictors()[random.IntN(len(Predictors()))]
		spec.Guarantee = []Guarantee{Bounds, Thresholds}[random.IntN(2)]
		spec.Otherwise = []Otherwise{Complete, Report}[random.IntN(2)]
		m := fit(must(newDataset(w.scores(2*seed, 1+random.IntN(20)), spec)))
		d := must(newDataset(w.scores(2*seed+1, 10*(1+random.IntN(3))), spec))

		wrong, allowed := errorsLeftOut(m, d), spec.Alpha*float64(len(d.groups))
		if wrong > allowed+1e-9 {
			t.Errorf("seed %d, %+v, %+v: %v groups are wrong, where %v may be", seed, w, spec, wrong, allowed)
		}
		if wrong > allowed-1e-9 {
			reached++
		}
	}
	if reached < 50 {
		t.Errorf("only %d of 300 worlds used all of alpha; the rule is wasteful", reached)
	}
}

func errorsLeftOut(m model, d dataset) (wrong float64) {
	all := make([]int, len(d.groups))
	for g := range all {
		all[g] = g
	}
	forecasts := m.predictAll(d)
	for g, members := range d.groups {
		others := slices.Delete(slices.Clone(all), g, g+1)
		theirs, _ := subset(forecasts, d.groups, others)
		stop := m.blankStop(d.spec)
		m.calibrate(stop, d.subset(others), theirs)
		failed := func(i int) bool { return !stop.run(d.spec, d.examples[i], forecasts[i], d.rounds()).Covered }
		wrong += float64(count(members, failed)) / float64(len(members))
	}
	return wrong
}

func keepsPromise(s Study) bool { return s.GroupCoverage >= 1-s.Alpha-3*float64(s.CoverageError) }

func TestCoverageAtTheStop(t *testing.T) {
	for _, test := range []struct {
		world
		tuning int
	}{
		{world{rounds: 1, targets: 1}, 40},
		{world{rounds: 1, targets: 8}, 40},
		{world{rounds: 20, targets: 1}, 40},
		{world{rounds: 20, targets: 8}, 20},
		{world{rounds: 6, targets: 2, heavy: true}, 40},
		{world{rounds: 6, targets: 2, step: 1}, 40},
		{world{rounds: 6, targets: 2, size: -6}, 20},
		{world{rounds: 6, targets: 4}, 2},
	} {
		for _, guarantee := range []Guarantee{Bounds, Thresholds} {
			t.Run(fmt.Sprintf("%s %+v", guarantee, test), func(t *testing.T) {
				spec := test.spec()
				spec.Guarantee = guarantee
				if test.rounds*test.targets > 100 {
					spec.Predictor = quantileName // the others are too slow here for a test
				}
				splits := Splits{Count: 25, Tuning: float64(test.tuning) / 200, Calibration: 0.4}
				for _, s := range must(StudyRules(t.Context(), test.scores(3, 200), spec, splits, AtStop, Even, AllRounds, Fixed)) {
					if !keepsPromise(s) || s.Rule == AtStop && s.ClearedRate < 0.6 {
						t.Errorf("%s: coverage %.3f ± %v, with %.2f cleared", s.Rule, s.GroupCoverage, s.CoverageError, s.ClearedRate)
					}
				}
			})
		}
	}
}

func TestCalibratingEachRoundAloneFails(t *testing.T) {
	w := world{rounds: 20, targets: 4}
	spec := w.spec()
	spec.Predictor = quantileName
	studies := must(StudyRules(t.Context(), w.scores(3, 400), spec, Splits{Count: 40, Tuning: 0.3, Calibration: 0.4}, AtStop, PerRound, AllRounds))
	atStop, perRound, allRounds := studies[0], studies[1], studies[2]
	if !keepsPromise(atStop) || keepsPromise(perRound) || perRound.Valid {
		t.Errorf("coverage is %.3f at the stop and %.3f per round", atStop.Coverage, perRound.Coverage)
	}
	if atStop.MeanCost >= allRounds.MeanCost {
		t.Errorf("the cost is %v at the stop, and %v for all rounds", atStop.MeanCost, allRounds.MeanCost)
	}
}

func TestConfidenceHoldsForMostCalibrationSets(t *testing.T) {
	w := world{rounds: 2, targets: 1, size: 2}
	tuning, test := w.scores(1, 30), w.scores(2, 400)
	kept := func(confidence float64) (n int) {
		spec := w.spec()
		spec.Confidence, spec.Predictor = confidence, quantileName
		for seed := range uint64(100) {
			if must(must(Calibrate(tuning, w.scores(10+seed, 60), spec)).Evaluate(test)).Coverage >= 0.9 {
				n++
			}
		}
		return n
	}
	if with, without := kept(0.9), kept(0); with < 85 || without > 80 {
		t.Errorf("of 100 calibrations, %d keep the promise with a confidence of 0.9, and %d without", with, without)
	}
}

func TestSafeguardRaisesZetaUntilFewClearedCasesAreWrong(t *testing.T) {
	const never = -1e9
	paths := []path{{{never, 2, 3, true}}, {{never, never, 5, true}}, {{never, never, 1, true}, {1, 1.5, 4, true}}}
	groups := grouping{{0}, {1}, {2}}
	for _, test := range []struct{ zeta, alpha, want float64 }{{0, 0.1, 2}, {0, 0.4, 0}, {1, 0.4, 1.5}, {2.5, 0.1, 2.5}} {
		if got, anyClears := safeguard(test.zeta, test.alpha, paths, groups); got != test.want || !anyClears {
			t.Errorf("%+v: got %v, %v", test, got, anyClears)
		}
	}
	if got, anyClears := safeguard(0, 0.1, []path{{{never, 3, 3, true}}}, groups[:1]); got != 3 || anyClears {
		t.Errorf("a case that is wrong whenever it clears gave %v, %v", got, anyClears)
	}
}
