package activities

import (
	"context"
	"path"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// trace feeds the round at which the run ended to the drift test, and its audit to the running coverage.
func (r *run) trace(ctx context.Context, c record.Certificate) error {
	decided := r.history.Decided()
	if len(decided) == 0 || c.Outcome == record.Stopped || c.Outcome == record.Failed {
		return nil
	}
	last := decided[len(decided)-1].Assessment
	// A live case is named after its run, so only replays of one recording agree in both name and scores.
	seen := c.Case + path.Base(string(last.Observation))
	trace := record.Trace{Case: record.Digest(seen)[:16], Rule: r.request.Rule, Drift: last.Reading.Drift}
	if c.Audit != nil {
		trace.Covered = c.Audit.Covered
	}
	return r.PutTrace(ctx, &r.request, trace)
}

// monitor says why a run whose rounds have ended may claim nothing, if the alarm has gone off since it started.
func (r *run) monitor(ctx context.Context, _ record.Ending) (string, error) {
	if r.request.Audited {
		return "", nil
	}
	alarm, err := r.Alarm(r.request.Calibration).Find(ctx)
	if alarm == nil {
		return "", err
	}
	return alarm.Reason, nil
}
