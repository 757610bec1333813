package activities

import (
	"testing"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestAnAskedCaseBorrowsNothingThatWasTheExamplesOwn(t *testing.T) {
	example := plugin.Case{
		Actions: []plugin.Action{{ID: 0}, {ID: 1, Unavailable: true}}, Stratum: "north",
		Setup: array.Bundle{"positions": array.Ints(1, 2)}, Side: array.Bundle{"region": array.Ints(0, 1)},
	}
	c := anotherLike(example)
	if len(c.Side) > 0 || c.Stratum != "" || len(c.Available(nil)) != 2 || c.Setup["positions"].IsZero() {
		t.Errorf("got %+v", c)
	}
	if !example.Actions[1].Unavailable {
		t.Error("the example was changed")
	}
}
