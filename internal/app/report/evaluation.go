package report

import (
	"fmt"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
)

// An evaluation is one of a calibration's, with what it says of its promise.
type evaluation struct {
	record.Evaluated
	Promise promise
	InForce bool // that promise is today's
}

func evaluationsOf(c *record.Calibration, all []record.Evaluated, today promise) []evaluation {
	views := make([]evaluation, len(all))
	for i, e := range all {
		views[i] = evaluation{e, newPromise(c, e.Spec), today.is(e.Spec)}
	}
	return views
}

// Broken says that the coverage is below the promise by more than chance explains.
func (e evaluation) Broken() bool { return e.CoverageInterval[1] < 1-e.Alpha }

// Failed says that it broke the promise or raised the alarm.
func (e evaluation) Failed() bool { return e.Broken() || e.Finding() != "" }

// Short says that it is below the promise at all.
func (e evaluation) Short() bool { return e.Coverage < 1-e.Alpha-1e-9 }

// Proven says that it is above by more than chance explains.
func (e evaluation) Proven() bool { return e.CoverageInterval[0] >= 1-e.Alpha }

// Finding says why the cases raised the alarm; empty if they did not.
func (e evaluation) Finding() string {
	switch {
	case e.Alarm != nil:
		return fmt.Sprintf("at case %d: %s", e.Alarm.Raised.Run, monitor.Finding(*e.Alarm))
	case e.Drift.Alarm:
		return fmt.Sprintf("at case %d: the cases are not like the calibration's", e.Drift.At)
	}
	return ""
}
