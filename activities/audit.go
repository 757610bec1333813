package activities

import (
	"context"
	"errors"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Audit checks the ending that a run would have had against the truth, once the acquisition is complete.
func (a *Activities) Audit(ctx context.Context, id string) (record.Blob, error) {
	return withRun(ctx, a, id, func(ctx context.Context, r *run) (record.Blob, error) {
		if err := r.need(ctx, func() bool { return r.history.Completion != nil }); err != nil {
			return "", err
		}
		audit, err := r.audit(ctx)
		if err != nil && (isOutage(err) || ctx.Err() != nil) {
			return "", err
		}
		if err != nil {
			audit.Reason = err.Error()
		}
		return r.Blobs().PutJSON(ctx, audit)
	})
}

func (r *run) audit(ctx context.Context) (record.Audit, error) {
	would, err := r.history.Unaudited(ctx)
	if err != nil {
		return record.Audit{}, err
	}
	audit := record.Audit{Outcome: would.Outcome, Cost: would.Cost, Bounds: would.Bounds}
	// The truth is sought even with no claim to check, or runs without one would be counted more often than the rest.
	opened := r.history.Opened
	if r.request.Pipeline.Asks && r.request.Data == "" {
		return audit, input.Errorf("ask and tell gives no truth")
	}
	truth, err := r.player.Truth(ctx, opened.Source)
	if err != nil || would.Promise == "" {
		if err == nil {
			audit.Covered = new(true)
		}
		return audit, err
	}
	c, caseErr := r.Case(ctx, opened.Case)
	result, err := r.Bundle(ctx, would.Estimate)
	if err := errors.Join(caseErr, err); err != nil {
		return audit, err
	}
	accuracy, err := r.player.Accuracy(ctx, c, result["estimate"], truth)
	if err == nil {
		r.compare(&audit, accuracy)
	}
	return audit, err
}

// compare holds the truth to the bounds, or to the thresholds where those are all that was claimed.
func (r *run) compare(audit *record.Audit, accuracy []float64) {
	covered, metrics := true, r.request.Pipeline.MetricNames()
	audit.Truth, audit.Covered = map[string]conformal.Number{}, &covered
	for _, target := range r.request.Spec.Targets {
		truth := accuracy[slices.Index(metrics, target.Metric)]
		audit.Truth[target.Metric] = conformal.Number(truth)
		bound, bounded := audit.Bounds[target.Metric]
		if bounded {
			target.Threshold = float64(bound)
		}
		covered = covered && (target.Met(truth) || bounded && !bound.IsFinite())
	}
}
