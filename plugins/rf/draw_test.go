package rf

import (
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestTheSectorReachesItsLimitsAndNoFurther(t *testing.T) {
	request := plugin.DrawRequest{Estimate: array.New([]float64{0, 100}), Bounds: map[string]float64{"angle": 5, "radius": 30}}
	got := fixture.Must(antennaInstrument{}.Draw(t.Context(), request)).Layers[0].Sectors[0]
	if want := (plugin.Sector{Inner: 70, Outer: 130, Start: 85, End: 95}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheSentenceNeverTightensABound(t *testing.T) {
	for want, c := range map[string]struct{ x, bound float64 }{
		"within 115 m of x = 429.7, y = 333.0": {429.7, 114.2},
		"within 2.05 m of x = 1.0, y = 333.0":  {1.044, 2},
	} {
		scene := fixture.Must(surveyInstrument{}.Draw(t.Context(), plugin.DrawRequest{
			Case: plugin.Case{Setup: geo.Metres.Bundle()}, Estimate: array.New([]float64{c.x, 333}), Bounds: map[string]float64{"distance": c.bound},
		}))
		if scene.Sentence != want {
			t.Errorf("got %q, want %q", scene.Sentence, want)
		}
	}
}
