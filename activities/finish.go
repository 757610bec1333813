package activities

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Halt stops a streaming instrument whose run has cleared, and stores what it measured until then.
// That comes before the certificate, which says what was really spent.
func (a *Activities) Halt(ctx context.Context, aftermath Aftermath) error {
	_, err := withRunUntil(ctx, a, aftermath.Run, never, func(ctx context.Context, r *run) (any, error) {
		if err := r.close(ctx, aftermath); err != nil || r.history.Certificate != nil {
			return nil, err
		}
		draft, err := r.history.Derive(ctx)
		if err != nil || draft.Outcome != record.Cleared {
			return nil, err
		}
		return once(ctx, r.Late(), func() (record.Late, error) {
			err := r.tell(ctx, draft, nil)
			if err != nil { // an instrument that wants a certificate gets one that claims no saving
				err = r.tellCertificate(ctx, draft)
			}
			if isOutage(err) {
				return record.Late{}, err
			}
			return r.late(ctx, err != nil)
		})
	})
	return err
}

// Finish hands the certificate and its estimate to the instrument.
// It clears the instrument's journal only if the store has all that the journal does.
func (a *Activities) Finish(ctx context.Context, id string) error {
	_, err := withRunUntil(ctx, a, id, never, func(ctx context.Context, r *run) (any, error) {
		if err := r.need(ctx, func() bool { return r.history.Certificate != nil }); err != nil || !r.isOpened() {
			return nil, err
		}
		certificate := *r.history.Certificate
		untold := r.tellCertificate(ctx, certificate)
		if isOutage(untold) || ctx.Err() != nil {
			return nil, cmp.Or(untold, ctx.Err())
		}
		if untold != nil { // the certificate stands
			_ = r.AppendLog(ctx, fmt.Appendf(nil, "the instrument was not told how the run ended: %v\n", untold))
		}
		if r.request.Pipeline.Instrument.Info.Streams {
			unended := untold != nil || certificate.Outcome == record.Cleared // Halt would have seen it stop
			if _, err := once(ctx, r.Late(), func() (record.Late, error) { return r.late(ctx, unended) }); err != nil {
				return nil, err
			}
		} else if certificate.Outcome == record.Failed || certificate.Outcome == record.Stopped {
			return nil, nil
		}
		return nil, a.spool.ClearSpool(r.request.Token)
	})
	return err
}

func (r *run) tellCertificate(ctx context.Context, certificate record.Certificate) error {
	text, err := json.Marshal(certificate)
	if err != nil {
		return err
	}
	return r.tell(ctx, certificate, text)
}

func (r *run) tell(ctx context.Context, certificate record.Certificate, text []byte) error {
	result, err := r.Bundle(ctx, certificate.Estimate)
	if err != nil {
		return err
	}
	return r.player.Finish(ctx, plugin.FinishRequest{
		Source: r.history.Opened.Source, Cleared: certificate.Outcome == record.Cleared,
		Certificate: text, Estimate: result["estimate"], SD: result["sd"],
	})
}

// late collects what a streaming instrument measured while the run was deciding.
func (r *run) late(ctx context.Context, unended bool) (record.Late, error) {
	opened := r.history.Opened
	measured, err := r.player.Measure(ctx, plugin.MeasureRequest{
		Source: opened.Source, Actions: opened.Case.Untaken(record.Taken(r.history.Steps())), Key: r.request.Token + "-late", Completing: true,
	})
	if err != nil {
		return record.Late{}, err
	}
	measurement, err := r.Blobs().PutMeasurement(ctx, measured)
	return record.Late{Measurement: measurement, Repeated: measured.Repeated, Unended: unended}, err
}
