package activities

import (
	"context"
	"path"

	"github.com/suffice-acq/suffice/internal/record"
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
