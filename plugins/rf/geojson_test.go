package rf

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestGeoJSONEnclosesTheCertifiedCircle(t *testing.T) {
	estimate := [2]float64{60, 179.999}
	c := plugin.Case{Setup: geo.Degrees.Bundle(), Actions: []plugin.Action{{ID: 0, Name: "door"}, {ID: 1, Name: "roof"}}}
	in := surveyInstrument{positions: fixture.Must(survey.ParseReceivers([]byte("Name;Lat;Lon\nROOF;60,001;179,9\n")))}
	files := fixture.Must(in.Export(t.Context(), plugin.ExportRequest{
		Case: c, Estimate: array.New(estimate[:]), Certificate: []byte(`{"id": "a", "outcome": "cleared", "bounds": {"distance": 250}}`),
		Measured: plugin.Measurements{Actions: []int{1}, Values: array.Bundle{"rss": array.New([]float64{-60})}},
	}))
	var got struct {
		Features []struct {
			Geometry   struct{ Coordinates json.RawMessage }
			Properties map[string]any
		}
	}
	if err := json.Unmarshal(files["estimate.geojson"], &got); err != nil || len(got.Features) != 3 {
		t.Fatalf("%v in %s", err, files["estimate.geojson"])
	}
	point, circle, receiver := got.Features[0], got.Features[1], got.Features[2]
	if string(point.Geometry.Coordinates) != "[179.999,60]" || string(receiver.Geometry.Coordinates) != "[179.9,60.001]" || receiver.Properties["name"] != "roof" {
		t.Errorf("got %s", files["estimate.geojson"])
	}
	var rings [][][2]float64
	if err := json.Unmarshal(circle.Geometry.Coordinates, &rings); err != nil || rings[0][0] != rings[0][len(rings[0])-1] {
		t.Fatalf("the ring is not closed: %v", err)
	}
	for i, a := range rings[0][1:] {
		b := rings[0][i]
		metres := geo.Degrees.Distance(estimate, [2]float64{(a[1] + b[1]) / 2, (a[0] + b[0]) / 2})
		if math.Abs(metres-250) > 0.05 {
			t.Fatalf("the side from %v to %v passes at %v m", a, b, metres)
		}
	}
}

func TestASceneSaysWhenTheTruthLiesOutside(t *testing.T) {
	setup := geo.Metres.Bundle()
	setup[rss.SurveyedPlaces] = array.New([]float64{0, 0, 10, 0, 20, 0}, 3, 2)
	for x, want := range map[float64]string{
		15:  "x = 10.0, y = 0.0",
		500: "outside that circle, 490 m away; the transmitter lies 480 m outside the surveyed ground",
	} {
		scene := fixture.Must(surveyInstrument{}.Draw(t.Context(), plugin.DrawRequest{
			Case: plugin.Case{Setup: setup}, Estimate: array.New([]float64{10, 0}), Truth: array.New([]float64{x, 0}), Bounds: map[string]float64{"distance": 20},
		}))
		if !strings.HasSuffix(scene.Sentence, want) {
			t.Errorf("got %q, want %q at its end", scene.Sentence, want)
		}
	}
}
