package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// TellTruth gives a run that has ended its truth, however long ago that was. The truth is the array "truth", or the
// only one. To tell the same again is harmless; to tell another is refused.
func (s *Service) TellTruth(ctx context.Context, id string, values array.Bundle) (api.Truth, error) {
	h, err := s.ended(ctx, id)
	if err != nil {
		return api.Truth{}, err
	}
	_, about, err := h.Claim(ctx)
	if err != nil {
		return api.Truth{}, err
	}
	result, err := s.Records.Bundle(ctx, cmp.Or(about.Estimate, h.Certificate.Estimate))
	if err != nil {
		return api.Truth{}, err
	}
	if result["estimate"].IsZero() {
		return api.Truth{}, refuse(ErrConflict, "the run %q made no estimate to compare a truth with", id)
	}
	truth, err := toldTruth(h, values, result["estimate"])
	if err != nil {
		return api.Truth{}, err
	}
	audit, err := h.Judge(ctx, s.player(&h.Request.Pipeline), truth)
	if err != nil {
		return api.Truth{}, fmt.Errorf("scoring the run %q against its truth: %w", id, err)
	}
	baseline, err := s.Records.Baseline(ctx, h.Request.Calibration, h.Request.Rule)
	if err != nil {
		return api.Truth{}, err
	}
	told, err := h.Learn(ctx, baseline, truth, audit)
	if errors.Is(err, record.ErrOtherTruth) {
		return told, refuse(ErrConflict, "the run %q: %v", id, err)
	}
	return told, err
}

// toldTruth lets a truth that is read directly have gaps, which are written as in an answer.
func toldTruth(h *record.History, values array.Bundle, estimate array.Array) (plugin.Truth, error) {
	pipeline, c := &h.Request.Pipeline, h.Opened.Case.Case
	if !pipeline.Replay.Info.Direct {
		return answer.Truth(values, record.TruthArray, estimate)
	}
	measured, err := splitAnswer(pipeline, values, c.Untaken(nil))
	if err != nil {
		return plugin.Truth{}, err
	}
	return measured.Truth(c)
}

// ended reads a run that has its certificate. It waits for one that has measured all that it will, since a program
// may give the truth straight after its last answer.
func (s *Service) ended(ctx context.Context, id string) (*record.History, error) {
	h, err := s.History(ctx, id)
	if err == nil && h.Certificate == nil && h.Completion != nil {
		const moment = 30 * time.Second
		waiting, cancel := context.WithTimeout(ctx, moment)
		defer cancel()
		_ = s.Watch(waiting, id, func(run Run) bool { return run.State == record.Running }) // the run is read again in any case
		h, err = s.History(ctx, id)
	}
	if err == nil && h.Certificate == nil {
		return nil, refuse(ErrConflict, "the run %q has not ended, and may not see its truth until it has", id)
	}
	return h, err
}
