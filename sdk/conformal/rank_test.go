package conformal

import (
	"math"
	"testing"
)

func TestRankIsExact(t *testing.T) {
	for _, test := range []struct {
		level   float64
		n, want int
	}{
		{0.9, 9, 9}, {0.9, 19, 18}, {0.9, 99, 90}, {0.68, 74, 51}, {0.9, 6, 7}, {0.95, 1531, 1456},
		{0.9, 1<<24 + 3, 15099498}, {0.9, 1<<24 + 4, 15099499}, {0.999, 999_999_999, 999_000_000},
	} {
		if got := Rank(test.n, 1-test.level); got != test.want {
			t.Errorf("level %v of %d: rank %d, want %d", test.level, test.n, got, test.want)
		}
	}
}

func TestGroupsNeeded(t *testing.T) {
	for l, want := range map[level]int{{0.1, 0}: 9, {0.05, 0}: 19, {0.05, 0.9}: 45, {0.01, 0}: 99, {0.6, 0}: 1, {0.05, 0.01}: 19} {
		if got := GroupsNeeded(Spec{Alpha: l.alpha, Confidence: l.confidence}); got != want {
			t.Errorf("%+v needs %d groups, want %d", l, got, want)
		}
	}
}

func TestQuantileWeighsGroupsEqually(t *testing.T) {
	scores, groups := []float64{1, 2, 3, 10, 20, 30}, grouping{{0}, {1}, {2}, {3, 4, 5}}
	// A fifth of the weight lies at +∞, and a fifteenth on each of the last three.
	for alpha, want := range map[float64]float64{0.19: math.Inf(1), 0.2: 30, 0.27: 20, 0.39: 10, 0.4: 3, 0.6: 2, 0.99: 1} {
		if got := (level{alpha: alpha}).quantile(scores, groups); got != want {
			t.Errorf("alpha %v: got %v, want %v", alpha, got, want)
		}
	}
}
