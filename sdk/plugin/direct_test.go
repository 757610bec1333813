package plugin

import (
	"fmt"
	"testing"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

func TestDirectMeasurementsAreTheirOwnTruth(t *testing.T) {
	c := Case{Actions: make([]Action, 3)}
	truth, err := Measurements{Actions: []int{2, 0}, Values: array.Bundle{"value": array.New([]float64{5, 1})}}.Truth(c)
	if err != nil {
		t.Fatal(err)
	}
	filled, _ := array.Values[float64](truth.Value)
	shown, err := truth.WithGaps()
	gaps, _ := array.Values[float64](shown)
	if got := fmt.Sprint(filled, gaps); err != nil || got != "[1 3 5] [1 NaN 5]" {
		t.Errorf("got %s, %v", got, err)
	}
	for name, m := range map[string]Measurements{
		"no reading":       {},
		"too few readings": {Actions: []int{0, 1}, Values: array.Bundle{"value": array.New([]float64{5})}},
		"no such sensor":   {Actions: []int{3}, Values: array.Bundle{"value": array.New([]float64{5})}},
	} {
		if _, err := m.Truth(c); !input.IsError(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
