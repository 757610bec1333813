package conformal

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var enough = Spec{Alpha: 0.1, Targets: []Target{{Metric: "quality", Threshold: 0}}}

// ladder makes cases of 20 rounds whose truth first meets the threshold at the round that need gives.
func ladder(cases int, need func() int) Scores {
	s := Scores{Metrics: []string{"quality"}}
	for range cases {
		c, needed := Case{FullCost: 40}, need()
		for r := range 20 {
			quality := float64(r - needed)
			c.Rounds = append(c.Rounds, Observation{Samples: [][]float64{{quality}}})
			c.Truth, c.Cost = append(c.Truth, []float64{quality}), append(c.Cost, float64(r+1))
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

func TestTheFixedProtocolIsValidAndNoDearerThanItMustBe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	need := func() int { return random.IntN(20) }
	const trials = 300
	coverage := 0.0
	for range trials {
		fixed := must(AgainstFixed(ladder(19, need), ladder(20, need), enough, make([]Result, 20)))
		coverage += fixed.Coverage / trials
	}
	if coverage < 0.89 || coverage > 0.945 { // ties between rounds add about 0.025 to the promised 0.9
		t.Errorf("coverage is %.3f", coverage)
	}
}

func TestTheVerdictOnStopping(t *testing.T) {
	turn := 0
	varied := func() int { turn++; return turn % 10 }
	for _, c := range []struct {
		need    func() int
		cost    float64 // of the rule
		round   int
		verdict string
	}{
		{func() int { return 4 }, 5, 5, "so alike that even an oracle would save only 0 %"},
		{varied, 6, 10, "saves 40 %"},
		{varied, 12, 10, "costs no more, although an oracle would save 45 %"},
		{func() int { return 25 }, 40, 0, "earns nothing here: few cases meet"},
	} {
		fixed := must(AgainstFixed(ladder(30, c.need), ladder(30, c.need), enough, slices.Repeat([]Result{{Cost: c.cost}}, 30)))
		if fixed.Round != c.round || !strings.Contains(fixed.Verdict, c.verdict) {
			t.Errorf("got %+v, want round %d and %q", fixed, c.round, c.verdict)
		}
	}
}

func TestPairedIntervalsCoverWhenGroupsDifferInSize(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, sizes := range [][]int{{50, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {30, 20, 5, 3, 2, 2, 1, 1}, {4, 4, 4, 4, 4, 4}} {
		const trials = 1000
		missed := 0
		for range trials {
			var differences []float64
			var groups []string
			for g, size := range sizes {
				shared := random.NormFloat64()
				for range size {
					differences, groups = append(differences, shared+0.3*random.NormFloat64()), append(groups, strconv.Itoa(g))
				}
			}
			if PairedMean(differences, groups).IsClear() {
				missed++
			}
		}
		if missed > trials*7/100 {
			t.Errorf("with groups of %v cases, %d of %d intervals miss", sizes, missed, trials)
		}
	}
}

func TestPairedIntervals(t *testing.T) {
	differences := []float64{1, 2, 4, 7}
	alone := PairedMean(differences, make([]string, 4))
	if math.Abs(float64(alone.Interval[1])-7.70998) > 1e-4 || alone.IsClear() { // as scipy.stats.ttest_1samp has it
		t.Errorf("got %+v", alone)
	}
	var copies []float64
	var groups []string
	for i := range 40 {
		copies, groups = append(copies, differences[i%4]), append(groups, strconv.Itoa(i%4))
	}
	if grouped := PairedMean(copies, groups); math.Abs(float64(grouped.Interval[1]-alone.Interval[1])) > 1e-9 {
		t.Errorf("copies within a group changed the interval from %+v to %+v", alone, grouped)
	}
	if same := PairedRate(make([]float64, 36), make([]string, 36)); math.Abs(float64(same.Interval[1])-0.0974) > 1e-3 {
		t.Errorf("36 equal outcomes give %+v", same)
	}
}
