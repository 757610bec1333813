package conformal

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Cases clear with a chance that falls as ζ rises, and those that clear are wrong a known share of the time.
func TestTheErrorAmongClearedRunsIsProvedWithItsConfidence(t *testing.T) {
	random, spec := rand.New(rand.NewPCG(3, 4)), Spec{Alpha: 0.1, ClearedConfidence: 0.9}
	draw := func(n int) (paths []path) {
		for range n {
			c := 4 * random.Float64()
			paths = append(paths, path{{from: -1e9, wrong: min(c, random.NormFloat64()), to: c, cleared: true}})
		}
		return paths
	}
	population, groups := draw(40_000), groupBy(500, func(int) string { return "" })
	broken := func(zeta float64) bool { cleared, wrong := tally(population, zeta); return wrong > spec.Alpha*cleared }
	proofs, falseProofs, falseSafeguards := 0, 0, 0
	for range 200 {
		calibration := draw(len(groups))
		zeta, proved := proveCleared(spec, 0, draw(200), calibration, groups)
		if proved {
			proofs++
		}
		if proved && broken(zeta) {
			falseProofs++
		}
		if zeta, _ := safeguard(0, spec.Alpha, calibration, groups); broken(zeta) {
			falseSafeguards++
		}
	}
	if proofs < 150 || falseProofs > 28 || falseSafeguards < 70 {
		t.Errorf("of 200 calibrations, %d gave a proof and %d a false one; the safeguard failed in %d", proofs, falseProofs, falseSafeguards)
	}
}

func TestFewGroupsProveNothingAboutClearedRuns(t *testing.T) {
	w := world{rounds: 3, targets: 1}
	spec := w.spec()
	spec.ClearedConfidence = 0.9
	for groups, want := range map[int]float64{40: 0, 400: 0.9} {
		rule := must(Calibrate(w.scores(1, 100), w.scores(2, groups), spec))
		if got := rule.Stop().ClearedConfidence; got != want || must(rule.Corrected(0.1)).ClearedConfidence != 0 {
			t.Errorf("%d groups give the confidence %v", groups, got)
		}
	}
}

// Whatever the correction, a case can go wrong only if its own score v is above the calibrated ζ.
func TestACorrectionMakesNoNewCaseWrong(t *testing.T) {
	w := world{rounds: 5, targets: 2}
	tuning, test := w.scores(1, 40), w.scores(3, 200)
	rule := throughJSON(must(Calibrate(tuning, w.scores(2, 60), w.spec())))
	m, d := fit(must(newDataset(tuning, w.spec()))), must(newDataset(test, w.spec()))
	paths, earlierCost := m.paths(rule.Stop(), d, m.predictAll(d)), 0.0
	for _, delta := range []float64{0, 0.2, 1} {
		stop, cost := must(rule.Corrected(delta)), 0.0
		for i, c := range test.Cases {
			result, ended, err := rule.Follow(c, stop)
			if err != nil || !ended || !result.Covered && paths[i].worst() <= rule.stored.Settings[""].Zeta+delta {
				t.Errorf("δ = %v, case %d: %+v, %v", delta, i, result, err)
			}
			cost += result.Cost
		}
		if cost <= earlierCost {
			t.Errorf("δ = %v costs %v, after %v", delta, cost, earlierCost)
		}
		earlierCost = cost
	}
}

func TestThePromiseHoldsInEachStratum(t *testing.T) {
	w := world{rounds: 4, targets: 1}
	// One case in five is from a scanner whose truth is worse than its samples show.
	sites := func(seed uint64, groups int, named bool) Scores {
		s := w.scores(seed, groups)
		for i := range s.Cases {
			c, name := &s.Cases[i], "new"
			if i%5 == 0 {
				name = "old"
				for r := range c.Truth {
					c.Truth[r][0] -= 0.8
				}
			}
			if named {
				c.Stratum = name
			}
		}
		return must(ParseScores(s.Bundle()))
	}
	test := sites(3, 2000, true)
	pooled := must(must(Calibrate(sites(1, 100, false), sites(2, 600, false), w.spec())).Evaluate(test))
	rule := throughJSON(must(Calibrate(sites(1, 100, true), sites(2, 600, true), w.spec())))
	e := must(rule.Evaluate(test))
	if pooled.Strata[0].Coverage > 0.75 || e.Strata[0].Coverage < 0.85 || e.Strata[1].Coverage < 0.87 || e.Strata[1].Coverage > 0.93 {
		t.Errorf("pooled: %+v; by stratum: %+v", pooled.Strata, e.Strata)
	}
	if reading := must(rule.ReadIn("third", test.Cases[0].Rounds)); !strings.Contains(reading.Unusual, `"third"`) {
		t.Errorf("an unseen stratum gave %+v", reading)
	}
	_, err := Calibrate(sites(1, 100, true), sites(2, 30, true), w.spec())
	wantRefusal(t, err, `stratum "old"`, "there are 6")
}

func TestAWidenedCaseEndsAsUnderThatCorrection(t *testing.T) {
	const delta = 0.7
	w := world{rounds: 5, targets: 2}
	rule, test := must(Calibrate(w.scores(1, 40), w.scores(2, 60), w.spec())), w.scores(3, 30)
	for i, c := range test.Cases {
		want, _, err := rule.Follow(c, must(rule.Corrected(delta)))
		c.Widening = delta
		got := must(rule.Evaluate(Scores{Metrics: test.Metrics, Features: test.Features, Cases: []Case{c}})).Results[0]
		if err != nil || got.Round != want.Round || !floats.EqualApprox(got.Bounds, want.Bounds, 1e-9) {
			t.Errorf("case %d ends as %+v, want %+v (%v)", i, got, want, err)
		}
		live := rule.Stop().Check(got.Round, rule.Widen(must(rule.Read(c.Rounds[:got.Round+1])), got.Round, delta))
		if live.Cleared != got.Cleared || got.Cleared && float64(live.Bounds[w.spec().Targets[0].Metric]) != got.Bounds[0] {
			t.Errorf("case %d is evaluated as %+v, but runs as %+v", i, got, live)
		}
	}
}
