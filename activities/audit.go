package activities

import (
	"context"
	"fmt"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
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
	truth, err := r.truth(ctx)
	if err != nil {
		return audit, err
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

// truth is that of a completed run, if its measurements or its instrument tell it.
func (r *run) truth(ctx context.Context) (plugin.Truth, error) {
	h, pipeline := r.history, r.request.Pipeline
	if !r.request.IsReplay() && pipeline.Replay.Info.Direct {
		all, err := h.Acquisition(ctx, h.Steps())
		if err != nil {
			return plugin.Truth{}, err
		}
		if len(all.Remaining()) == 0 { // a part would flatter, since the estimate has seen it
			return all.Measured.Truth(all.Case)
		}
	}
	awaited := fmt.Errorf(`it awaits its truth: give that with "suffice runs truth %s"`, r.ID)
	if pipeline.Asks && !r.wasToldItsRecording(ctx) {
		return plugin.Truth{}, awaited
	}
	truth, err := r.player.Truth(ctx, h.Opened.Source)
	if err != nil {
		return truth, fmt.Errorf("%w, so %w", err, awaited)
	}
	return truth, nil
}

// wasToldItsRecording reports whether the recording that describes an asked run's case is that case itself.
func (r *run) wasToldItsRecording(ctx context.Context) bool {
	if r.request.Data == "" {
		return false
	}
	told, err := r.history.Acquisition(ctx, r.history.Steps())
	if err != nil {
		return false
	}
	recorded, err := r.player.FromRecording(r.history.Opened.Source)(ctx, 0, told.Measured.Actions)
	return err == nil && recorded.Values.Digest() == told.Measured.Values.Digest()
}
