package activities

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
)

const (
	// outageAttempts is how often an activity is tried while the store fails: about a minute's worth.
	outageAttempts = 20
	// damageAttempts is how often it is tried while a blob comes back damaged.
	damageAttempts = 6
)

// Supervisor is a worker interceptor. It gives every error of an activity its [FaultKind], and retries only the
// store's: a plugin's have been retried by its host.
type Supervisor struct {
	interceptor.WorkerInterceptorBase
	Records record.Records

	running sync.RWMutex // held for reading by each activity
}

// Drain gives the activities of stopped workers a moment to store what they have measured.
func (s *Supervisor) Drain() {
	drained := make(chan struct{})
	go func() {
		s.running.Lock()
		defer s.running.Unlock()
		close(drained)
	}()
	select {
	case <-drained:
	case <-time.After(HeartbeatTimeout):
	}
}

// InterceptActivity implements [interceptor.WorkerInterceptor].
func (s *Supervisor) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &supervised{interceptor.ActivityInboundInterceptorBase{Next: next}, s}
}

type supervised struct {
	interceptor.ActivityInboundInterceptorBase
	supervisor *Supervisor
}

func (s *supervised) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	s.supervisor.running.RLock()
	defer s.supervisor.running.RUnlock()
	result, err := s.Next.ExecuteActivity(ctx, in)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, s.supervisor.seal(ctx, err)
}

// isOutage tells a failing store, which may come back, from every other fault.
func isOutage(err error) bool {
	return errors.Is(err, storage.ErrOutage) || errors.Is(err, host.ErrStore)
}

func (s *Supervisor) seal(ctx context.Context, err error) error {
	fault, attempts := Fault{Kind: Broken, Measured: errors.As(err, new(afterMeasuring))}, int32(1)
	switch {
	case errors.Is(err, errEnded):
		return temporal.NewApplicationErrorWithOptions(string(Ended), string(Ended), temporal.ApplicationErrorOptions{
			NonRetryable: true, Category: temporal.ApplicationErrorCategoryBenign, Details: []any{Fault{Kind: Ended}},
		})
	case errors.Is(err, errBehind):
		fault.Kind = Behind
	case errors.Is(err, errTakenOver):
		fault.Kind = TakenOver
	case errors.Is(err, plugin.ErrWithheld):
		fault.Kind = Withheld
	case input.IsError(err):
		fault.Kind = BadInput
	case record.IsLost(err):
		attempts = damageAttempts
	case isOutage(err):
		fault.Kind, attempts = Outage, outageAttempts
	}
	blobs := s.Records.Shared()
	if own, ok := errors.AsType[runError](err); ok {
		blobs = own.blobs
	}
	if fault.Message, err = blobs.Put(ctx, []byte(err.Error()), ".txt"); err != nil {
		fault.Message, fault.Text = "", err.Error()
	}
	return temporal.NewApplicationErrorWithOptions(string(fault.Kind), string(fault.Kind),
		temporal.ApplicationErrorOptions{NonRetryable: activity.GetInfo(ctx).Attempt >= attempts, Details: []any{fault}})
}
