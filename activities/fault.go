package activities

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"

	"github.com/suffice-acq/suffice/internal/play"
	"github.com/suffice-acq/suffice/internal/record"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A FaultKind says why an activity gave up.
type FaultKind string

// The kinds of fault.
const (
	BadInput FaultKind = "bad-input"
	Withheld FaultKind = "withheld"
	Unsure   FaultKind = "unsure"
	Broken   FaultKind = "broken" // a plugin, the store or a worker
	Late     FaultKind = "late"   // the deadline passed
	Unserved FaultKind = "unserved"
)

// A Fault is an activity's error as a workflow sees it.
type Fault struct {
	Kind FaultKind
	// Message is in the store, since it may name a file, and so a patient. Text is used where it cannot.
	Message record.Blob `json:",omitempty"`
	Text    string      `json:",omitempty"`
}

// FaultOf classifies the error of an activity or a workflow.
func FaultOf(err error) Fault {
	timeout, timedOut := errors.AsType[*temporal.TimeoutError](err)
	failure, failed := errors.AsType[*temporal.ApplicationError](err)
	var fault Fault
	switch {
	case timedOut && timeout.TimeoutType() == enums.TIMEOUT_TYPE_SCHEDULE_TO_START:
		return Fault{Kind: Unserved, Text: `no worker serves the plugin's task queue; start one with "suffice worker --queue"`}
	case timedOut && timeout.TimeoutType() == enums.TIMEOUT_TYPE_SCHEDULE_TO_CLOSE:
		return Fault{Kind: Late, Text: "the decision missed its deadline"}
	case failed && failure.Details(&fault) == nil:
		return fault
	case failed:
		return Fault{Kind: Broken, Text: failure.Message()}
	}
	return Fault{Kind: Broken, Text: err.Error()}
}

// Explain turns a fault back into the error that caused it.
func (f Fault) Explain(ctx context.Context, records record.Records) error {
	if f.Message != "" {
		text, err := records.Bytes(ctx, f.Message)
		if err != nil {
			return err
		}
		f.Text = string(text)
	}
	if f.Kind == BadInput {
		return input.Errorf("%s", f.Text)
	}
	return errors.New(f.Text)
}

const (
	// HeartbeatTimeout is how long the death of a worker can go unnoticed.
	HeartbeatTimeout = 5 * time.Second
	// HeartbeatInterval is also how soon an activity learns that it was cancelled.
	HeartbeatInterval = 500 * time.Millisecond
	// storeAttempts is how often an activity is tried while the store fails: about twenty seconds' worth.
	storeAttempts = 10
)

// Supervisor is a worker interceptor. It sends every activity's heartbeats, and decides which errors are retried.
type Supervisor struct {
	interceptor.WorkerInterceptorBase
	Records record.Records
}

// InterceptActivity implements [interceptor.WorkerInterceptor].
func (s *Supervisor) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &supervised{interceptor.ActivityInboundInterceptorBase{Next: next}, s.Records}
}

type supervised struct {
	interceptor.ActivityInboundInterceptorBase
	records record.Records
}

func (s *supervised) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	done := make(chan struct{})
	defer close(done)
	go func() {
		for ticks := time.Tick(HeartbeatInterval); ; {
			select {
			case <-ticks:
				activity.RecordHeartbeat(ctx)
			case <-done:
				return
			}
		}
	}()
	result, err := s.Next.ExecuteActivity(ctx, in)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, s.seal(ctx, err)
}

func (s *supervised) seal(ctx context.Context, err error) error {
	fault, final := Fault{Kind: Broken}, true
	switch {
	case errors.Is(err, plugin.ErrWithheld):
		fault.Kind = Withheld
	case errors.Is(err, plugin.ErrUnsure):
		fault.Kind = Unsure
	case input.IsError(err):
		fault.Kind = BadInput
	case !errors.As(err, new(play.Failure)):
		final = activity.GetInfo(ctx).Attempt >= storeAttempts
	}
	if fault.Message, err = s.records.Shared().Put(ctx, []byte(err.Error()), ".txt"); err != nil {
		fault.Message, fault.Text = "", err.Error()
	}
	return temporal.NewApplicationErrorWithOptions(string(fault.Kind), string(fault.Kind),
		temporal.ApplicationErrorOptions{NonRetryable: final, Details: []any{fault}})
}
