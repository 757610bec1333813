package conformal

import (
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
		spec.ClearedConfidence = []float64{0, 0.9}[seed%2]
		m := Fit(must(NewDataset(w.scores(2*seed, 1+random.IntN(20)), spec)))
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

func errorsLeftOut(m Model, d dataset) (wrong float64) {
	all := make([]int, len(d.groups))
	for g := range all {
		all[g] = g
	}
	forecasts := m.m.predictAll(d)
	for g, members := range d.groups {
		others := slices.Delete(slices.Clone(all), g, g+1)
		theirs, _ := subset(forecasts, d.groups, others)
		stop, _, _ := m.Calibrate(Predictions{d.subset(others), theirs})
		failed := func(i int) bool { return !stop.run(d.spec, d.examples[i], forecasts[i], d.rounds()).Covered }
		wrong += float64(count(members, failed)) / float64(len(members))
	}
	return wrong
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

func BenchmarkCalibrate(b *testing.B) {
	w := world{rounds: 12, targets: 3, size: 5}
	tuning, calibration := w.scores(1, 28), w.scores(2, 60)
	for b.Loop() {
		must(Calibrate(tuning, calibration, w.spec()))
	}
}
