package sampler_test

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/plugins/linear/sampler"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/posterior"
)

// sample measures actions 2 and 0 of three. The unknowns have the posterior means 1.6 and 2i·8/9.
func sample(t *testing.T, settings map[string]any) (plugin.Posterior, error) {
	setup := fixture.Must(model.ParseSetup(array.Bundle{
		"A": array.New([]complex128{1, 0, 1, 1, 0, 1i}, 3, 2), "noise_sd": array.New([]float64{1, 9, 0.5}), "prior_sd": array.New([]float64{2, 1.4142135623730951}),
	}))
	p, err := sampler.Definition.Make(t.Context(), plugin.Config{Settings: fixture.Must(sampler.Definition.Info.CheckSettings(settings))})
	if err != nil {
		return plugin.Posterior{}, err
	}
	return p.Sample(t.Context(), plugin.SampleRequest{
		Case: plugin.Case{Model: model.Name, Setup: setup.Bundle()}, Seed: 1,
		Measured: plugin.Measurements{Actions: []int{2, 0}, Values: array.Bundle{"y": array.New([]complex128{-2, 2}, 2, 1)}},
	})
}

func TestTheDefaultIsTheExactPosterior(t *testing.T) {
	reply := fixture.Must(sample(t, map[string]any{"samples": 7}))
	mean := fixture.Must(array.Values[complex128](reply.Estimate))
	if cmplx.Abs(mean[0]-1.6)+cmplx.Abs(mean[1]-16i/9) > 1e-12 || !slices.Equal(reply.Samples.Shape(), []int{7, 2}) {
		t.Errorf("mean %v, samples %v", mean, reply.Samples)
	}
	// The residuals are 2/9 and 0.4, at noise sd 0.5 and 1, and the prior's variances add up to 6.
	misfit, size := math.Hypot(4.0/9, 0.4)/math.Sqrt2, math.Hypot(1.6, 16.0/9)/math.Sqrt(6)
	if f := reply.Features; len(f) != 2 || math.Abs(f["the misfit in noise sd"]-misfit)+math.Abs(f["the estimate in prior sd"]-size) > 1e-12 {
		t.Errorf("features %v, want %v and %v", f, misfit, size)
	}
}

// A calibration holds only for the results that it saw. If this fails, raise the plugin's version and record again.
func TestTheVersionPinsTheResults(t *testing.T) {
	golden := map[string]map[string]complex128{"1": {
		"exact":           0.932806 + 1.648521i,
		"perturb":         0.713855 + 2.096589i,
		"gibbs":           1.570398 + 2.326862i,
		"rwmh":            1.439501 + 2.516590i,
		"pcn":             2.225503 + 2.206042i,
		"myula":           1.693473 + 2.776334i,
		"hmc":             1.505925 + 0.428034i,
		"nuts":            0.792305 + 2.621465i,
		"laplace":         0.932806 + 1.648521i,
		"vb":              0.932806 + 1.648521i,
		"sbl":             0.844696 + 1.746976i,
		"bootstrap":       1.600000 + 1.777778i,
		"matched":         1.611507 + 2.178960i,
		"lasso":           0.241815 + 1.299940i,
		"omp":             1.374041 + 1.851525i,
		"gibbs mrf":       1.365536 + 2.833898i,
		"gibbs laplace":   1.900703 + 2.482921i,
		"gibbs tv":        2.114173 + 2.951672i,
		"gibbs horseshoe": 0.212793 + 1.778808i,
		"gibbs sbl":       1.204801 + 1.855976i,
		"vb horseshoe":    0.810596 + 1.733306i,
	}}[sampler.Definition.Info.Version]
	for _, name := range append(posterior.Methods(), "gibbs mrf", "gibbs laplace", "gibbs tv", "gibbs horseshoe", "gibbs sbl", "vb horseshoe") {
		// Chains are short, because they amplify the round-off in which processors differ.
		settings := map[string]any{"samples": 4, "draws": 4, "warmup": 2, "method": strings.Fields(name)[0]}
		if _, prior, ok := strings.Cut(name, " "); ok {
			settings["prior"], settings["scale"] = prior, 1
		}
		samples := fixture.Must(array.Values[complex128](fixture.Must(sample(t, settings)).Samples))
		if got := samples[6] + samples[7]; !(cmplx.Abs(got-golden[name]) < 1e-5) {
			t.Errorf("%q: %.6f,", name, got)
		}
	}
}

func TestChainsReportWhetherTheyMixed(t *testing.T) {
	for draws, want := range map[int]float64{4: 0, 500: 1} {
		if features := fixture.Must(sample(t, map[string]any{"prior": "laplace", "samples": 4, "draws": draws})).Features; features[sampler.Mixed] != want || features[sampler.RHat] == 0 {
			t.Errorf("%d draws give the features %v", draws, features)
		}
	}
}

func TestAMethodThatCannotServeThePriorIsRefusedAtOnce(t *testing.T) {
	if _, err := sample(t, map[string]any{"method": "exact", "prior": "tv"}); !input.IsError(err) || !strings.Contains(err.Error(), "gibbs") {
		t.Errorf("got %v", err)
	}
}
