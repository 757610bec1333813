package workflows

import (
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// ControlUpdate is the name of the update by which operators control a run. It takes an [Order].
const ControlUpdate = "control"

// maxEvents keeps a run's history within Temporal's limits. A stop is accepted past it.
const maxEvents = 200

// An Order is an operator's command.
type Order struct {
	Command record.Command
	By      string
}

// An operator is the side of a run that people control.
type operator struct {
	run    string
	status record.Status
	// interruptible ends when the run is cancelled.
	interruptible workflow.Context
	cancel        workflow.CancelFunc
	wake          workflow.CancelFunc // ends a wait in which nothing can be lost
	answer        record.Command      // to a request for approval
	stopped       *record.Event
	closed        bool
	reporting     workflow.Mutex
}

var errStopped = errors.New("an operator stopped the run")

func listen(ctx workflow.Context, run Run) (*operator, error) {
	o := &operator{run: run.ID, status: record.Status{State: record.Running}, wake: func() {}, reporting: workflow.NewMutex(ctx)}
	o.interruptible, o.cancel = workflow.WithCancel(ctx)
	if run.Restarted != nil {
		for _, event := range run.Restarted.Events {
			o.apply(event)
		}
	}
	return o, workflow.SetUpdateHandlerWithOptions(ctx, ControlUpdate, o.obey, workflow.UpdateHandlerOptions{Validator: o.allow})
}

func (o *operator) allow(order Order) error {
	state := o.status.State
	allowed, known := map[record.Command]bool{
		record.Pause:   state == record.Running || state == record.Paused,
		record.Resume:  state != record.AwaitingApproval,
		record.Approve: state == record.AwaitingApproval,
		record.Refuse:  state == record.AwaitingApproval,
		record.Stop:    true,
		record.Cancel:  true,
	}[order.Command]
	switch {
	case !known:
		return fmt.Errorf("there is no command %q", order.Command)
	case o.closed:
		return errors.New("it is ending")
	case !allowed:
		return fmt.Errorf("it is %s", state)
	case len(o.status.Events) >= maxEvents && (o.stopped != nil || order.Command != record.Stop && order.Command != record.Cancel):
		return fmt.Errorf("it has had its limit of %d commands, and can only be stopped", maxEvents)
	}
	return nil
}

func (o *operator) obey(ctx workflow.Context, order Order) error {
	o.apply(record.Event{At: workflow.Now(ctx), By: order.By, Command: order.Command})
	o.report(ctx)
	return nil
}

func (o *operator) apply(event record.Event) {
	o.status.Events = append(o.status.Events, event)
	o.status.State = record.Running
	switch event.Command {
	case record.Pause:
		o.status.State = record.Paused
	case record.Approve, record.Refuse:
		o.answer = event.Command
	case record.Stop:
		o.stopped = &event
		o.wake()
	case record.Cancel:
		o.stopped = &event
		o.cancel()
	}
}

// report shows the status to watchers. The certificate has the events whether or not this succeeds.
func (o *operator) report(ctx workflow.Context) {
	if o.reporting.Lock(ctx) == nil {
		defer o.reporting.Unlock()
		_ = workflow.ExecuteActivity(on(ctx, ""), do.Report, o.run, o.status).Get(ctx, nil)
	}
}

// hold makes the run wait, in [operator.proceed], for an operator.
func (o *operator) hold(ctx workflow.Context, state record.State) {
	o.status.State = state
	o.report(ctx)
}

// proceed returns once the run may take its next measurement.
func (o *operator) proceed(ctx workflow.Context) error {
	err := workflow.Await(ctx, func() bool { return o.stopped != nil || o.status.State == record.Running })
	if o.stopped != nil {
		return errStopped
	}
	return err
}

// cancelOnStop runs a step that mostly waits, and that a stop need not let finish.
func (o *operator) cancelOnStop(ctx workflow.Context, step func(workflow.Context) error) error {
	if o.stopped != nil {
		return errStopped
	}
	ctx, o.wake = workflow.WithCancel(ctx)
	return step(ctx)
}

// approval waits for an answer, for as long as limit unless that is 0. It returns "" if none came.
func (o *operator) approval(ctx workflow.Context, limit time.Duration) record.Command {
	settled := func() bool { return o.answer != "" || o.stopped != nil }
	if settled() {
		return o.answer
	}
	o.hold(ctx, record.AwaitingApproval)
	if limit > 0 {
		_, _ = workflow.AwaitWithTimeout(ctx, limit, settled) // an error means cancelled, which settled reports
	} else {
		_ = workflow.Await(ctx, settled)
	}
	if !settled() {
		o.hold(ctx, record.Running)
	}
	return o.answer
}

// close refuses further commands, and says who stopped the run, if anyone did.
func (o *operator) close(ctx workflow.Context) (by string, stopped bool) {
	o.closed = true
	_ = workflow.Await(ctx, func() bool { return workflow.AllHandlersFinished(ctx) })
	if o.stopped == nil {
		return "", false
	}
	return o.stopped.By, true
}
