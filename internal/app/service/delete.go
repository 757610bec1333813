package service

import (
	"context"
	"errors"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// Delete removes a run that has ended, or is too damaged to, with all its artifacts.
func (s *Service) Delete(ctx context.Context, id string) error {
	run, request, err := s.find(ctx, id)
	if errors.Is(err, ErrNotFound) && request.ID == "" { // its request may be all that it has lost
		if exists, _ := run.Exists(ctx); exists {
			return run.Delete(ctx)
		}
	}
	if errors.Is(err, record.ErrDamaged) {
		return run.Delete(ctx)
	}
	if err != nil {
		return err
	}
	h := &record.History{Run: run, Request: request}
	if err := s.mayDelete(ctx, h); err != nil {
		return err
	}
	if request.Pipeline.Instrument.Info.Streams || request.Shared {
		if err := s.quiesce(ctx, h); err != nil {
			return err
		}
	}
	// A journal stays until the store has all that it holds, or until now.
	if err := s.Registry.ClearSpool(request.Token); err != nil {
		return err
	}
	return run.Delete(ctx)
}

func (s *Service) mayDelete(ctx context.Context, h *record.History) error {
	if _, err := h.Run.Certificate().Get(ctx); !record.IsMissing(err) {
		return nil
	}
	damages, err := h.Damages(ctx)
	if err != nil || len(damages) > 0 {
		return err
	}
	return refuse(ErrConflict, `the run %q has not ended; "suffice runs cancel %[1]s" ends it`, h.Run.ID)
}

// quiesce makes sure that nothing more is stored under a run that has its certificate, whose ID may then be used again.
func (s *Service) quiesce(ctx context.Context, h *record.History) error {
	const lastWords = 20 * time.Second
	r := h.Request
	b, err := s.connect(ctx)
	if err != nil || !b.isOpen(ctx, r) {
		return err
	}
	_ = h.ReadStatus(ctx) // it may be damaged
	orphan, err := s.orphaned(ctx, h)
	if err != nil {
		return err
	}
	if orphan {
		return b.engine.Client.TerminateWorkflow(ctx, b.workflowID(r), "", "deleted")
	}
	ending, cancel := context.WithTimeout(ctx, lastWords)
	defer cancel()
	_ = b.awaitEnd(ending, r)
	if b.isOpen(ctx, r) {
		return refuse(ErrConflict, "the run %q is still with its instrument, as when a scan goes on; delete it once that has ended", r.ID)
	}
	return nil
}
