package dataset_test

import (
	"maps"
	"math"
	"math/cmplx"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/linear/dataset"
	"github.com/suffice-acq/suffice/plugins/linear/design"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// save writes three cases of two unknowns and three actions, with some arrays replaced or, if zero, removed.
func save(t *testing.T, changes array.Bundle) string {
	b := array.Bundle{
		"A": array.New([]float64{1, 0, 0, 1, 1, 1}, 3, 2), "noise_sd": array.Scalar(0.1),
		"x": array.New([]float64{1, 2, 3, 4, 1, 2}, 3, 2), "y": array.New([]float64{1.1, 2, 3, 3, 4.1, 7, 1, 2, 2.9}, 3, 3),
	}
	maps.Copy(b, changes)
	maps.DeleteFunc(b, func(_ string, a array.Array) bool { return a.IsZero() })
	path := filepath.Join(t.TempDir(), "cases.npz")
	if err := array.SaveBundle(path, b); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestConformance(t *testing.T) {
	trial.Conform(t, func(t *testing.T) string { return save(t, nil) }, dataset.Instrument, design.Variance, image.NMSE)
}

func TestReplay(t *testing.T) {
	e := trial.Examples(t, dataset.Instrument, nil, save(t, array.Bundle{"cost": array.Ints(1, 2, 3)}))
	if y := fixture.Must(array.Get[float64](e[1].Measured.Values, "y", 3, 1)); !slices.Equal(y, []float64{3, 4.1, 7}) || e[1].Case.FullCost() != 6 {
		t.Errorf("measured %v at the cost %v", y, e[1].Case.FullCost())
	}
	if e[0].Group != e[2].Group || e[0].Group == e[1].Group {
		t.Error("the cases with the same truth, and only those, must share a group")
	}
	if e := trial.Examples(t, dataset.Instrument, nil, save(t, array.Bundle{"group": array.New([]string{"a", "a", "b"})})); e[0].Group != e[1].Group || e[0].Group == e[2].Group {
		t.Error("the labels must decide the groups")
	}
	if other := trial.Examples(t, dataset.Instrument, nil, save(t, array.Bundle{"cost": array.Ints(3, 2, 1)})); other[0].Case.Geometry == e[0].Case.Geometry {
		t.Error("other costs must make another geometry")
	}
	noisier := save(t, array.Bundle{"noise_sd": array.Scalar(0.2)})
	for _, varying := range []bool{false, true} {
		geometry := func(path string) string {
			return trial.Examples(t, dataset.Instrument, trial.Settings{"varying": varying}, path)[0].Case.Geometry
		}
		if (geometry(noisier) == geometry(save(t, nil))) != varying {
			t.Errorf("with varying %v, other noise gives the geometry %s", varying, geometry(noisier))
		}
	}
}

func TestSimulatedNoiseHasItsSD(t *testing.T) {
	x := floats.Span(make([]float64, 2000), 0, 1)
	for _, a := range []array.Array{array.New([]float64{2, 3}, 2, 1), array.New([]complex128{2, 3i}, 2, 1)} {
		examples := trial.Examples(t, dataset.Instrument, nil, save(t, array.Bundle{"A": a, "x": array.New(x), "y": {}, "noise_sd": array.New([]float64{0.1, 0.5})}))
		gains, squares := fixture.Must(array.Values[complex128](a)), make([]float64, 2)
		for i, e := range examples {
			for k, y := range fixture.Must(array.Get[complex128](e.Measured.Values, "y")) {
				squares[k] += math.Pow(cmplx.Abs(y-gains[k]*complex(x[i], 0)), 2) / float64(len(x))
			}
		}
		if math.Abs(squares[0]/0.01-1) > 0.1 || math.Abs(squares[1]/0.25-1) > 0.1 || len(examples[0].Case.Caveats) != 1 {
			t.Errorf("%v: the noise has the variances %v, and the caveats are %q", a, squares, examples[0].Case.Caveats)
		}
	}
}

// A change in this needs a new Version.
func TestSimulatedGolden(t *testing.T) {
	got := fixture.Must(array.Get[float64](trial.Examples(t, dataset.Instrument, nil, save(t, array.Bundle{"y": {}}))[0].Measured.Values, "y"))
	if want := []float64{1.076886, 2.019814, 3.011528}; !floats.EqualApprox(got, want, 1e-5) || dataset.Instrument.Info.Version != "1" {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadFiles(t *testing.T) {
	for want, changes := range map[string]array.Bundle{
		"needs the measurements":  {"x": {}, "y": {}},
		"to fit A":                {"x": array.New(make([]float64, 6), 2, 3)},
		"x has 1 cases":           {"x": array.Ints(1, 2)},
		"NaN":                     {"x": {}, "y": array.New([]float64{1, math.NaN(), 3})},
		"complex":                 {"x": {}, "y": array.New([]complex128{1, 2i, 3})},
		"must be positive":        {"cost": array.Ints(1, 0, 1)},
		"one label":               {"group": array.Ints(1)},
		`did you mean "group"`:    {"groups": array.Ints(1, 1, 2)},
		`did you mean "prior_sd"`: {"prior_std": array.Scalar(2.0)},
		"no noise_sd":             {"noise_sd": {}},
	} {
		_, err := trial.Make(t, dataset.Instrument, nil, nil).Open(t.Context(), plugin.Source{Path: save(t, changes)})
		if !input.IsError(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "cases.npz") {
			t.Errorf("got %v, want an input error with %q", err, want)
		}
	}
}

func TestPropose(t *testing.T) {
	for want, changes := range map[string]array.Bundle{
		"rounds: [1, 2, 3]":       nil,
		"rounds: [0.3125, 0.625]": {"cost": array.New([]float64{0.1, 0.2, 0.3})},
		"is 5.77 times noise_sd":  {"noise_sd": array.Scalar(0.01)},
		"lies 15.8 prior sd":      {"prior_sd": array.Scalar(0.1)},
		"There is no x":           {"x": {}, "y": array.Ints(1, 2, 3)},
	} {
		text := fixture.Must(dataset.Propose(t.Context(), save(t, changes))).Text("cases", conformal.Bounds)
		if _, err := protocol.Parse("proposed", strings.NewReader(text)); err != nil || !strings.Contains(text, want) {
			t.Errorf("%v; want %q in\n%s", err, want, text)
		}
	}
}
