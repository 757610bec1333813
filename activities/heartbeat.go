package activities

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"

	"github.com/suffice-acq/suffice/internal/pause"
)

const (
	// HeartbeatTimeout is how long the death of a worker can go unnoticed.
	HeartbeatTimeout = 5 * time.Second
	// Heartbeats are also how an activity learns that it was cancelled. They slow down, since a server limits their rate.
	quickestBeat, slowestBeat = 500 * time.Millisecond, 1500 * time.Millisecond
)

// Heartbeats is a worker interceptor that sends those of every activity. It comes before the [Supervisor].
type Heartbeats struct {
	interceptor.WorkerInterceptorBase
}

// InterceptActivity implements [interceptor.WorkerInterceptor].
func (*Heartbeats) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &beating{interceptor.ActivityInboundInterceptorBase{Next: next}}
}

type beating struct {
	interceptor.ActivityInboundInterceptorBase
}

func (b *beating) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(beat(ctx)) }()
	return b.Next.ExecuteActivity(ctx, in)
}

// beat sends heartbeats until the activity is no longer wanted. The SDK's own heartbeat would also end the activity
// at the first slow reply, and so abandon a measurement whenever the server stalls for a second.
func beat(ctx context.Context) error {
	for wait := quickestBeat; pause.For(ctx, wait) == nil; wait = min(wait*11/10, slowestBeat) {
		err := activity.GetClient(ctx).RecordActivityHeartbeat(ctx, activity.GetInfo(ctx).TaskToken)
		if temporal.IsCanceledError(err) || errors.As(err, new(*serviceerror.NotFound)) {
			return err
		}
	}
	return nil
}
