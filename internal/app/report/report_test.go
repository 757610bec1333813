package report

import (
	"testing"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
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
