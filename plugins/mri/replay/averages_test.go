package replay_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/scan"
	"github.com/suffice-acq/suffice/plugins/mri/sequence"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// plainImage is the transform of the mean of the first few averages.
func plainImage(example plugin.Example, averages int) array.Array {
	setup := fixture.Must(cartesian.SetupOf(example.Case))
	means := fixture.Must(cartesian.Average(example.Case, trial.Take(example, example.Measured.Actions[:averages*setup.Points()]...)))
	kspace := fixture.Must(array.Values[complex64](means.Measured.Values["kspace"].Transpose(1, 2, 3, 0)))
	return array.New(scan.Slice{Setup: setup, Values: kspace}.Image())
}

func TestTheTruthOfAveragesScoresAsASecondScanDoes(t *testing.T) {
	decibels := func(a, b array.Array) float64 {
		return 20 * math.Log10(floats.Distance(fixture.Must(array.Values[float64](a)), fixture.Must(array.Values[float64](b)), 2))
	}
	for _, averages := range []int{2, 4} {
		example := trial.Examples(t, replay.Definition, trial.Settings{"averages": "each"}, sequence.Scan{Averages: averages, Noise: 0.05}.Write(t))[0]
		second := trial.Examples(t, replay.Definition, nil, sequence.Scan{Averages: averages, Noise: 0.05, Seed: 1}.Write(t))[0]
		for taken := 1; taken <= averages; taken++ {
			estimate := plainImage(example, taken)
			if excess := decibels(estimate, example.Truth.Value) - decibels(estimate, second.Truth.Value); excess < -0.25 || excess > 0.6 {
				t.Errorf("the error of %d of %d averages is %.2f dB above that against a second scan", taken, averages, excess)
			}
		}
	}
}

func TestCostsHaveTheirSeconds(t *testing.T) {
	path := sequence.Scan{Averages: 3, Train: 8, Noise: 0.01}.Write(t)
	for _, c := range []struct {
		settings trial.Settings
		geometry string
		cost     float64
	}{
		{nil, "64x64, 4 coils", 64},
		{trial.Settings{"unit": "shots"}, "64x64, 4 coils, trains of 8", 8},
		{trial.Settings{"averages": "each"}, "64x64, 4 coils, 3 averages", 192},
		{trial.Settings{"averages": "each", "unit": "shots"}, "64x64, 4 coils, 3 averages, trains of 8", 24},
	} {
		got := trial.Examples(t, replay.Definition, c.settings, path)[0].Case.CountingShots()
		if got.Geometry != c.geometry || got.FullCost() != c.cost || c.cost*got.SecondsPerCost != 3*8*sequence.RepetitionTime {
			t.Errorf("with %v, %q costs %v %s of %v s each", c.settings, got.Geometry, got.FullCost(), got.Unit, got.SecondsPerCost)
		}
	}
}

// The protocol of the bottle's Pulseq sequence says 100 ms, which is not how it ran.
func TestASiemensScanIsTimedByItsStamps(t *testing.T) {
	for name, want := range map[string]float64{"phantom-2-coils.dat": 0.01, "bottle-16-coils.dat": 0.048} {
		got := trial.Examples(t, replay.Definition, nil, fixture.Shared(t, "data/real-mri/"+name))[0].Case.SecondsPerCost
		if math.Abs(got/want-1) > 0.002 {
			t.Errorf("a line of %s takes %v s, want %v", name, got, want)
		}
	}
}
