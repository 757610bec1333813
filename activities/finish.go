package activities

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Finish hands the certificate and its estimate to the instrument.
func (a *Activities) Finish(ctx context.Context, id string) error {
	_, err := withRun(ctx, a, id, func(ctx context.Context, r *run) (any, error) {
		opened, err := r.Opened().Get(ctx)
		if record.IsMissing(err) {
			return nil, a.spool.ClearSpool(r.request.Token)
		}
		certificate, certificateErr := r.Certificate().Get(ctx)
		result, resultErr := r.Bundle(ctx, certificate.Estimate)
		text, textErr := json.Marshal(certificate)
		if err := errors.Join(err, certificateErr, resultErr, textErr); err != nil {
			return nil, err
		}
		err = r.player.Finish(ctx, plugin.FinishRequest{
			Source: opened.Source, Cleared: certificate.Outcome == record.Cleared,
			Certificate: text, Estimate: result["estimate"], SD: result["sd"],
		})
		if err != nil && ctx.Err() == nil { // the certificate stands
			err = r.AppendLog(ctx, fmt.Appendf(nil, "the instrument was not told how the run ended: %v\n", err))
		}
		if err == nil && r.request.Pipeline.Instrument.Info.Streams {
			_, err = once(ctx, r.Late(), func() (record.Measurement, error) { return r.late(ctx, opened) })
			if err == nil {
				err = a.spool.ClearSpool(r.request.Token)
			}
		}
		return nil, err
	})
	return err
}

// late collects what a streaming instrument measured while the run was deciding.
func (r *run) late(ctx context.Context, opened record.Opened) (late record.Measurement, err error) {
	steps, err := r.Steps(ctx)
	if err != nil {
		return late, err
	}
	measured, err := r.player.Measure(ctx, plugin.MeasureRequest{
		Source: opened.Source, Actions: opened.Case.Untaken(record.Taken(steps)), Key: r.request.Token + "-late", Completing: true,
	})
	if err != nil {
		return late, err
	}
	late = record.Measurement{Actions: measured.Actions, Ended: time.Now().UTC()}
	late.Values, err = r.Blobs().PutMeasurements(ctx, measured)
	return late, err
}
