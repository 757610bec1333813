package service

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// Delete removes a run that has ended, with all its artifacts.
func (s *Service) Delete(ctx context.Context, id string) error {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return err
	}
	if _, err := run.Certificate().Get(ctx); record.IsMissing(err) {
		return refuse(ErrConflict, `the run %q has not ended; "suffice runs cancel %[1]s" ends it`, id)
	}
	if request.Pipeline.Instrument.Info.Streams || request.Shared {
		if err := s.quiesce(ctx, request); err != nil {
			return err
		}
	}
	// A process that died between the certificate and the instrument's hearing of it has left the scan's journal.
	if err := s.Registry.ClearSpool(request.Token); err != nil {
		return err
	}
	return run.Delete(ctx, request.Started)
}

// quiesce makes sure that nothing more is stored under a run that has its certificate, whose ID may then be used again.
func (s *Service) quiesce(ctx context.Context, r *record.Request) error {
	b, err := s.connect(ctx)
	if err != nil || !b.isOpen(ctx, r) {
		return err
	}
	orphan, err := s.orphaned(ctx, b, r)
	if err != nil {
		return err
	}
	if orphan {
		return b.engine.Client.TerminateWorkflow(ctx, b.workflowID(r), "", "deleted")
	}
	ending, cancel := context.WithTimeout(ctx, controlTimeout)
	defer cancel()
	if _ = b.engine.Client.GetWorkflow(ending, b.workflowID(r), "").Get(ending, nil); b.isOpen(ctx, r) {
		return refuse(ErrConflict, "the run %q is still with its instrument, as when a scan goes on; delete it once that has ended", r.ID)
	}
	return nil
}
