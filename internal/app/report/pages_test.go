package report

import (
	"fmt"
	"html"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// These draw the states that take a real server hundreds of runs to reach.

const markup = "<img src=x>"

var spec = conformal.Spec{Alpha: 0.1, Guarantee: conformal.Bounds, Targets: []conformal.Target{{Metric: "psnr", Threshold: 33}}}

// shows checks that a page has each text, and lacks each that begins with "!".
func shows(t *testing.T, name string, data any, texts ...string) {
	t.Helper()
	page, err := render(name, data)
	if err != nil || strings.Contains(string(page), markup) || strings.Contains(string(page), "NaN") {
		t.Fatalf("%v: %s", err, page)
	}
	for _, text := range texts {
		text, unwanted := strings.CutPrefix(text, "!")
		if strings.Contains(html.UnescapeString(string(page)), text) == unwanted {
			t.Errorf("%s: has %q is %v", name, text, unwanted)
		}
	}
}

func TestATruthToldLaterJudgesOnlyAClaim(t *testing.T) {
	psnr := func(v conformal.Number) map[string]conformal.Number { return map[string]conformal.Number{"psnr": v} }
	told := func(audit api.Audit, promise string) runView {
		run := service.Run{Certificate: &api.Certificate{Outcome: audit.Outcome, Promise: promise}, Truth: &api.Truth{Audit: audit}}
		return runView{Run: run, Told: run.Truth, Audit: newAuditView(&audit, []target{{Target: spec.Targets[0]}})}
	}
	shows(t, "run.html", told(api.Audit{Outcome: api.Stopped, Truth: psnr(28), Covered: new(true)}, ""), "no claim to check", "The truth is 28", "!held")
	shows(t, "run.html", told(api.Audit{Outcome: api.Cleared, Truth: psnr(35), Covered: new(true)}, "a promise"), "The claim held", "truth that was given")
	narrow := api.Audit{Outcome: api.Cleared, Bounds: psnr(33.459), Truth: psnr(33.455), Covered: new(false)}
	shows(t, "run.html", told(narrow, "a promise"), "what this run claimed", "psnr >= 33.459<td>33.455")
}

func newCalibrationView() calibrationView {
	c := &record.Calibration{ID: "renewed", Protocol: markup, Spec: spec, Renewal: &record.Renewal{Of: "first"}}
	return calibrationView{Calibration: c, standing: standing{Promise: newPromise(c, spec)}, Live: true}
}

func TestACalibrationShowsItsCorrectionAndRenewals(t *testing.T) {
	at := func(run int) api.Mark { return api.Mark{Run: run, At: time.Now()} }
	page := calibrationPage{calibrationView: newCalibrationView()}
	page.Monitor = api.Monitor{
		Runs: 30, Audited: 8, Coverage: new(0.5), Correction: 0.25,
		Alarms:   []api.Alarm{{Kind: "coverage", Causes: []api.Cause{{Subject: markup}}, Since: at(11), Raised: at(18), Ended: new(at(28))}},
		Renewals: []api.Renewal{{Calibration: "renewed", Cases: 8, Since: at(11), Made: at(28)}},
		History:  []api.Period{{From: at(1), Runs: 15}, {From: at(16), Runs: 15, Audited: 8, Missed: 4, Correction: 0.25}},
	}
	page.History, page.Others = newHistory(page.Monitor, spec.Alpha), []service.Use{{Spec: spec, Monitor: page.Monitor}}
	shows(t, "calibration.html", page, "Coverage over time", "Correction over time", "by 0.25 standard", "It ended at", "8 audited runs since run 11", "as a renewal of")
}

func TestEvidenceHidesNothingAgainstIt(t *testing.T) {
	tested := func(id string, coverage float64) record.Evaluated {
		e := conformal.Evaluation{Cases: 400, Alpha: spec.Alpha, Coverage: coverage, CoverageInterval: conformal.RateInterval(coverage, 400), MeanCost: 1, FullCost: 2}
		return record.Evaluated{ID: id, Spec: spec, Evaluation: e}
	}
	good, none := tested("earlier", 0.95), conformal.Number(math.NaN())
	good.ValidFixed = &conformal.FixedProtocol{Round: 1, Cost: 1.5, Saving: conformal.Difference{Interval: [2]conformal.Number{none, none}}}
	good.Strata = []conformal.StratumEvaluation{
		{Stratum: "north", Cases: 380, Coverage: 0.97, CoverageInterval: [2]float64{0.95, 0.99}},
		{Stratum: markup, Cases: 20, Coverage: 0.5, CoverageInterval: [2]float64{0.27, 0.73}},
	}
	view := evidenceView{Calibration: newCalibrationView()}
	view.Calibration.Evaluations = evaluationsOf(view.Calibration.Calibration, []record.Evaluated{tested("later", 0.11), good}, view.Calibration.Promise)
	view.evaluation = view.Calibration.Evaluations[1]
	view.Costs = view.costs()

	// These views have no service, so to play a case would panic.
	closed := Views{shows: func(string) bool { return false }}
	worst, _ := pick([]api.Row{{Case: "not played"}, {Case: markup, Truth: map[string]float64{"psnr": 30}}}, view.Promise.Targets)
	view.Worst = closed.exemplars(t.Context(), view.Calibration.Calibration, view.evaluation, worst)

	shows(t, "evidence.html", view, "Another test of this promise gave 11.0", fmt.Sprintf("For %s alone", markup), "!For north",
		"show no saving", "not within this server's data roots", "!not played", "!among those with a statement")
}
