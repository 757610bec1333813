package report

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// The pages are tested in a browser, in the package system.

func TestOnlyACertificateCertifies(t *testing.T) {
	target := conformal.Target{Metric: "psnr", Threshold: 33}
	bounds, margins := map[string]conformal.Number{"psnr": 33.999}, map[string]conformal.Number{"psnr": 0.999}
	for _, c := range []struct {
		guarantee     conformal.Guarantee
		certificate   *record.Certificate
		value, status string
	}{
		{conformal.Bounds, nil, "psnr >= 33.99", "provisional"},
		{conformal.Bounds, &record.Certificate{Outcome: record.Cleared, Bounds: bounds}, "psnr >= 33.99", "certified"},
		{conformal.Bounds, &record.Certificate{Outcome: record.Stopped}, "psnr >= 33.99", "not certified"},
		{conformal.Thresholds, nil, "margin +0.999", "provisional"},
		{conformal.Thresholds, &record.Certificate{Outcome: record.Cleared}, "psnr >= 33", "certified"},
	} {
		rounds := []service.Round{{Cost: 16, Assessed: true, Provisional: bounds, Margins: margins}}
		if p := newProgress(service.Run{Guarantee: c.guarantee, Certificate: c.certificate, Rounds: rounds}, target); p.Value != c.value || p.Status != c.status {
			t.Errorf("got %q, %s; want %q, %s", p.Value, p.Status, c.value, c.status)
		}
	}
}

func TestGraphsTakeAnyValues(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-1e30, 1e30), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1), math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		ys := rapid.SliceOfN(value, 0, 4).Draw(t, "ys")
		xs := []float64{1, 2, 3, 4}[:len(ys)]
		g := newGraph("x", xs, ys)
		g.line("main", xs, ys, func(int) (string, string) { return "", "" })
		svg, err := render("graph.html", g)
		if err != nil || strings.Contains(string(svg), "NaN") || strings.Contains(string(svg), "Inf") || len(g.YTicks) < 2 {
			t.Fatal(svg, err)
		}
		for _, d := range g.Lines[0].Dots {
			if d.Y < top || d.Y > bottom {
				t.Fatalf("a dot at %v lies outside the graph", d.Y)
			}
		}
	})
}
