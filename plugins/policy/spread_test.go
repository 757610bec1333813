package policy_test

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestSpreadHalvesTheWidestGap(t *testing.T) {
	var request plugin.ChooseRequest
	for i := range 16 {
		request.Case.Actions = append(request.Case.Actions, plugin.Action{ID: 100 + i, Cost: 1})
	}
	spread := fixture.Must(policy.Spread.Make(t.Context(), plugin.Config{}))
	for _, want := range [][]int{{100, 108, 104}, {112, 102, 106, 110, 114}} {
		request.Budget = float64(len(want))
		got := fixture.Must(spread.Choose(t.Context(), request))
		if !slices.Equal(got, want) {
			t.Errorf("after %v it chose %v, want %v", request.Measured.Actions, got, want)
		}
		request.Measured.Actions = append(request.Measured.Actions, got...)
	}
}
