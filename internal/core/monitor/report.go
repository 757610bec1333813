package monitor

import (
	"fmt"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// Report describes the state under one choice of targets and α.
func (s *State) Report(calibration string, spec conformal.Spec) api.Monitor {
	l := s.ledger(spec)
	m := api.Monitor{
		Runs: l.Runs, Audited: l.Audited, Volunteered: l.Volunteered, CoverageInterval: [2]float64{0, 1}, Correction: l.correction(l.Chance),
		Drift:  conformal.DriftState{Runs: s.Fresh, Evidence: s.Evidence},
		Alarms: s.Alarms, Renewals: s.Renewals, History: s.History.Periods,
	}
	if l.Audited > 0 {
		m.Coverage = new(1 - float64(l.Missed)/float64(l.Audited))
		m.CoverageInterval = conformal.RateInterval(*m.Coverage, float64(l.Audited))
	}
	m.Alarm, m.Paused = s.Objection(calibration), s.Paused != nil
	if alarm := s.Alarm(); alarm != nil && alarm.Kind == drift {
		m.Drift.Alarm, m.Drift.At, m.Drift.Evidence = true, alarm.Raised.Run, 1
	}
	return m
}

// Specs lists the given spec, and then every other that has had runs.
func (s *State) Specs(first conformal.Spec) []conformal.Spec {
	specs := []conformal.Spec{first}
	for _, l := range s.Ledgers {
		if l.Runs > 0 && !sameClaims(l.Spec, first) {
			specs = append(specs, l.Spec)
		}
	}
	return specs
}

// Objection says why an alarm or a pause keeps a calibration's runs from claiming, and what ends it. It is empty if none does.
func (s *State) Objection(calibration string) string {
	if alarm := s.Alarm(); alarm != nil {
		return fmt.Sprintf(`the %s alarm is on, because %s; give the truths of audited runs so that it renews itself, `+
			`calibrate on recent data, or if the cause is gone run "suffice calibrations reset %s"`, alarm.Kind, Finding(*alarm), calibration)
	}
	if s.Paused != nil {
		return "the drift alarm has paused claims until runs look ordinary again, because " + Finding(*s.Paused)
	}
	return ""
}

// Finding says what has changed, and since when.
func Finding(a api.Alarm) string {
	const most = 6
	var changes []string
	for _, c := range a.Causes[:min(len(a.Causes), most)] {
		changes = append(changes, c.Subject+" "+c.Change)
	}
	text := strings.Join(changes, ", ")
	if more := len(a.Causes) - most; more > 0 {
		text += fmt.Sprintf(" and %d more things have changed", more)
	}
	if a.Since.Run == 0 {
		return text
	}
	text += fmt.Sprintf(", since run %d", a.Since.Run)
	if a.Inherited != "" {
		text += " of the calibration " + a.Inherited
	}
	if !a.Since.At.IsZero() {
		text += a.Since.At.UTC().Format(" (" + time.DateTime + " UTC)")
	}
	return text
}
