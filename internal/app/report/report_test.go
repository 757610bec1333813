package report

import (
	"fmt"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// The pages are tested in a browser, in the package system.

func TestOnlyACertificateCertifies(t *testing.T) {
	psnr := target{Target: conformal.Target{Metric: "psnr", Threshold: 33}}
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
		if p := newProgress(service.Run{Guarantee: c.guarantee, Certificate: c.certificate, Rounds: rounds}, psnr, true); p.Value != c.value || p.Status != c.status {
			t.Errorf("got %q, %s; want %q, %s", p.Value, p.Status, c.value, c.status)
		}
	}
}

func TestFiguresSayNothingUntrue(t *testing.T) {
	for _, c := range [][2]string{
		{percent(0.99996), "99.996\u00a0%"}, {percent(0.0002), "0.02\u00a0%"}, {percent(1), "100.0\u00a0%"},
		{promised(0.0123), "98.77\u00a0%"}, {promised(0.1), "90\u00a0%"},
		{withSpread(429.71, 230), "430 ± 230"}, {withSpread(-111.84567891, 2.1e-5), "-111.8456789 ± 0.000021"},
		{count(1.0, "receivers"), "1 receiver"}, {count(2, "receivers"), "2 receivers"}, {count(1.0, "s"), "1 s"}, {count(1, "ms"), "1 ms"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestCasesArePickedByRule(t *testing.T) {
	rows := []api.Row{{Case: "no claim", Outcome: api.Exhausted, Covered: true, Truth: map[string]float64{"psnr": 1}}}
	for _, truth := range []float64{39, 31, 35, 32, 38, 34, 36, 33, 37, 40} {
		name, bound := fmt.Sprint(truth), 30.0
		if truth == 39 {
			bound = 45
		}
		rows = append(rows, api.Row{
			Case: name, Digest: name, Outcome: api.Cleared, Covered: truth >= bound,
			Bounds: map[string]float64{"psnr": bound}, Truth: map[string]float64{"psnr": truth},
		})
	}
	worst, typical := pick(rows, []target{{Target: conformal.Target{Metric: "psnr", Threshold: 30}}})
	var names []string
	for _, row := range slices.Concat(worst, typical) {
		names = append(names, row.Case)
	}
	if want := []string{"31", "32", "33", "39", "35", "36"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}
