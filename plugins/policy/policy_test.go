package policy_test

import (
	"math"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var sensors = plugin.Case{Actions: []plugin.Action{
	{ID: 10, Cost: 1, Name: "roof"}, {ID: 11, Cost: 3, Name: "mast"}, {ID: 12, Cost: 1, Name: "door"}, {ID: 13, Cost: 1, Name: "yard"},
}}

func choose(t *testing.T, d plugin.Definition, settings map[string]any, request plugin.ChooseRequest) ([]int, error) {
	t.Helper()
	made, err := d.New(t.Context(), plugin.Config{Settings: settings})
	if err != nil {
		return nil, err
	}
	request.Case = sensors
	return made.(plugin.Policy).Choose(t.Context(), request)
}

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		settings    map[string]any
		taken, want []int
		budget      float64
	}{
		{nil, nil, []int{10, 12}, 2},
		{nil, []int{10, 12}, []int{11}, 3},
		{map[string]any{"actions": []int{13, 11, 13}}, nil, []int{13, 11, 10}, 5},
		{map[string]any{"names": []string{"yard", "door"}}, []int{13}, []int{12}, 1},
		{nil, nil, []int{}, 0.5},
	} {
		got, err := choose(t, policy.Order, c.settings, plugin.ChooseRequest{Measured: plugin.Measurements{Actions: c.taken}, Budget: c.budget})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestOrderRefusesWhatTheCaseLacks(t *testing.T) {
	for _, settings := range []map[string]any{{"actions": []int{3}}, {"names": []string{"rooof"}}, {"actions": []int{10}, "names": []string{"roof"}}} {
		if _, err := choose(t, policy.Order, settings, plugin.ChooseRequest{Budget: 1}); !input.IsError(err) {
			t.Errorf("%v: got %v, want an input error", settings, err)
		}
	}
}

func TestRandomFavoursCheapActions(t *testing.T) {
	const draws = 4000
	mastFirst := 0.0
	for seed := range uint64(draws) {
		got, _ := choose(t, policy.Random, nil, plugin.ChooseRequest{Measured: plugin.Measurements{Actions: []int{13}}, Budget: 4, Seed: seed})
		if sensors.Cost(got) > 4 || len(got) != 2 || slices.Contains(got, 13) {
			t.Fatalf("seed %d: chose %v", seed, got)
		}
		if got[0] == 11 {
			mastFirst++
		}
	}
	if want := (1.0 / 3) / (2 + 1.0/3); math.Abs(mastFirst/draws-want) > 0.02 {
		t.Errorf("the mast came first in %.3f of the draws, want %.3f", mastFirst/draws, want)
	}
}

// A change in these choices needs a new Version.
func TestRandomGolden(t *testing.T) {
	got, _ := choose(t, policy.Random, nil, plugin.ChooseRequest{Budget: 6, Seed: 1})
	if want := []int{10, 13, 12, 11}; !slices.Equal(got, want) || policy.Random.Info.Version != "2" {
		t.Errorf("version %s chose %v, want %v", policy.Random.Info.Version, got, want)
	}
}

// twins is a design in which the roof and the door tell the same.
type twins map[int]float64

func (d twins) Gain(id int) float64 { return d[id] }
func (d twins) Plan(id int) {
	if id == 10 {
		d[12] = 0
	}
}

func TestGreedyWeighsCostAndWhatIsPlanned(t *testing.T) {
	got := policy.Greedy(plugin.ChooseRequest{Case: sensors, Budget: 5}, twins{10: 4, 11: 6, 12: 3, 13: 1})
	if want := []int{10, 11, 13}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
