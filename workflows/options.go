package workflows

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/activities"
)

// do names activities. Its methods are never called through it.
var do *activities.Activities

// Register adds the workflows to a worker, or to a replayer.
func Register(w interface{ RegisterWorkflow(any) }) {
	w.RegisterWorkflow(Acquire)
	w.RegisterWorkflow(Calibrate)
	w.RegisterWorkflow(Evaluate)
	w.RegisterWorkflow(Stream)
}

// unservedAfter is how long a plugin's own task queue may go without a worker.
const unservedAfter = 30 * time.Second

// on sets the options of an activity, on a plugin's task queue or else the workflow's.
func on(ctx workflow.Context, queue string) workflow.Context {
	options := workflow.ActivityOptions{
		TaskQueue: queue,
		// Plugins have their own time limits, and heartbeats reveal a dead worker.
		StartToCloseTimeout: 30 * 24 * time.Hour,
		HeartbeatTimeout:    activities.HeartbeatTimeout,
		// Errors end the attempts much sooner; see activities.Supervisor. This limit is for workers that die.
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumInterval: 4 * time.Second, MaximumAttempts: 100},
	}
	if queue != "" {
		options.ScheduleToStartTimeout = unservedAfter
	}
	return workflow.WithActivityOptions(ctx, options)
}
