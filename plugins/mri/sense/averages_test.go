package sense_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/plugins/mri/sequence"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestSamplesOfAveragesAreAboutASecondScan(t *testing.T) {
	decibels := func(a, b array.Array) float64 {
		return 20 * math.Log10(floats.Distance(fixture.Must(array.Values[float64](a)), fixture.Must(array.Values[float64](b)), 2))
	}
	example := trial.Examples(t, replay.Definition, trial.Settings{"averages": "each"}, sequence.Scan{Averages: 4, Noise: 0.06}.Write(t))[0]
	second := trial.Examples(t, replay.Definition, nil, sequence.Scan{Averages: 4, Noise: 0.06, Seed: 1}.Write(t))[0]
	order := fixture.Must(trial.Make(t, ordering.Learned, nil, nil).Choose(t.Context(), plugin.ChooseRequest{Case: example.Case, Budget: 256}))
	sampler := trial.Make(t, sense.Definition, trial.Settings{"samples": 4}, nil)
	var p plugin.Posterior
	var errors []float64
	for _, lines := range []int{36, 80, 160, 256} {
		p = fixture.Must(sampler.Sample(t.Context(), plugin.SampleRequest{Case: example.Case, Measured: trial.Take(example, order[:lines]...), State: p.State}))
		scored, expected, actual := decibels(p.Estimate, example.Truth.Value), decibels(p.Estimate, p.Samples.Row(3)), decibels(p.Estimate, second.Truth.Value)
		if math.Abs(expected-scored) > 1.2 || scored < actual-0.2 {
			t.Errorf("after %d lines the error is %.1f dB against the truth, %.1f against a sample and %.1f against a second scan", lines, scored, expected, actual)
		}
		errors = append(errors, -scored)
	}
	if !slices.IsSorted(errors) {
		t.Errorf("more averages do not lessen the error: %v", errors)
	}
}
