package round_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A gauge believes that every sensor reads what the first one did. It takes sensors in order, and knows nothing of outages.
type gauge struct{}

func (gauge) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	open := request.Case.Untaken(request.Measured.Actions)
	return open[:min(len(open), int(request.Budget))], nil
}

func (gauge) Sample(_ context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	y, _ := array.Get[float64](request.Measured.Values, "y")
	level := append(y, 0)[0]
	p := plugin.Posterior{
		Samples: array.New([]float64{level}, 1, 1), Estimate: array.New([]float64{level}), Surprise: map[int]float64{},
		State:   array.Bundle{"level": array.Scalar(level)},
		Witness: &plugin.Witness{Action: 3, Expected: array.Bundle{"y": array.Scalar(level)}, Tolerance: map[string]float64{"y": 1}},
	}
	for i, action := range request.Measured.Actions {
		p.Surprise[action] = y[i] - level
	}
	return p, nil
}

func sensors(levels ...float64) (plugin.Case, round.MeasureFunc) {
	var c plugin.Case
	for id := range levels {
		c.Actions = append(c.Actions, plugin.Action{ID: id, Cost: 1})
	}
	return c, round.FromMemory(plugin.Measurements{Actions: c.Untaken(nil), Values: array.Bundle{"y": array.New(levels)}})
}

var (
	gaugePlayer = round.Player{Sampler: gauge{}, Policy: gauge{}, Rounds: []float64{1, 2}}
	anyTruth    = plugin.Truth{Value: array.New([]float64{5})}
)

func TestAWitnessTestsARoundAndChangesNothingElse(t *testing.T) {
	for witness, contradicts := range map[float64]bool{5.9: false, 6.1: true} {
		c, measure := sensors(5, 9, 5, witness)
		r := fixture.Must(gaugePlayer.Rollout(t.Context(), c, anyTruth, measure))
		if want := (conformal.Testimony{Cost: 1, Contradicts: contradicts}); r.Scores.Checks[0].Testimony != want {
			t.Errorf("a witness that reads %v gave %+v, want %+v", witness, r.Scores.Checks[0], want)
		}
		if !slices.Equal(r.Actions, []int{0, 1}) || !slices.Equal(r.Scores.Cost, []float64{1, 2}) {
			t.Errorf("the rounds took %v at the costs %v", r.Actions, r.Scores.Cost)
		}
		if got := r.Scores.Rounds[1].Features; r.Features[0] != plugin.SurpriseFeature || got[0] != math.Sqrt(8) || r.Levels[1][0].Surprise != 4 {
			t.Errorf("the features %q are %v, and the levels %+v", r.Features, got, r.Levels)
		}
	}
}

func TestASensorThatIsDownIsNeitherAskedAgainNorCharged(t *testing.T) {
	c, _ := sensors(5, 5, 5, 5)
	working := plugin.Measurements{Actions: []int{1, 2}, Values: array.Bundle{"y": array.New([]float64{5, 5})}, Unavailable: []int{0}}
	var asked []int
	measure := func(ctx context.Context, index int, actions []int) (plugin.Measurements, error) {
		asked = append(asked, actions...)
		return round.FromMemory(working)(ctx, index, actions)
	}
	r := fixture.Must(gaugePlayer.Rollout(t.Context(), c.WithUnavailable([]int{3}), anyTruth, measure))
	if !slices.Equal(asked, []int{0, 1}) || !slices.Equal(r.Scores.Cost, []float64{0, 1}) || r.Scores.Checks[1] != (conformal.Check{Down: 0.5}) {
		t.Errorf("it asked %v, at the costs %v, with the checks %+v", asked, r.Scores.Cost, r.Scores.Checks)
	}
}

func TestRehearsedOutagesAreOfBothKinds(t *testing.T) {
	const cases, size, most = 400, 20, 0.4
	var before, whenAsked float64
	for i := range cases {
		c, measure := sensors(make([]float64, size)...)
		c, measure = round.WithOutages(c, measure, most, fmt.Sprint(i))
		available := c.Available(nil)
		before += float64(size-len(available)) / cases / size
		whenAsked += float64(len(fixture.Must(measure(t.Context(), 0, available)).Unavailable)) / cases / size
	}
	if math.Abs(before-most/8) > 0.015 || math.Abs(whenAsked-most/8) > 0.015 {
		t.Errorf("%.3f of the sensors are down beforehand and %.3f when asked, want %v of each", before, whenAsked, most/8)
	}
}

func TestASeriesHandsOnItsFirstRound(t *testing.T) {
	c, measure := sensors(5, 9, 9, 9)
	player := gaugePlayer
	player.Start = fixture.Must(player.HandOver(t.Context(), c, measure))
	if got := fixture.Must(array.Get[float64](player.Begin(c).Posterior.State, plugin.Previous+"level")); got[0] != 5 || len(player.Start) != 1 {
		t.Errorf("the next case starts from %v", player.Start)
	}
}
