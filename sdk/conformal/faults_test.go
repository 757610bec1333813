package conformal

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/sdk/input"
)

// These are mistakes that other conformal libraries have shipped. Those about ranks are in rank_test.go.

func wantRefusal(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !input.IsError(err) || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want an input error that says %q", err, word)
		}
	}
}

func TestTooFewGroupsSaysHowManyAreNeeded(t *testing.T) {
	w := world{rounds: 2, targets: 1, size: 20}
	_, err := Calibrate(w.scores(1, 5), w.scores(2, 6), w.spec())
	wantRefusal(t, err, "at least 9", "there are 6")
}

func TestTwoSidesNeedGroupsForHalfOfAlpha(t *testing.T) {
	w := world{rounds: 1, targets: 1}
	must(CalibrateIntervals(Scores{}, w.scores(2, 9), IntervalSpec{Extents: []Extent{{"m0", Lower}}, Alpha: 0.1}))
	_, err := CalibrateIntervals(Scores{}, w.scores(2, 18), IntervalSpec{Extents: []Extent{{"m0", Both}}, Alpha: 0.1})
	wantRefusal(t, err, "at least 19")
}

// coins has a metric that is 1 with the given probability in each round and else 0, and samples that know nothing.
func coins(groups int, chances ...float64) Scores {
	random, s := rand.New(rand.NewPCG(5, 6)), Scores{Metrics: []string{"hit"}}
	for range groups {
		c := Case{FullCost: 10}
		for r, chance := range chances {
			c.Rounds = append(c.Rounds, Observation{Samples: [][]float64{{0, 1, 1}}})
			hit := 0.0
			if random.Float64() < chance {
				hit = 1
			}
			c.Truth, c.Cost = append(c.Truth, []float64{hit}), append(c.Cost, float64(r+1))
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

func TestABoundExactlyOnItsThresholdDoesNotClear(t *testing.T) {
	stop := Stop{Targets: []Target{{"psnr", 30, false}}, Guarantee: Thresholds, Warps: []Warp{{}}, Offsets: [][]Offset{{{Lambda: -30}}}}
	if v := stop.Check(0, Reading{Estimates: []Estimate{{0, 1}}}); v.Cleared || v.Bounds != nil || v.Margins["psnr"] != 0 {
		t.Errorf("got %+v", v)
	}
}

func TestNaNIsRefusedByPlace(t *testing.T) {
	w := world{rounds: 3, targets: 2}
	for what, spoil := range map[string]func(*Case){
		"sample of m1":    func(c *Case) { c.Rounds[2].Samples[1][0] = math.NaN() },
		"truth of m1":     func(c *Case) { c.Truth[2][1] = math.NaN() },
		"feature texture": func(c *Case) { c.Rounds[2].Features[1] = math.NaN() },
	} {
		scores := w.scores(2, 20)
		scores.Cases[7].Name = "knee.h5"
		spoil(&scores.Cases[7])
		_, err := Calibrate(w.scores(1, 5), scores, w.spec())
		wantRefusal(t, err, "case 7 (knee.h5)", "round 3", what)
	}
}

func TestLowerBoundIsNeverAboveUpper(t *testing.T) {
	wide := Scores{Metrics: []string{"m"}}
	for range 50 {
		o := Observation{Samples: [][]float64{{-10, 10}}}
		wide.Cases = append(wide.Cases, Case{Rounds: []Observation{o}, Truth: [][]float64{{0.1}}, Cost: []float64{1}, FullCost: 1})
	}
	intervals := must(CalibrateIntervals(Scores{}, wide, IntervalSpec{Extents: []Extent{{"m", Both}}, Alpha: 0.1}))
	if i := must(intervals.Bound(Observation{Samples: [][]float64{{1, 3}}}))[0]; i != (Interval{2, 2}) {
		t.Errorf("a narrow band under a negative offset gave %+v", i)
	}
}

func TestInfiniteAccuracySurvives(t *testing.T) {
	w := world{rounds: 3, targets: 2}
	perfect := func(s Scores) Scores {
		for i := 0; i < len(s.Cases); i += 3 {
			s.Cases[i].Truth[2][0] = math.Inf(1)
			for j := range i % 5 {
				s.Cases[i].Rounds[2].Samples[0][j] = math.Inf(1)
			}
		}
		return must(ParseScores(s.Bundle()))
	}
	for _, predictor := range Predictors() {
		spec := w.spec()
		spec.Predictor = predictor
		rule := throughJSON(must(Calibrate(perfect(w.scores(1, 60)), perfect(w.scores(2, 200)), spec)))
		if e := throughJSON(must(rule.Evaluate(perfect(w.scores(3, 500))))); e.Coverage < 0.85 || e.ClearedRate < 0.9 {
			t.Errorf("%s: coverage %v, cleared %v", predictor, e.Coverage, e.ClearedRate)
		}
	}
}

func TestAnInfiniteBoundIsNullAndComesBackVacuous(t *testing.T) {
	v := Verdict{Bounds: map[string]Number{"distance": Number(math.Inf(1)), "psnr": Number(math.Inf(-1))}}
	if text := string(must(json.Marshal(v))); text != `{"cleared":false,"bounds":{"distance":null,"psnr":null}}` {
		t.Errorf("got %s", text)
	}
	back := throughJSON(v).Bounds
	if (Target{"distance", 300, true}).Met(float64(back["distance"])) || (Target{"psnr", -5, false}).Met(float64(back["psnr"])) {
		t.Errorf("%v meets a threshold", back)
	}
}
