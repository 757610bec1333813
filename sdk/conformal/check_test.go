package conformal

import (
	"math/rand/v2"
	"testing"
)

func TestChecksCanOnlyWithhold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	scores := func(checks ...Check) (s Scores) {
		s.Metrics = []string{"error"}
		for _, check := range checks {
			o := Observation{Samples: [][]float64{{1 + random.Float64()}}}
			s.Cases = append(s.Cases, Case{Rounds: []Observation{o}, Truth: [][]float64{{random.Float64()}}, Cost: []float64{2}, FullCost: 9, Checks: []Check{check}})
		}
		return must(ParseScores(s.Bundle()))
	}
	rehearsed := append(make([]Check, 30), Check{Down: 0.25})
	spec := Spec{Targets: []Target{{Metric: "error", AtMost: true, Threshold: 50}}, Alpha: 0.1, Predictor: ratioName}
	rule := must(Calibrate(scores(rehearsed...), scores(rehearsed...), spec))
	results := must(rule.Evaluate(scores(Check{0.25, Testimony{Cost: 1}}, Check{0, Testimony{1, true}}, Check{Down: 0.3}))).Results
	for i, want := range []float64{3, 9, 9} {
		if r := results[i]; r.Cost != want || r.Cleared != (i == 0) || r.Unusual == (i == 0) {
			t.Errorf("case %d: got %+v, want the cost %v", i, r, want)
		}
	}
	if rule.Outage(0.25) != "" || rule.Outage(0.3) == "" {
		t.Error("a run and an evaluation disagree about outages")
	}
}
