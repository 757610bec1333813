package round_test

import (
	"math"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestResidualsReviseEarlierLevels(t *testing.T) {
	measured := plugin.Measurements{Actions: []int{4, 1, 2}, Values: array.Bundle{"y": array.New([]float64{5, 6, 7})}}
	posterior := plugin.Posterior{Surprise: map[int]float64{2: 3}}
	want := []round.Level{{Name: "action 2", Value: 7, Surprise: 3, Residual: 3}}
	if got := round.Levels(plugin.Case{}, measured, 2, posterior); !slices.Equal(got, want) {
		t.Errorf("with a surprise alone: %+v", got)
	}
	posterior.State = array.Bundle{plugin.Residuals: array.New([]float64{-2, math.NaN(), 1})}
	want = []round.Level{{Name: "action 4", Residual: -2, Earlier: true}, {Name: "action 2", Value: 7, Surprise: 3, Residual: 1}}
	if got := round.Levels(plugin.Case{}, measured, 2, posterior); !slices.Equal(got, want) {
		t.Errorf("with residuals: %+v", got)
	}
}
