package conformal

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"
)

func throughJSON[T any](value T) (back T) {
	if err := json.Unmarshal(must(json.Marshal(value)), &back); err != nil {
		panic(err)
	}
	return back
}

func TestLiveRunsOfAStoredRuleEqualItsEvaluation(t *testing.T) {
	w := world{rounds: 5, targets: 3, size: 3}
	rule, test := w.rule(t, 20, 30), w.scores(3, 40)
	test.Cases[0].Rounds[1].Features[0] = 1e6
	if !bytes.Equal(must(json.Marshal(throughJSON(rule))), must(json.Marshal(w.rule(t, 20, 30)))) {
		t.Error("a stored rule differs from one calibrated again")
	}
	stored, stop := throughJSON(rule), throughJSON(rule.Stop())
	results := must(rule.Evaluate(test)).Results
	for i, c := range test.Cases {
		got := Result{Round: -1}
		for !got.Cleared && !got.Unusual && got.Round < w.rounds-1 {
			got.Round++
			reading := throughJSON(must(stored.Read(c.Rounds[:got.Round+1])))
			v := stop.Check(got.Round, reading)
			got.Drift = reading.Drift
			if got.Cleared, got.Unusual = v.Cleared, reading.Unusual != ""; v.Cleared {
				got.Bounds = []float64{float64(v.Bounds["m0"]), float64(v.Bounds["m1"]), float64(v.Bounds["m2"])}
			}
		}
		want := results[i]
		if want = (Result{Round: want.Round, Cleared: want.Cleared, Unusual: want.Unusual, Drift: want.Drift, Bounds: want.Bounds}); !reflect.DeepEqual(got, want) {
			t.Errorf("case %d: live %+v, evaluated %+v", i, got, want)
		}
	}
	if r := results[0]; !r.Unusual || r.Cost != test.Cases[0].FullCost || !r.Covered {
		t.Errorf("the unusual case gave %+v", r)
	}
}

func TestUnreachableThresholds(t *testing.T) {
	w := world{rounds: 3, targets: 1}
	tuning, calibration, spec := w.scores(1, 50), w.scores(2, 100), w.spec()
	spec.Targets[0].Threshold = 50
	_, err := Calibrate(tuning, calibration, spec)
	wantRefusal(t, err, "m0 >= 50", "otherwise: report")

	named := w.spec()
	named.Targets[0] = must(ParseTarget(regexp.MustCompile(`reach (.*) by`).FindStringSubmatch(err.Error())[1]))
	if e := must(must(Calibrate(tuning, calibration, named)).Evaluate(w.scores(3, 200))); e.ClearedRate < 0.5 {
		t.Errorf("the threshold that the refusal names, %v, clears for %v", named.Targets[0], e.ClearedRate)
	}

	spec.Otherwise = Report
	e := must(must(Calibrate(tuning, calibration, spec)).Evaluate(w.scores(3, 500)))
	if e.ClearedRate != 0 || math.Abs(e.Coverage-0.9) > 0.07 || math.Abs(float64(e.Targets[0].MeanBound)-5.7) > 0.3 {
		t.Errorf("reporting gave %+v", e.Targets[0])
	}
}

func TestThresholdsThatNoCaseMissesStillRejectAHopelessCase(t *testing.T) {
	w := world{rounds: 3, targets: 1}
	spec := w.spec()
	spec.Guarantee, spec.Predictor, spec.Targets[0].Threshold = Thresholds, quantileName, -2
	stop := must(Calibrate(w.scores(1, 50), w.scores(2, 50), spec)).Stop()
	for raw, want := range map[Number]bool{-1: true, -3.5: false} {
		if v := stop.Check(0, Reading{Estimates: []Estimate{{raw, 1}}}); v.Cleared != want || !v.Margins["m0"].IsFinite() {
			t.Errorf("a raw bound of %v gave %+v", raw, v)
		}
	}
}

func TestCalibrateRefuses(t *testing.T) {
	w := world{rounds: 2, targets: 1}
	tuning, calibration := w.scores(1, 20), w.scores(2, 20)
	for want, change := range map[string]func(*Spec, *Scores){
		`group "2/0" has both`:      func(_ *Spec, s *Scores) { *s = calibration },
		"one pipeline":              func(_ *Spec, s *Scores) { *s = world{rounds: 3, targets: 1}.scores(1, 5) },
		"tuning: there are no case": func(_ *Spec, s *Scores) { s.Cases = nil },
		`did you mean "m0"`:         func(s *Spec, _ *Scores) { s.Targets[0].Metric = "mo" },
		"two targets":               func(s *Spec, _ *Scores) { s.Targets = append(s.Targets, Target{Metric: "M0"}) },
		"alpha is 5":                func(s *Spec, _ *Scores) { s.Alpha = 5 },
		"alpha is NaN":              func(s *Spec, _ *Scores) { s.Alpha = math.NaN() },
		"confidence is 1":           func(s *Spec, _ *Scores) { s.Confidence = 1 },
		`did you mean "bounds"`:     func(s *Spec, _ *Scores) { s.Guarantee = "bound" },
		`did you mean "ridge"`:      func(s *Spec, _ *Scores) { s.Predictor = "rigde" },
	} {
		spec, scores := w.spec(), tuning
		change(&spec, &scores)
		_, err := Calibrate(scores, calibration, spec)
		wantRefusal(t, err, want)
	}
}

func TestReadRefusesAnotherShape(t *testing.T) {
	rule := world{rounds: 2, targets: 1}.rule(t, 10, 20)
	_, err := rule.Read(world{rounds: 3, targets: 1}.scores(1, 1).Cases[0].Rounds)
	wantRefusal(t, err, "3 rounds")
	_, err = rule.Read(world{rounds: 2, targets: 2}.scores(1, 1).Cases[0].Rounds)
	wantRefusal(t, err, "2 metrics")
}

func TestIntervalOfCoverageRespectsGroups(t *testing.T) {
	covered := func(i int) bool { return i >= 20 }
	single := groupBy(200, func(int) string { return "" }).interval(covered)
	alike := groupBy(200, func(i int) string { return string(rune('a' + i/10)) }).interval(covered)
	// SciPy gives 0.850 to 0.938 for 180 of 200, and 0.683 to 0.988 for 18 of 20.
	if math.Abs(single[0]-0.850) > 0.002 || math.Abs(single[1]-0.938) > 0.002 || math.Abs(alike[0]-0.683) > 0.01 {
		t.Errorf("got %v for single cases and %v for groups of ten", single, alike)
	}
}

func TestFewTuningCasesDistrustOnlyAWildSampler(t *testing.T) {
	w := world{rounds: 4, targets: 1}
	for seed := range uint64(10) {
		tuning, calibration := w.scores(seed, 7), w.scores(seed+100, 15)
		random := rand.New(rand.NewPCG(seed, 0))
		predictor := func(sd float64) string {
			for _, c := range slices.Concat(tuning.Cases, calibration.Cases) {
				for r, o := range c.Rounds {
					guess := c.Truth[r][0] + sd*random.NormFloat64()
					o.Samples[0] = []float64{guess, guess, guess, guess}
				}
			}
			return must(Calibrate(tuning, calibration, w.spec())).Predictor()
		}
		if good, wild := predictor(0.1), predictor(4); good != quantileName || wild != constantName {
			t.Errorf("seed %d: a good sampler gave %s, and a wild one %s", seed, good, wild)
		}
	}
}
