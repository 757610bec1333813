package conformal

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/suffice-acq/suffice/sdk/input"
)

func TestExtremeScoresGiveAStorableRuleOrARefusal(t *testing.T) {
	random, rules := rand.New(rand.NewPCG(8, 9)), 0
	extremes := []float64{0, 1, -1, 5e-324, 1e-200, 1e200, math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1)}
	for seed := range uint64(400) {
		w := world{rounds: 1 + random.IntN(3), targets: 1 + random.IntN(2), size: random.IntN(3)}
		rate, first := []float64{0.02, 0.3, 1}[random.IntN(3)], random.IntN(len(extremes))
		choices, parts := extremes[first:min(first+1+random.IntN(3), len(extremes))], 1+random.IntN(7)
		spoil := func(s Scores) Scores {
			for _, c := range s.Cases {
				for r, o := range c.Rounds {
					for part, values := range [][]float64{c.Truth[r], o.Samples[0], o.Features} {
						for j := range values {
							if parts>>part&1 == 1 && random.Float64() < rate {
								values[j] = choices[random.IntN(len(choices))]
							}
						}
					}
				}
			}
			return s
		}
		spec := w.spec()
		spec.Predictor, spec.Otherwise = Predictors()[random.IntN(len(Predictors()))], Report
		tuning, test := spoil(w.scores(1, 1+random.IntN(20))), spoil(w.scores(3, 10))
		rule, err := Calibrate(tuning, spoil(w.scores(2, 30)), spec)
		if input.IsError(err) {
			continue
		}
		rules++
		for i, value := range []any{rule, must(rule.Evaluate(test)), must(rule.Read(test.Cases[0].Rounds)), must(Curves(tuning, spec, []float64{0.1}))} {
			if _, err := json.Marshal(value); err != nil {
				t.Errorf("seed %d, %s, parts %03b of %v at rate %v: value %d: %v", seed, spec.Predictor, parts, choices, rate, i, err)
			}
		}
	}
	if rules < 300 {
		t.Errorf("only %d of 400 were calibrated", rules)
	}
}

func TestTooManyFeaturesToLearnFrom(t *testing.T) {
	w := world{rounds: 4, targets: 1}
	wide := func(s Scores) Scores {
		s.Features = make([]string, 200)
		for _, c := range s.Cases {
			for r := range c.Rounds {
				c.Rounds[r].Features = make([]float64, 200)
			}
		}
		return s
	}
	tuning, calibration, spec := wide(w.scores(1, 20)), wide(w.scores(2, 20)), w.spec()
	if got := must(Calibrate(tuning, calibration, spec)).Predictor(); got != quantileName && got != constantName {
		t.Errorf("the default is %s", got)
	}
	spec.Predictor = ridgeName
	_, err := Calibrate(tuning, calibration, spec)
	wantRefusal(t, err, "200 features are too many")
}
