package linearised

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func makePlugin(t *testing.T, d plugin.Definition, settings map[string]any) plugin.Any {
	return plugin.Checked(d.Info, fixture.Must(d.Make(t.Context(), plugin.Config{Settings: fixture.Must(d.Info.CheckSettings(settings))})))
}

// scan measures the centre of a phantom and every second line beyond it.
func scan(t *testing.T) (plugin.SampleRequest, []float64) {
	dir, instrument := t.TempDir(), makePlugin(t, replay.Definition, nil)
	fixture.Must(0, phantom.Write(dir, 1, 1, 1))
	source := fixture.Must(instrument.List(t.Context(), plugin.ListRequest{Path: dir}))[0].Source
	c, lines := fixture.Must(instrument.Open(t.Context(), source)), []int{}
	for _, a := range c.Actions {
		if a.ID%2 == 0 || math.Abs(float64(a.ID-len(c.Actions)/2)) < 7 {
			lines = append(lines, a.ID)
		}
	}
	measured := fixture.Must(instrument.Measure(t.Context(), plugin.MeasureRequest{Source: source, Actions: lines}))
	return plugin.SampleRequest{Case: c, Measured: measured, Seed: 1}, values(fixture.Must(instrument.Truth(t.Context(), source)).Value)
}

func values(a array.Array) []float64 { return fixture.Must(array.Values[float64](a)) }

func TestTheAdjointIsTheTranspose(t *testing.T) {
	request, _ := scan(t)
	e, rng := newEncoder(fixture.Must(sense.Linearise(request.Case, request.Measured, 0)).Operator), rand.New(rand.NewPCG(1, 1))
	x, y := make([]float64, e.Shape().Cols), make([]float64, e.Shape().Rows)
	for i := range y {
		x[i%len(x)], y[i] = rng.NormFloat64(), rng.NormFloat64()
	}
	ax, ay := make([]float64, len(y)), make([]float64, len(x))
	e.Apply(ax, x)
	e.Adjoint(ay, y)
	if left, right := floats.Dot(ax, y), floats.Dot(x, ay); math.Abs(left-right) > 1e-4*floats.Norm(ax, 2) || left == 0 {
		t.Errorf("⟨Ax, y⟩ is %v, and ⟨x, Aᴴy⟩ is %v", left, right)
	}
}

func TestTheImageIsRecoveredAndTheSamplesSpreadLikeItsError(t *testing.T) {
	request, truth := scan(t)
	for _, settings := range []map[string]any{{"samples": 2}, {"samples": 2, "prior": "tv", "method": "myula"}} {
		reply := fixture.Must(makePlugin(t, Definition, settings).Sample(t.Context(), request))
		miss, spread := floats.Distance(values(reply.Estimate), truth, 2), floats.Distance(values(reply.Estimate), values(reply.Samples.Row(0)), 2)
		if !(miss < 0.05*floats.Norm(truth, 2) && spread > miss/4 && spread < 4*miss) {
			t.Errorf("%v: the error is %v of %v, and the spread %v", settings, miss, floats.Norm(truth, 2), spread)
		}
		if mixed, chains := reply.Features["whether the chains mixed"]; chains != (settings["method"] != nil) || mixed != 0 {
			t.Errorf("%v: the features are %v", settings, reply.Features)
		}
	}
}
