package image_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestPSNROfSignalsAndComplexImages(t *testing.T) {
	metric := trial.Make(t, image.PSNR, nil, nil)
	for _, c := range []struct {
		request plugin.ScoreRequest
		want    []float64
	}{
		{
			plugin.ScoreRequest{Estimate: array.New([]float64{-1, 2}), References: array.New([]float64{-1, 3, 1, 2}, 2, 2)},
			[]float64{10 * math.Log10(16/0.5), 10 * math.Log10(4.0/2)},
		},
		{
			plugin.ScoreRequest{Estimate: array.New([]complex128{5, 0}, 1, 2), References: array.New([]complex128{3 + 4i, 0}, 1, 1, 2)},
			[]float64{10 * math.Log10(25.0/10)}, // the phase counts
		},
	} {
		if got := fixture.Must(metric.Score(t.Context(), c.request)); !floats.EqualApprox(got, c.want, 1e-9) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

// A change in these needs a new Version.
func TestErrorsOfVectors(t *testing.T) {
	request := plugin.ScoreRequest{Estimate: array.New([]float64{1, 0}), References: array.New([]complex128{4, 4i, 1, 0, 0, 0}, 3, 2)}
	for _, c := range []struct {
		metric plugin.Definition
		want   []float64
	}{
		{image.NMSE, []float64{25.0 / 32, 0, math.Inf(1)}},
		{image.RMSE, []float64{5 / math.Sqrt2, 0, 1 / math.Sqrt2}},
		{image.MaxError, []float64{4, 0, 1}},
	} {
		metric := trial.Make(t, c.metric, nil, nil)
		if got := fixture.Must(metric.Score(t.Context(), request)); !floats.EqualApprox(got, c.want, 1e-12) || c.metric.Info.Version != "1" {
			t.Errorf("%s: got %v, want %v", c.metric.Info.Name, got, c.want)
		}
		if _, err := metric.Score(t.Context(), plugin.ScoreRequest{Estimate: array.Ints(1, 2, 3), References: request.References}); !input.IsError(err) {
			t.Errorf("%s: unlike shapes gave %v", c.metric.Info.Name, err)
		}
	}
}
