package activities

import (
	"context"
	"fmt"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// Audit checks the ending that a run would have had against the truth, once the acquisition is complete.
func (a *Activities) Audit(ctx context.Context, id string) (record.Blob, error) {
	return withRun(ctx, a, id, func(ctx context.Context, r *run) (record.Blob, error) {
		if err := r.need(ctx, func() bool { return r.history.Completion != nil }); err != nil {
			return "", err
		}
		audit, err := a.audit(ctx, r)
		if err != nil && (isOutage(err) || ctx.Err() != nil) {
			return "", err
		}
		if err != nil {
			audit.Reason = err.Error()
		}
		return r.Blobs().PutJSON(ctx, audit)
	})
}

// audit seeks the truth even with no claim to check, or runs without one would be counted more often than the rest.
func (a *Activities) audit(ctx context.Context, r *run) (record.Audit, error) {
	h := r.history
	audit, _, err := h.Claim(ctx)
	if err != nil {
		return audit, err
	}
	awaited := fmt.Errorf(`it awaits its truth: give that with "suffice runs truth %s"`, r.ID)
	if r.request.Pipeline.Asks && r.request.Data == "" {
		return audit, awaited
	}
	truth, err := r.player.Truth(ctx, h.Opened.Source)
	if err != nil {
		return audit, fmt.Errorf("%w, so %w", err, awaited)
	}
	if audit, err = h.Judge(ctx, r.player, truth); err != nil {
		return audit, err
	}
	baseline, err := a.baseline(ctx, r.request.Calibration, r.request.Rule)
	if err == nil {
		_, err = h.Learn(ctx, baseline, truth, audit)
	}
	return audit, err
}
