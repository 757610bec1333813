package antenna_test

import (
	"math"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func save(t *testing.T, b array.Bundle) string {
	path := filepath.Join(t.TempDir(), "pilots.npz")
	if err := array.SaveBundle(path, b); err != nil {
		t.Fatal(err)
	}
	return path
}

func pipeline(t *testing.T, rounds ...float64) trial.Pipeline {
	return trial.Pipeline{
		Sampler: trial.Make(t, antenna.Sampler, nil, nil), Policy: trial.Make(t, policy.Random, nil, nil),
		Metrics: []plugin.Definition{antenna.Angle, antenna.Radius}, Rounds: rounds,
	}
}

func TestConformance(t *testing.T) {
	trial.Conform(t, func(t *testing.T) string { return save(t, antenna.Simulate(8, 1)) }, antenna.Instrument, antenna.Sampler, antenna.Angle)
}

func TestMetricsWrap(t *testing.T) {
	request := plugin.ScoreRequest{Estimate: array.New([]float64{-10, 10}), References: array.New([]float64{-20, -20, 10, -10, -10, 10}, 3, 2)}
	angles, radii := fixture.Must(trial.Make(t, antenna.Angle, nil, nil).Score(t.Context(), request)), fixture.Must(trial.Make(t, antenna.Radius, nil, nil).Score(t.Context(), request))
	if !floats.EqualApprox(angles, []float64{90, 180, 0}, 1e-9) || !floats.EqualApprox(radii, []float64{10 * math.Sqrt2, 0, 0}, 1e-9) {
		t.Errorf("got the angles %v and the radii %v", angles, radii)
	}
}

func TestPilotsResolveTheModes(t *testing.T) {
	scores := pipeline(t, 1, 24).Scores(t, trial.Examples(t, antenna.Instrument, nil, save(t, antenna.Simulate(60, 1))))
	var ambiguous, located [2]int
	for _, c := range scores.Cases {
		for round := range 2 {
			if floats.Max(c.Rounds[round].Samples[0]) > 45 {
				ambiguous[round]++
			}
			if c.Truth[round][0] < 4 && c.Truth[round][1] < 30 {
				located[round]++
			}
		}
	}
	if ambiguous[0] < 45 || ambiguous[1] > 6 || located[0] > 30 || located[1] < 54 {
		t.Errorf("of 60 cases, after 1 and 24 pilots, %v have a second mode and %v are located", ambiguous, located)
	}
}

// The mean of bearings either side of 0° is 180°, unless they wrap.
func TestEstimateWraps(t *testing.T) {
	b := antenna.Simulate(1, 1)
	elements, wavelengths := fixture.Must(array.Get[float64](b, "elements")), fixture.Must(array.Get[float64](b, "wavelength"))
	var y []complex128
	for _, wavelength := range wavelengths {
		for m := range 4 {
			sin, cos := math.Sincos(2 * math.Pi * elements[2*m] / wavelength)
			y = append(y, complex(cos/100, sin/100))
		}
	}
	b["y"], b["position"] = array.New(y, 1, len(wavelengths), 4), array.New([]float64{100, 0}, 1, 2)
	if angle := trial.MeanTruth(pipeline(t, 8).Scores(t, trial.Examples(t, antenna.Instrument, nil, save(t, b))), 0, 0); angle > 1 {
		t.Errorf("a transmitter at 0° is missed by %.1f°", angle)
	}
}

// A change in this needs a new Version.
func TestGolden(t *testing.T) {
	got := pipeline(t, 6).Scores(t, trial.Examples(t, antenna.Instrument, nil, save(t, antenna.Simulate(1, 1)))).Cases[0].Truth[0]
	if want := []float64{0.5843, 23.020}; !floats.EqualApprox(got, want, 1e-3) || antenna.Sampler.Info.Version != "1" {
		t.Errorf("got the errors %v, want %v", got, want)
	}
}

func TestBadFiles(t *testing.T) {
	for name, value := range map[string]array.Array{
		"range": array.Ints(200, 20), "wavelength": array.New([]float64{0.1}), "noise_sd": array.Scalar(0.0), "elements": array.Ints(1), "position": array.Ints(1),
	} {
		b := antenna.Simulate(1, 1)
		b[name] = value
		if _, err := trial.Make(t, antenna.Instrument, nil, nil).Open(t.Context(), plugin.Source{Path: save(t, b)}); !input.IsError(err) {
			t.Errorf("a bad %s gave %v", name, err)
		}
	}
}
