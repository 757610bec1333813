package plugin_test

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestShotsAreWholeAndKeepEachActionAtItsPosition(t *testing.T) {
	c := plugin.Case{Setup: array.Bundle{plugin.ShotPosition: array.Ints(0, 0, 0, 1, 1, 1, 2, 2)}}
	for id := range 8 {
		c.Actions = append(c.Actions, plugin.Action{ID: id, Cost: 1})
	}
	for budget, want := range map[float64][]int{2: {}, 5: {2, 4, 6}, 6: {2, 4, 6, 0, 3, 7}, 8: {2, 4, 6, 0, 3, 7, 1, 5}} {
		if got := c.Shots([]int{4, 3, 5, 2}, nil, budget); !slices.Equal(got, want) || c.ShotSize() != 3 {
			t.Errorf("a budget of %v takes %v, want %v", budget, got, want)
		}
	}
	if got := c.Shots([]int{4}, []int{2, 4, 6}, 3); !slices.Equal(got, []int{0, 3, 7}) {
		t.Errorf("the second shot is %v", got)
	}
}

func TestACostInShotsCountsAShortOneAsWhole(t *testing.T) {
	c := plugin.Case{Unit: plugin.ShotUnit, Setup: array.Bundle{plugin.ShotPosition: array.Ints(0, 0, 0, 1, 1, 1, 2)}}
	for id := range 7 {
		c.Actions = append(c.Actions, plugin.Action{ID: id, Cost: 1})
	}
	c = c.CountingShots()
	two := c.Shots(nil, nil, 2)
	if c.FullCost() != 3 || !slices.Equal(two, []int{0, 3, 6, 1, 4}) || c.Cost(two) != 2 || c.Cost([]int{0, 3, 6, 1}) != 2 {
		t.Errorf("all cost %v, and two shots are %v at a cost of %v", c.FullCost(), two, c.Cost(two))
	}
}
