package sensors

import (
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/plugins/sensors/field"
	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func simulated(t testing.TB, purpose plugin.Purpose, seed uint64) string {
	request := plugin.SimulateRequest{Dir: t.TempDir(), Purpose: purpose, Cases: 24, Seed: seed}
	return fixture.Must(domain{}.Simulate(t.Context(), request)).Path
}

func TestConformance(t *testing.T) {
	write := func(t *testing.T) string { return simulated(t, plugin.ToVerify, 1) }
	trial.Conform(t, write, instrument, field.Sampler, field.Variance, field.Peak, network.Mean, network.Max)
}

// fitted makes a pipeline that has learned from simulated days, and gives other days.
func fitted(t testing.TB) (trial.Pipeline, array.Bundle, []plugin.Example) {
	learned := trial.Fit(t, field.Sampler, trial.Examples(t, instrument, nil, simulated(t, plugin.ToCalibrate, 1))[:150])
	pipeline := trial.Pipeline{
		Sampler: trial.Make(t, field.Sampler, nil, learned), Policy: trial.Make(t, field.Variance, nil, learned),
		Metrics: []plugin.Definition{image.RMSE, network.Max}, Rounds: []float64{4, 5, 6, 7, 8},
	}
	return pipeline, learned, trial.Examples(t, instrument, nil, simulated(t, plugin.ToEvaluate, 2))
}

func TestEachPolicyBeatsChanceAtItsOwnTarget(t *testing.T) {
	pipeline, learned, days := fitted(t)
	errorOf := func(d plugin.Definition, metric int) float64 {
		pipeline.Policy = trial.Make(t, d, nil, learned)
		return trial.MeanTruth(pipeline.Scores(t, days), 4, metric)
	}
	if chosen, chance := errorOf(field.Variance, 0), errorOf(policy.Random, 0); chosen > 0.9*chance {
		t.Errorf("variance leaves an rmse of %.2f, and chance %.2f", chosen, chance)
	}
	if chosen, chance := errorOf(field.Peak, 1), errorOf(policy.Random, 1); chosen > 0.7*chance {
		t.Errorf("peak misses the maximum by %.2f, and chance by %.2f", chosen, chance)
	}
}

func TestAResultAsFilesAndAsAMap(t *testing.T) {
	request := plugin.ExportRequest{
		Case: plugin.Case{
			Actions: []plugin.Action{{Name: "=a"}, {Name: "b"}, {Name: "c", Unavailable: true}},
			Setup:   network.Layout{Positions: [][2]float64{{50, 8}, {51, 359}, {52, 9}}, Degrees: true}.Bundle(),
		},
		Measured: plugin.Measurements{Actions: []int{0}},
		Estimate: array.New([]float64{1.5, 2, 3}), SD: array.New([]float64{0, 0.25, 1}),
	}
	files := fixture.Must(domain{}.Export(t.Context(), request))
	if got := string(files["estimate.csv"]); got != "sensor,estimate,sd,status\n'=a,1.5,0,read\nb,2,0.25,estimated\nc,3,1,down\n" {
		t.Errorf("got %q", got)
	}
	if got := strings.Join(strings.Fields(string(files["estimate.geojson"])), ""); !strings.Contains(got, `"coordinates":[-1,51]`) {
		t.Errorf("longitude must come first, within ±180: %s", got)
	}
	scene := fixture.Must(domain{}.Draw(t.Context(), plugin.DrawRequest{Case: request.Case, Measured: request.Measured, Estimate: request.Estimate}))
	if down := scene.Layers[1]; down.Role != plugin.RoleUnavailable || down.Points[0].Name != "c" || down.Points[0].Value != nil {
		t.Errorf("a sensor that is down is drawn as %+v", down)
	}
}

func BenchmarkRounds(b *testing.B) {
	pipeline, _, days := fitted(b)
	for b.Loop() {
		pipeline.Scores(b, days)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N*len(days)*len(pipeline.Rounds)), "ms/round")
}
