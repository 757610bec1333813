package conformal

import (
	"reflect"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/sdk/array"
)

func TestScoresSurviveABundle(t *testing.T) {
	s := world{rounds: 2, targets: 3, size: 2}.scores(1, 3)
	s.Cases[1].Name, s.Cases[1].Tuning, s.Cases[1].Cost, s.Cases[1].FullCost = "é", true, []float64{7, 8}, 10
	b := s.Bundle()
	if back := must(ParseScores(b)); !reflect.DeepEqual(back, s) || len(back.Marked().Cases) != 1 {
		t.Errorf("got %+v", back)
	}
	if cost := must(array.Get[float64](b, "cost", 2)); cost[0] != 2 || cost[1] != 3 {
		t.Errorf("the mean cost is %v", cost)
	}
}

func plainBundle() array.Bundle {
	return array.Bundle{
		"samples": array.New(make([]float32, 12), 3, 2, 1, 2), "truth": array.New(make([]float32, 6), 3, 2, 1),
		"metrics": array.New([]string{"PSNR"}), "cost": array.Ints(1, 2), "full_cost": array.Scalar(int64(4)),
	}
}

func TestGroupsAreNumbersOrText(t *testing.T) {
	for want, group := range map[int]array.Array{3: {}, 2: array.Ints(7, 9, 7), 1: array.New([]string{"a", "a", "a"})} {
		b := plainBundle()
		b["group"] = group
		if got := must(ParseScores(b)).groups(); len(got) != want {
			t.Errorf("%v gave the groups %v", group, got)
		}
	}
}

func TestParseScoresRefuses(t *testing.T) {
	for _, test := range []struct {
		name  string
		value array.Array
		want  string
	}{
		{"samples", array.New(make([]float32, 6), 3, 2, 1), "(case, round, metric, sample)"},
		{"samples", array.New([]float32{}, 0, 2, 1, 2), "none empty"},
		{"truth", array.New(make([]float32, 6), 2, 3, 1), `"truth" has shape`},
		{"metrics", array.Ints(1), `"metrics"`},
		{"cost", array.Ints(2, 1), "total spent so far"},
		{"full_cost", array.Ints(4, 4, 4), "case_full_cost"},
		{"full_cost", array.Ints(0), "positive"},
		{"group", array.Ints(1, 2), `"group" has shape`},
		{"features", array.Ints(1, 2), `"features" has shape`},
	} {
		b := plainBundle()
		b[test.name] = test.value
		_, err := ParseScores(b)
		wantRefusal(t, err, test.want)
	}
}

func TestSubjectsUnderAnotherNameAreRefused(t *testing.T) {
	b := array.Bundle{
		"samples": array.New(make([]float64, 6), 3, 1, 1, 2), "truth": array.New(make([]float64, 3), 3, 1, 1),
		"metrics": array.New([]string{"psnr"}), "cost": array.Ints(1), "full_cost": array.Scalar(2.0), "seed": array.Ints(4, 5, 6),
	}
	must(ParseScores(b))
	for name, labels := range map[string]array.Array{"groups": array.Ints(1, 2, 3), "Group": array.Ints(1, 1, 2), "patient": array.New([]string{"a", "a", "b"})} {
		b[name] = labels
		if _, err := ParseScores(b); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gives %v", name, err)
		}
		delete(b, name)
	}
}
