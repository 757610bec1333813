package activities

import (
	"context"
	"fmt"
	"path"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// trace feeds the round at which the run ended to the drift test, and its audit to the running coverage.
func (r *run) trace(ctx context.Context, c record.Certificate, rounds int) error {
	if rounds == 0 || c.Outcome == record.Stopped || c.Outcome == record.Failed {
		return nil
	}
	last, err := r.Assessment(rounds - 1).Get(ctx)
	if err != nil {
		return err
	}
	// A live case is named after its run, so only replays of one recording agree in both name and scores.
	seen := c.Case + path.Base(string(last.Observations[rounds-1]))
	trace := record.Trace{Case: record.Digest(seen)[:16], Rule: r.request.Rule, Drift: last.Reading.Drift}
	if c.Audit != nil {
		trace.Covered = c.Audit.Covered
	}
	return r.PutTrace(ctx, &r.request, trace)
}

// heedAlarm withholds the claim of a round that would end the run, if the alarm has gone off since the run started.
func (r *run) heedAlarm(ctx context.Context, round int, reading conformal.Reading) error {
	if r.request.Audited || round < len(r.request.Pipeline.Rounds)-1 && !r.request.Stop.Check(round, reading).Cleared {
		return nil
	}
	alarm, err := r.Alarm(r.request.Calibration).Get(ctx)
	if alarm.Reason != "" {
		return fmt.Errorf("%w: %s", plugin.ErrWithheld, alarm.Reason)
	}
	if record.IsMissing(err) {
		return nil
	}
	return err
}
