package conformal

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestUnusualCases(t *testing.T) {
	ordinary := world{rounds: 12, targets: 3, size: 5}
	noisy := ordinary
	noisy.noise = 5
	spec := ordinary.spec()
	spec.Predictor = quantileName
	usual, loud := ordinary.scores(1, 200), noisy.scores(2, 40)
	// Ordinary noise spans a factor of 4, so the quietest of the noisy cases lie just past its edge.
	// Few groups cannot place that edge, and must err towards ordinary.
	for groups, least := range map[int]float64{24: 0.6, 88: 0.95} {
		var lost, caught average
		for seed := range uint64(10) {
			rule := must(Calibrate(ordinary.scores(10+seed, groups/4), ordinary.scores(30+seed, groups-groups/4), spec))
			lost.add(must(rule.Evaluate(usual)).UnusualRate)
			caught.add(must(rule.Evaluate(loud)).UnusualRate)
		}
		if lost.value() > 0.01 || caught.value() < least {
			t.Errorf("%d groups: %.4f of ordinary cases are unusual, and %.2f of noisy ones", groups, lost.value(), caught.value())
		}
	}
}

func TestTailLimitsStayNearTheirRate(t *testing.T) {
	const rate, trials = 0.002, 300
	for name, d := range map[string]interface {
		Quantile(float64) float64
		Survival(float64) float64
	}{"uniform": distuv.Uniform{Max: 4}, "normal": distuv.UnitNormal, "exponential": distuv.Exponential{Rate: 1}} {
		for _, n := range []int{25, 100} {
			random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
			var beyond average
			for range trials {
				for i := range values {
					values[i] = d.Quantile(random.Float64())
				}
				beyond.add(d.Survival(tailLimit(values, rate)))
			}
			// An exponential tail is the heaviest that the model allows, so its errors are all to one side.
			if most := map[bool]float64{false: 2, true: 5}[name == "exponential"]; beyond.value() > most*rate {
				t.Errorf("%s, %d groups: a share of %.4f lies beyond the limit", name, n, beyond.value())
			}
		}
	}
}

func TestAnUnusualCaseSaysWhyAndClaimsNothing(t *testing.T) {
	w := world{rounds: 2, targets: 1}
	rule, rounds := w.rule(t, 20, 40), w.scores(3, 1).Cases[0].Rounds
	rounds[1].Features[0] = 100
	reading := must(rule.Read(rounds))
	if v := rule.Stop().Check(1, reading); !strings.HasPrefix(reading.Unusual, "noise is 100 in round 2") || v.Cleared || v.Bounds != nil {
		t.Errorf("got %q and %+v", reading.Unusual, v)
	}
}

func driftOf(rule *Rule, s Scores) (statistics []float64) {
	for _, r := range must(rule.Evaluate(s)).Results {
		statistics = append(statistics, r.Drift)
	}
	return statistics
}

func TestDrift(t *testing.T) {
	for _, size := range []int{0, 5} {
		w := world{rounds: 3, targets: 1, size: size}
		spec, shifted, falseAlarms := w.spec(), w, 0
		spec.Predictor, shifted.noise = quantileName, 4
		for seed := range uint64(60) {
			rule := must(Calibrate(w.scores(4*seed, 28), w.scores(4*seed+1, 60), spec))
			// Dropping two runs puts most groups across two blocks.
			before := driftOf(rule, w.scores(4*seed+2, DriftHorizon/max(size, 1)))[2:]
			if rule.Drift(before).Alarm {
				falseAlarms++
			} else if state := rule.Drift(append(before, driftOf(rule, shifted.scores(4*seed+3, 60))...)); !state.Alarm || state.At <= len(before) {
				t.Errorf("groups of %d, seed %d: 60 groups at four times the noise gave %+v", size, seed, state)
			}
		}
		if falseAlarms > 1 {
			t.Errorf("groups of %d: %d false alarms in 60", size, falseAlarms)
		}
	}
}
