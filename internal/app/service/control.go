package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/suffice-acq/suffice/internal/core/record"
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
		if err := s.launch(ctx, request, false, false); err != nil {
			return err
		}
	}
	if err := b.update(ctx, request, workflows.Order{Command: command, By: fmt.Sprintf("%.100s", by)}); err != nil || !orphan {
		return err
	}
	_, err = s.Wait(ctx, id)
	return err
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
