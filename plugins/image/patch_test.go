package image_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

type painter = func(s, r, c float64) float64

// head has tissue of 1, a scalp of 5, and an empty ventricle in its middle.
func head(_, r, c float64) float64 {
	switch radius := math.Hypot(r-40, c-40); {
	case radius < 6 || radius > 33:
		return 0
	case radius > 30:
		return 5
	}
	return 1
}

// spotted adds a square of four pixels a side.
func spotted(f painter, row, column, contrast float64) painter {
	return func(s, r, c float64) float64 {
		if row <= r && r < row+4 && column <= c && c < column+4 {
			return f(s, r, c) + contrast
		}
		return f(s, r, c)
	}
}

func TestPatchErrorIsALesionsContrastAsAShareOfTissue(t *testing.T) {
	hounsfield := func(s, r, c float64) float64 { return 1000*head(s, r, c) - 1000 }
	for name, c := range map[string]struct {
		estimate, truth painter
		spacing         []float64
		want            float64
	}{
		"a lesion that vanished":      {head, spotted(head, 20, 30, -0.3), nil, 0.3},
		"one that was invented":       {spotted(head, 20, 30, 0.2), head, nil, 0.2},
		"one within the ventricle":    {spotted(head, 38, 38, 0.2), head, nil, 0.2},
		"an error in the background":  {spotted(head, 1, 1, 0.2), head, nil, 0},
		"pixels of half a millimetre": {spotted(head, 20, 30, 0.2), head, []float64{0.5, 1}, 0.1},
		"in Hounsfield units":         {spotted(hounsfield, 20, 30, 50), hounsfield, nil, 0.05},
		"a blank truth":               {head, blank, nil, math.Inf(1)},
	} {
		got, err := score(image.PatchError, plugin.Config{}, plugin.ScoreRequest{
			Case: plugin.Case{Spacing: c.spacing}, Estimate: paint[float32](c.estimate, 1e-4, 80, 90), References: paint[float32](c.truth, 1e-4, 2, 80, 90),
		})
		if err != nil || !floats.EqualApprox(got, []float64{c.want, c.want}, 1e-5) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestRegionMeanReadsEachCasesRegion(t *testing.T) {
	task := fixture.Must(image.RegionMean.Make(t.Context(), plugin.Config{}))
	request := plugin.ScoreRequest{
		Case:     plugin.Case{Side: array.Bundle{"region": array.New([]uint8{0, 1, 1})}},
		Estimate: array.New([]float64{9, 2, 4}), References: array.New([]float64{0, 3, 3, 0, 5, 9}, 2, 3),
	}
	value := fixture.Must(plugin.ValueOf(t.Context(), task, request.Case, request.Estimate))
	if scores := fixture.Must(task.Score(t.Context(), request)); value != 3 || !floats.Equal(scores, []float64{0, 4}) {
		t.Errorf("the mean is %v, with errors %v", value, scores)
	}
	request.Case.Side = nil
	if _, err := task.Score(t.Context(), request); !input.IsError(err) {
		t.Errorf("without a region it gave %v", err)
	}
}

func TestAnyModelIsJudgedByItsOwnTruthsRange(t *testing.T) {
	request := plugin.ScoreRequest{Estimate: array.New([]float32{-49, 51, 1, 1}, 2, 1, 2), References: array.New([]float32{-50, 50, -2, 4}, 1, 2, 1, 2)}
	for _, c := range []struct {
		metric   plugin.Definition
		settings map[string]any
		want     float64
	}{
		{image.PSNR, map[string]any{"volume": "worst"}, 10 * math.Log10(1e4/9)},
		{image.PSNR, nil, 10 * math.Log10(1e4/5)},
		{image.PSNR, map[string]any{"peak": 30}, 10 * math.Log10(900.0/5)},
		{image.NMSE, nil, 20.0 / 5020},
		{image.RMSE, nil, math.Sqrt(5)},
		{image.MaxError, nil, 3},
	} {
		if got, err := score(c.metric, plugin.Config{Settings: c.settings}, request); err != nil || math.Abs(got[0]-c.want) > 1e-9 {
			t.Errorf("%s with %v: got %v, %v; want %v", c.metric.Info.Name, c.settings, got, err, c.want)
		}
	}
}
