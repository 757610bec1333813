package answer_test

import (
	"fmt"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestASensorWithNoReadingIsDown(t *testing.T) {
	values, err := answer.ParseJSON([]byte(`[7, null, "unavailable", -999, 0]`))
	if err != nil {
		t.Fatal(err)
	}
	told, err := answer.Split(values, []int{4, 3, 2, 1, 0})
	if err != nil {
		t.Fatal(err)
	}
	told = answer.GapsAsDown(told, []float64{-999})
	elements, err := told.Elements(plugin.Case{Actions: make([]plugin.Action, 5)})
	if got := fmt.Sprint(elements, told.Unavailable); err != nil || got != "[0 NaN NaN NaN 7] [2 3 1]" {
		t.Errorf("got %s, %v", got, err)
	}
}
