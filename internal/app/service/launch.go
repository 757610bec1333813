package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/temporal"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/workflows"
)

func (b *backend) workflowID(r *record.Request) string {
	return b.prefix + "/run/" + r.ID + "/" + r.Token
}

func (b *backend) runQueue(r *record.Request) string {
	if r.Shared {
		return b.queue("")
	}
	return b.queue("") + "/own/" + r.Token
}

// outageRestarts lasts about an hour without a store. It is for a scanner whose lines are in memory, and for unattended runs.
const outageRestarts = 60

func (b *backend) plan(r *record.Request, resumed bool) workflows.Plan {
	plan := workflows.Plan{
		ID: r.ID, Rounds: len(r.Pipeline.Rounds), Approval: r.NeedsApproval(), Audited: r.Audited,
		Asks: r.Pipeline.Asks, Streams: r.Pipeline.Instrument.Info.Streams, Live: !r.IsReplay(), Resumed: resumed,
	}
	if plan.Streams || r.Unattended {
		plan.OutageRestarts = outageRestarts
	}
	if name := r.Pipeline.Instrument.Queue; name != "" {
		plan.Queues.Instrument = b.queue(name)
	}
	if name := r.Pipeline.Sampler.Queue; name != "" {
		plan.Queues.Sampler = b.queue(name)
	}
	return plan
}

// execute starts a run's workflow, whatever this Temporal server has seen of it: only the store says that a run has ended.
// An execution that is open goes on, unless it is to be replaced.
func (b *backend) execute(ctx context.Context, r *record.Request, resumed, replace bool) error {
	conflict := enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING
	if replace {
		conflict = enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING
	}
	_, err := b.engine.Client.ExecuteWorkflow(ctx, startOptions(b.workflowID(r), b.runQueue(r), conflict), workflows.Acquire, b.plan(r, resumed))
	return err
}

// isOpen reports whether this Temporal server has the run's workflow, and it has not ended.
func (b *backend) isOpen(ctx context.Context, r *record.Request) bool {
	description, _ := b.engine.Client.DescribeWorkflowExecution(ctx, b.workflowID(r), "")
	return description.GetWorkflowExecutionInfo().GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING
}

// awaitEnd waits for a run's workflow, and for any that replaces it.
func (b *backend) awaitEnd(ctx context.Context, r *record.Request) error {
	for {
		err := b.engine.Client.GetWorkflow(ctx, b.workflowID(r), "").Get(ctx, nil)
		if !temporal.IsTerminatedError(err) || !b.isOpen(ctx, r) {
			return err
		}
	}
}

// launch sees to it that a run's workflow is open, and that some process serves it.
func (s *Service) launch(ctx context.Context, r *record.Request, resumed bool) error {
	b, err := s.connect(ctx)
	if err != nil {
		return err
	}
	serving, stop := context.WithCancel(b.alive)
	if r.Shared {
		b.tasks.Go(func() { b.standBy(serving) })
		err = b.execute(ctx, r, resumed, r.IsFormat1()) // its history would be that of another workflow
	} else {
		err = s.serveAlone(ctx, serving, b, r, resumed)
	}
	if err != nil || (r.Shared && b.standing.Load()) {
		stop()
		return err
	}
	b.tasks.Go(func() {
		defer stop()
		_ = b.awaitEnd(serving, r) // Wait reports how it ended
	})
	return nil
}

// serveAlone serves a run's own queue until serving ends, whenever nobody else does. Two processes never do so at once:
// a live instrument is in one of them. One that takes over starts from the store, and so waits for no timeout.
func (s *Service) serveAlone(ctx, serving context.Context, b *backend, r *record.Request, resumed bool) error {
	lock := s.runLock(r)
	serve := func(ctx context.Context, resumed bool) error {
		context.AfterFunc(serving, func() { _ = lock.Unlock() }) // the system releases it in any case when the process ends
		if resumed {                                             // first, or the worker would be handed a task of the execution that is replaced
			if err := b.execute(ctx, r, true, true); err != nil {
				return err
			}
		}
		if err := b.serve(serving, b.runQueue(r), false); err != nil || resumed {
			return err
		}
		return b.execute(ctx, r, false, false)
	}
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if locked {
		return serve(ctx, resumed)
	}
	b.tasks.Go(func() {
		if locked, _ := lock.TryLockContext(serving, 200*time.Millisecond); !locked {
			return
		}
		if !b.isOpen(serving, r) || serve(serving, true) != nil { // Wait reports how it ended
			_ = lock.Unlock()
		}
	})
	return b.execute(ctx, r, true, false)
}

// Wait returns a run's certificate once the run has ended, and its instrument has been told.
func (s *Service) Wait(ctx context.Context, id string) (record.Certificate, error) {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return record.Certificate{}, err
	}
	certificate, err := run.Certificate().Get(ctx)
	if !s.isConnected() && !record.IsMissing(err) {
		return certificate, err
	}
	h := &record.History{Run: run, Request: request}
	ended := s.awaitEnd(ctx, h)
	const resume = `nothing is lost, and "suffice run" with --id %s resumes it`
	if ctx.Err() != nil {
		return certificate, fmt.Errorf("interrupted; "+resume, id)
	}
	if certificate, err = run.Certificate().Get(ctx); err == nil {
		h.Nudge()
		_ = os.Remove(s.runLock(request).Path()) // there is none if other workers served it
	} else if errors.As(ended, new(*serviceerror.NotFound)) {
		err = fmt.Errorf("this Temporal server does not know the run; "+resume, id)
	} else if ended != nil {
		err = fmt.Errorf("the run could not end: %w; "+resume, activities.FaultOf(ended).Explain(ctx, s.Records), id)
	}
	return certificate, err
}

// awaitEnd follows a run on this home's Temporal server, and through the store while another home has it.
func (s *Service) awaitEnd(ctx context.Context, h *record.History) error {
	if err := h.ReadStatus(ctx); err != nil {
		return err
	}
	if s.isWithinReach(h) {
		b, err := s.connect(ctx)
		if err != nil {
			return err
		}
		if err := b.awaitEnd(ctx, h.Request); activities.FaultOf(err).Kind != activities.TakenOver {
			return err
		}
	}
	return s.Watch(ctx, h.Run.ID, func(Run) bool { return true })
}

// find reads the request of a run whose ID comes from a user.
func (s *Service) find(ctx context.Context, id string) (record.Run, *record.Request, error) {
	run := s.Records.Run(id)
	if err := record.CheckID(id); err != nil {
		return run, nil, err
	}
	request, err := run.Request().Get(ctx)
	if record.IsMissing(err) || (err == nil && request.ID != id) {
		err = noRun(id)
	}
	return run, &request, err
}

func noRun(id string) error {
	return refuse(ErrNotFound, `there is no run %q; "suffice runs list" shows those there are`, id)
}

// History reads all the documents of a run whose ID comes from a user.
func (s *Service) History(ctx context.Context, id string) (*record.History, error) {
	if err := record.CheckID(id); err != nil {
		return nil, err
	}
	h, err := s.Records.Run(id).History(ctx)
	if record.IsMissing(err) || (err == nil && h.Request.ID != id) {
		return nil, noRun(id)
	}
	return h, err
}
