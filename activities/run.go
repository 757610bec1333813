package activities

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/plugins/host"
)

// A run is what the activities of one run work on. A worker keeps it from one activity to the next, so that a round
// reads from the store only what another process has put there.
type run struct {
	record.Run
	request record.Request
	history *record.History
	player  round.Player
	memory  memory
	probed  bool // its plugins have passed their probe here
}

// An interruption says when an activity is no longer wanted.
type interruption func(*record.History) bool

func onCancel(h *record.History) bool { return h.Status.Cancelled() }
func onStop(h *record.History) bool   { return h.Status.Stopped() != nil }
func never(*record.History) bool      { return false }

// withRun lends a run to an activity, which an operator's cancel interrupts.
func withRun[T any](ctx context.Context, a *Activities, id string, do func(context.Context, *run) (T, error)) (T, error) {
	return withRunUntil(ctx, a, id, onCancel, do)
}

// withRunUntil lends a run to an activity, watches its status meanwhile, and keeps with it what plugins print.
func withRunUntil[T any](ctx context.Context, a *Activities, id string, interrupts interruption, do func(context.Context, *run) (T, error)) (result T, err error) {
	// An execution that starts over reads the store afresh, which may have been restored from a copy.
	execution := activity.GetInfo(ctx).WorkflowExecution.RunID
	r, kept := a.runs.Peek(execution)
	if !kept || !a.runs.Remove(execution) {
		if r, err = a.load(ctx, id); err != nil {
			return result, err
		}
	}
	if err := a.check(r.history, interrupts); err != nil {
		return result, err
	}
	watched, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	go func(h record.History) { interrupt(a.watch(watched, &h, interrupts)) }(*r.history)

	var log cappedLog
	result, err = do(host.WithLog(watched, &log), r)
	if text := log.take(); len(text) > 0 {
		_ = r.AppendLog(ctx, text) // a log is not worth failing a step for
	}
	if err != nil && watched.Err() != nil {
		err = context.Cause(watched)
	}
	if err != nil {
		return result, runError{err, r.Blobs()}
	}
	r.history.Post()
	if r.history.Certificate != nil {
		r.memory = memory{}
	}
	a.runs.Add(execution, r)
	return result, nil
}

func (a *Activities) load(ctx context.Context, id string) (*run, error) {
	history, err := a.records.Run(id).History(ctx)
	if err != nil {
		return nil, err
	}
	return &run{Run: history.Run, request: *history.Request, history: history, player: a.player(&history.Request.Pipeline)}, nil
}

// check returns the reason for which an activity must not go on, if there is one.
func (a *Activities) check(h *record.History, interrupts interruption) error {
	if taker := h.Status.Home; a.home != "" && taker != "" && taker != a.home {
		return errTakenOver
	}
	if interrupts(h) {
		return errEnded
	}
	return nil
}

// watch returns when the activity must end. It also answers a call for whoever serves the run.
func (a *Activities) watch(ctx context.Context, h *record.History, interrupts interruption) error {
	pace := record.Pace{Quickest: quickestBeat, Slowest: slowestBeat}
	return h.Follow(ctx, pace, despiteOutages(h.ReadStatus), func() (bool, error) {
		if err := a.check(h, interrupts); err != nil {
			return true, err
		}
		_ = h.ChangeStatus(context.WithoutCancel(ctx), answerCall) // or else at the next look
		return false, nil
	})
}

func answerCall(status *record.Status) error {
	if !status.Called {
		return record.ErrNoChange
	}
	status.Called = false
	return nil
}

// await waits for something that another process will store. Nothing is lost meanwhile, so it outwaits an outage.
// It gives up without an error at the time due, unless that is zero.
func (r *run) await(ctx context.Context, due time.Time, read func(context.Context) error, arrived func() bool) error {
	waiting := ctx
	if !due.IsZero() {
		var cancel context.CancelFunc
		waiting, cancel = context.WithDeadline(ctx, due)
		defer cancel()
	}
	pace := record.Pace{Quickest: 10 * time.Millisecond, Slowest: 200 * time.Millisecond}
	err := r.history.Follow(waiting, pace, despiteOutages(read), func() (bool, error) { return arrived(), nil })
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil
	}
	return err
}

func despiteOutages(read func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := read(ctx); !isOutage(err) {
			return err
		}
		return nil
	}
}

// need makes sure of something that an earlier activity stored, perhaps on another worker.
func (r *run) need(ctx context.Context, has func() bool) error {
	if has() {
		return nil
	}
	if err := r.history.ReadOn(ctx); err != nil || has() {
		return err
	}
	return errBehind
}

func (r *run) isOpened() bool { return r.history.Opened != nil }

// A runError has its message kept with its run, so that deleting the run deletes it.
type runError struct {
	error
	blobs record.BlobStore
}

func (e runError) Unwrap() error { return e.error }

// A cappedLog keeps the first megabyte that is written to it.
type cappedLog struct {
	mutex sync.Mutex
	text  []byte
}

func (l *cappedLog) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.text = append(l.text, p[:min(len(p), 1<<20-len(l.text))]...)
	return len(p), nil
}

func (l *cappedLog) take() []byte {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return bytes.Clone(l.text)
}
