package record

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// baselineFormat changes whenever a baseline would be made differently.
const baselineFormat = 5

// BaselineFor gives the [monitor.Baseline] of a calibration's cases under one of its rules, and keeps it for the next time.
func (r Records) BaselineFor(ctx context.Context, c *Calibration, rule Blob) (Blob, error) {
	cached := r.Cached("baseline", baselineFormat, c.Scores, c.Readings, rule)
	blob, err := cached.Get(ctx)
	if err == nil {
		_, err = r.Bytes(ctx, blob)
	}
	if !IsLost(err) {
		return blob, err
	}
	baseline, err := r.newBaseline(ctx, c, rule)
	if err != nil {
		return "", err
	}
	if blob, err = r.Shared().PutJSON(ctx, baseline); err != nil {
		return "", err
	}
	return blob, cached.Put(ctx, blob)
}

// Baseline reads that of one of a stored calibration's rules.
func (r Records) Baseline(ctx context.Context, calibration string, rule Blob) (*monitor.Baseline, error) {
	c, err := r.Calibration(calibration).Get(ctx)
	if err != nil {
		return nil, err
	}
	blob, err := r.BaselineFor(ctx, &c, rule)
	if err != nil {
		return nil, err
	}
	baseline := new(monitor.Baseline)
	return baseline, r.JSON(ctx, blob, baseline)
}

func (r Records) newBaseline(ctx context.Context, c *Calibration, blob Blob) (*monitor.Baseline, error) {
	var rule conformal.Rule
	if err := r.JSON(ctx, blob, &rule); err != nil {
		return nil, err
	}
	scores, err := r.allScores(ctx, c)
	if err != nil {
		return nil, err
	}
	readings := make([]Reading, len(scores.Cases))
	for i := range readings {
		readings[i].Position = i
	}
	if c.Readings != "" {
		if err := r.JSON(ctx, c.Readings, &readings); err != nil {
			return nil, err
		}
	}
	evaluation, err := rule.Evaluate(scores)
	if err != nil {
		return nil, err
	}
	cases := make([]monitor.Ordinary, len(scores.Cases))
	for i, one := range scores.Cases {
		trace := monitor.TraceOf(scores.Metrics, scores.Features, one, readings[i].Levels, evaluation.Results[i])
		cases[i] = monitor.Ordinary{
			Signals: trace.Signals(), Group: one.Group, Position: readings[i].Position, Tuning: one.Tuning,
			Holed: readings[i].Holed, Rehearsed: c.Pipeline.Sampler.Info.Rehearses,
		}
	}
	baseline := monitor.NewBaseline(cases)
	if c.Renewal != nil {
		baseline.Block = max(baseline.Block, c.Renewal.Block)
	}
	return baseline, nil
}
