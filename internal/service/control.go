package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/suffice-acq/suffice/internal/record"
	"github.com/suffice-acq/suffice/workflows"
)

// controlTimeout leaves time for a run to be taken over from a worker that died.
const controlTimeout = 20 * time.Second

// Control gives a run an operator's command, and returns once the run has accepted it.
func (s *Service) Control(ctx context.Context, id string, command record.Command, by string) error {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return err
	}
	if certificate, err := run.Certificate().Get(ctx); err == nil {
		return refuse(ErrConflict, "cannot %s the run %q: it has ended, %s", command, id, certificate.Outcome)
	}
	b, err := s.connect(ctx)
	if err != nil {
		return err
	}
	orphan, err := s.orphaned(ctx, b, request)
	if err != nil {
		return err
	}
	if orphan && command != record.Stop && command != record.Cancel {
		return refuse(ErrConflict, `cannot %s the run %q: its process has ended; "suffice run" with --id %[2]s resumes it`, command, id)
	}
	if orphan { // this process serves it to its end
		if err := s.launch(ctx, request, false); err != nil {
			return err
		}
	}
	if err := b.update(ctx, request, workflows.Order{Command: command, By: fmt.Sprintf("%.100s", by)}); err != nil || !orphan {
		return err
	}
	_, err = s.Wait(ctx, id)
	return err
}

// orphaned reports whether the process that served a run is known to be gone.
func (s *Service) orphaned(ctx context.Context, b *backend, r *record.Request) (bool, error) {
	switch {
	case r.Home != b.home && !b.outside:
		return false, elsewhere(r)
	case r.Shared && b.standing.Load():
		return false, nil
	case r.Shared || r.Home != b.home:
		served, err := b.served(ctx, b.runQueue(r))
		return !served, err
	}
	return s.unlocked(r)
}

// unlocked reports whether no process of this home serves a run. Those who only look do not shut each other out.
func (s *Service) unlocked(r *record.Request) (bool, error) {
	lock := s.runLock(r)
	defer lock.Close()
	return lock.TryRLock()
}

// interrupted reports whether a process of this home served a run, and has ended. It needs no Temporal.
func (s *Service) interrupted(r *record.Request) bool {
	if _, err := os.Stat(s.runLock(r).Path()); err != nil {
		return false
	}
	unlocked, _ := s.unlocked(r)
	return unlocked
}

func (b *backend) update(ctx context.Context, r *record.Request, order workflows.Order) error {
	ctx, cancel := context.WithTimeout(ctx, controlTimeout)
	defer cancel()
	handle, err := b.engine.Client.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: b.workflowID(r), UpdateName: workflows.ControlUpdate, Args: []any{order}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err == nil {
		err = handle.Get(ctx, nil)
	}
	if refusal, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return refuse(ErrConflict, "cannot %s the run %q: %s", order.Command, r.ID, refusal.Message())
	}
	if errors.As(err, new(*serviceerror.NotFound)) {
		return refuse(ErrConflict, "cannot %s the run %q: it is not running on this Temporal server", order.Command, r.ID)
	}
	if err != nil {
		return fmt.Errorf("the run %q did not answer; is its worker alive? %w", r.ID, err)
	}
	return nil
}

// Delete removes a run that has ended, with all its artifacts.
func (s *Service) Delete(ctx context.Context, id string) error {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return err
	}
	if _, err := run.Certificate().Get(ctx); record.IsMissing(err) {
		return refuse(ErrConflict, `the run %q has not ended; "suffice runs cancel %[1]s" ends it`, id)
	}
	if request.Pipeline.Instrument.Info.Streams {
		if err := s.quiesce(ctx, request); err != nil {
			return err
		}
	}
	return run.Delete(ctx, request.Started)
}

// quiesce makes sure that a streaming instrument will store nothing more under a run that has its certificate.
func (s *Service) quiesce(ctx context.Context, r *record.Request) error {
	b, err := s.connect(ctx)
	if err != nil || !b.isOpen(ctx, r) {
		return err
	}
	if orphan, err := s.orphaned(ctx, b, r); err != nil || !orphan {
		return cmp.Or(err, refuse(ErrConflict, "the run %q is still receiving its scan; delete it once that has ended", r.ID))
	}
	return b.engine.Client.TerminateWorkflow(ctx, b.workflowID(r), "", "deleted")
}
