package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"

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

// isOpen reports whether this Temporal server has the run's workflow, and it has not ended.
func (b *backend) isOpen(ctx context.Context, r *record.Request) bool {
	description, _ := b.engine.Client.DescribeWorkflowExecution(ctx, b.workflowID(r), "")
	return description.GetWorkflowExecutionInfo().GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING
}

// launch sees to it that a run's workflow is open, and that some process serves it.
func (s *Service) launch(ctx context.Context, r *record.Request, fresh, unattended bool) error {
	b, err := s.connect(ctx)
	if err != nil {
		return err
	}
	run := workflows.Run{
		ID: r.ID, Rounds: len(r.Pipeline.Rounds), Stop: r.Stop, Otherwise: r.Spec.Otherwise,
		Oversight: r.Oversight, Audited: r.Audited, Alarm: r.Alarm, Asks: r.Pipeline.Asks, Live: r.Data == "",
	}
	if r.Pipeline.Instrument.Info.Streams || unattended {
		run.OutageRestarts = outageRestarts
	}
	if name := r.Pipeline.Instrument.Queue; name != "" {
		run.Queues.Instrument = b.queue(name)
	}
	if name := r.Pipeline.Sampler.Queue; name != "" {
		run.Queues.Sampler = b.queue(name)
	}
	if !fresh {
		status, err := s.Records.Run(r.ID).Status().Get(ctx)
		if err != nil && !record.IsMissing(err) {
			return err
		}
		run.Restarted = &status
	}

	serving, stop := context.WithCancel(b.alive)
	if err = s.ensureWorker(serving, b, r); err == nil {
		options := startOptions(b.workflowID(r), b.runQueue(r), enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING)
		options.WorkflowIDReusePolicy = enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY
		_, err = b.engine.Client.ExecuteWorkflow(ctx, options, workflows.Acquire, run)
	}
	if err != nil || r.Shared && b.standing.Load() {
		stop()
		return err
	}
	b.tasks.Go(func() {
		defer stop()
		_ = b.engine.Client.GetWorkflow(serving, b.workflowID(r), "").Get(serving, nil) // Wait reports how it ended
	})
	return nil
}

// ensureWorker serves a run until ctx ends, whenever nobody else does. Two processes never serve one run's own queue:
// a live instrument is in one of them.
func (s *Service) ensureWorker(ctx context.Context, b *backend, r *record.Request) error {
	if r.Shared {
		b.tasks.Go(func() { b.standBy(ctx) })
		return nil
	}
	lock := s.runLock(r)
	serve := func() error {
		context.AfterFunc(ctx, func() { _ = lock.Unlock() }) // the system releases it in any case when the process ends
		return b.serve(ctx, b.runQueue(r), false)
	}
	if locked, err := lock.TryLock(); err != nil || locked {
		return errors.Join(err, serve())
	}
	b.tasks.Go(func() {
		if locked, _ := lock.TryLockContext(ctx, 200*time.Millisecond); locked {
			_ = serve() // the same call has worked for the process before
		}
	})
	return nil
}

// Wait returns a run's certificate once the run has ended, and its instrument has been told.
func (s *Service) Wait(ctx context.Context, id string) (record.Certificate, error) {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return record.Certificate{}, err
	}
	s.mutex.Lock()
	b := s.backend
	s.mutex.Unlock()
	certificate, err := run.Certificate().Get(ctx)
	if b == nil && !record.IsMissing(err) {
		return certificate, err
	}
	if b, err = s.connect(ctx); err != nil {
		return certificate, err
	}
	ended := b.engine.Client.GetWorkflow(ctx, b.workflowID(request), "").Get(ctx, nil)
	const resume = `nothing is lost, and "suffice run" with --id %s resumes it`
	if ctx.Err() != nil {
		return certificate, fmt.Errorf("interrupted; "+resume, id)
	}
	if certificate, err = run.Certificate().Get(ctx); err == nil {
		_ = os.Remove(s.runLock(request).Path()) // there is none if other workers served it
	} else if errors.As(ended, new(*serviceerror.NotFound)) {
		err = fmt.Errorf("this Temporal server does not know the run; "+resume, id)
	} else if ended != nil {
		err = fmt.Errorf("the run could not end: %w; "+resume, activities.FaultOf(ended).Explain(ctx, s.Records), id)
	}
	return certificate, err
}

// find reads the request of a run whose ID comes from a user.
func (s *Service) find(ctx context.Context, id string) (record.Run, *record.Request, error) {
	run := s.Records.Run(id)
	if err := record.CheckID(id); err != nil {
		return run, nil, err
	}
	request, err := run.Request().Get(ctx)
	if record.IsMissing(err) || err == nil && request.ID != id {
		err = refuse(ErrNotFound, `there is no run %q; "suffice runs list" shows those there are`, id)
	}
	return run, &request, err
}
