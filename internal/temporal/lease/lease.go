// Package lease lends exclusive sensors to one run at a time.
//
// A lease is an open workflow with the sensor's name for its ID, of which Temporal allows only one. It renews itself on
// a task queue that only its holder's process serves. When that process dies, the server times the workflow out.
package lease

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/internal/temporal/engine"
)

const (
	// term is how long a lease outlasts its holder, at most.
	term    = 10 * time.Second
	renewal = 2 * time.Second
)

// Lease is the workflow. Continuing as new restarts its run timeout.
func Lease(ctx workflow.Context) error {
	if err := workflow.Sleep(ctx, renewal); err != nil {
		return err
	}
	return workflow.NewContinueAsNewError(ctx, Lease)
}

// A Lender takes leases for the runs of one process.
type Lender struct {
	engine *engine.Engine
	queue  string
	worker worker.Worker
	start  func() error
}

// NewLender returns a lender, which does nothing until a sensor is asked for.
func NewLender(e *engine.Engine) *Lender {
	l := &Lender{engine: e, queue: "suffice-leases-" + record.NewToken()}
	l.start = sync.OnceValue(func() error {
		l.worker = worker.New(e.Client, l.queue, worker.Options{LocalActivityWorkerOnly: true})
		l.worker.RegisterWorkflow(Lease)
		return l.worker.Start()
	})
	return l
}

// Close stops renewing leases. No call may be under way.
func (l *Lender) Close() {
	if l.worker != nil {
		l.worker.Stop()
	}
}

// Hold waits until the run has all the sensors, and then calls use, whose context ends if one of them is lost.
// Sensors are sorted, so that two runs never wait for each other.
func (l *Lender) Hold(ctx context.Context, run string, sensors []string, use func(context.Context) error) error {
	if len(sensors) == 0 {
		return use(ctx)
	}
	lease, err := l.acquire(ctx, run, sensors[0])
	if err != nil {
		return fmt.Errorf("waiting for the sensor %q: %w", sensors[0], err)
	}
	// The wait below follows renewals and changes the lease's run ID, so the first is taken now.
	defer l.release(sensors[0], lease.GetRunID())
	held, lose := context.WithCancel(ctx)
	defer lose()
	go func() {
		_ = lease.Get(held, nil) // it returns only when the lease has ended, or is no longer wanted
		lose()
	}()
	return l.Hold(held, run, sensors[1:], use)
}

func workflowID(sensor string) string { return "suffice-sensor-" + sensor }

func (l *Lender) acquire(ctx context.Context, run, sensor string) (client.WorkflowRun, error) {
	if err := l.start(); err != nil {
		return nil, err
	}
	options := client.StartWorkflowOptions{
		ID: workflowID(sensor), TaskQueue: l.queue, WorkflowRunTimeout: term, Memo: map[string]any{"run": run},
		WorkflowExecutionErrorWhenAlreadyStarted: true,
	}
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, 250*time.Millisecond) {
		// A start that was abandoned could still take effect, and nothing would release that lease.
		starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), term)
		lease, err := l.engine.Client.ExecuteWorkflow(starting, options, Lease)
		cancel()
		if !errors.As(err, new(*serviceerror.WorkflowExecutionAlreadyStarted)) {
			return lease, err
		}
		if err := pause.For(ctx, wait/2+rand.N(wait)); err != nil {
			return nil, err
		}
	}
}

// release ends only the chain of renewals that began with firstRun, never a later holder's lease.
func (l *Lender) release(sensor, firstRun string) {
	ctx, cancel := context.WithTimeout(context.Background(), term)
	defer cancel()
	// If the server cannot be reached for a whole term, the lease has timed out anyway.
	_, _ = l.engine.Client.WorkflowService().TerminateWorkflowExecution(ctx, &workflowservice.TerminateWorkflowExecutionRequest{
		Namespace: l.engine.Namespace, WorkflowExecution: &common.WorkflowExecution{WorkflowId: workflowID(sensor)},
		FirstExecutionRunId: firstRun, Reason: "released",
	})
}

// Holder names the run that has a sensor; "" if none has.
func Holder(ctx context.Context, e *engine.Engine, sensor string) (run string, err error) {
	description, err := e.Client.DescribeWorkflowExecution(ctx, workflowID(sensor), "")
	if errors.As(err, new(*serviceerror.NotFound)) {
		return "", nil
	}
	info := description.GetWorkflowExecutionInfo()
	if err != nil || info.GetStatus() != enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return "", err
	}
	err = converter.GetDefaultDataConverter().FromPayload(info.GetMemo().GetFields()["run"], &run)
	return run, err
}
