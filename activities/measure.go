package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Turn names a round of a run, or its [record.Completion].
type Turn struct {
	Run   string
	Round int
	// Repeat says that this may have been begun before.
	Repeat bool `json:",omitempty"`
}

func (t Turn) isRepeat(ctx context.Context) bool {
	return t.Repeat || activity.GetInfo(ctx).Attempt > 1
}

// Measure takes a step's actions once operators let it, and returns when the measurements are in the store.
// It reports whether they were there already.
func (a *Activities) Measure(ctx context.Context, turn Turn) (bool, error) {
	// A stop lets an instrument finish, but does not wait for the answer to a question.
	interrupts := func(h *record.History) bool { return onCancel(h) || (h.Request.Pipeline.Asks && onStop(h)) }
	return withRunUntil(ctx, a, turn.Run, interrupts, func(ctx context.Context, r *run) (bool, error) {
		turn.Repeat = turn.isRepeat(ctx)
		if turn.Repeat && r.history.Step(turn.Round) == nil {
			if err := r.history.ReadOn(ctx); err != nil {
				return false, err
			}
		}
		stored := r.history.Step(turn.Round) != nil
		if !stored {
			if err := a.measure(ctx, r, turn); err != nil {
				return false, err
			}
		}
		if r.history.Step(turn.Round).Unanswered && turn.Round != record.Completion {
			return stored, fmt.Errorf("%w: round %d was not answered in time", plugin.ErrWithheld, turn.Round+1)
		}
		return stored, nil
	})
}

func (a *Activities) measure(ctx context.Context, r *run, turn Turn) error {
	actions, err := r.actions(ctx, turn.Round)
	if err != nil {
		return err
	}
	for {
		if err := a.awaitTurn(ctx, r, &turn); err != nil {
			return err
		}
		err := a.sensors.Hold(ctx, r.ID, r.history.Opened.Case.Sensors(actions), func(ctx context.Context) error {
			if r.request.Pipeline.Asks && len(actions) > 0 {
				return r.ask(ctx, turn.Round, actions)
			}
			return r.take(ctx, turn, actions)
		})
		if !errors.Is(err, plugin.ErrUnsure) {
			return err
		}
		turn.Repeat = true
		if err := r.history.ChangeStatus(ctx, func(s *record.Status) error { s.Unsure = true; return nil }); err != nil {
			return err
		}
	}
}

// actions are what the policy chose for a round, or all that is left.
func (r *run) actions(ctx context.Context, round int) ([]int, error) {
	h := r.history
	if round == record.Completion {
		if err := h.ReadOn(ctx); err != nil {
			return nil, err
		}
		if h.Status.Ending == nil || !r.isOpened() {
			return nil, errBehind
		}
		return h.Remaining(), nil
	}
	if err := r.need(ctx, func() bool { return r.isOpened() && len(h.Decided()) >= round }); err != nil {
		return nil, err
	}
	if round > 0 {
		return h.Rounds[round-1].Assessment.Next, nil
	}
	actions, err := r.FirstActions().Get(ctx)
	if record.IsMissing(err) {
		return nil, errBehind
	}
	return actions, err
}

func (r *run) take(ctx context.Context, turn Turn, actions []int) error {
	measured, err := r.player.Measure(ctx, plugin.MeasureRequest{
		Source: r.history.Opened.Source, Actions: actions, Key: r.request.Key(turn.Round),
		Repeat: turn.Repeat, Completing: turn.Round == record.Completion,
	})
	if err != nil {
		return err
	}
	// What has been measured is kept even if the run is being interrupted.
	ctx = context.WithoutCancel(ctx)
	measurement, err := r.Blobs().PutMeasurement(ctx, measured)
	if err != nil {
		return err
	}
	if err := r.putStep(ctx, turn.Round, measurement); err != nil {
		return err
	}
	if r.history.Step(turn.Round).Values == measurement.Values {
		r.memory.keepMeasured(len(r.history.Steps()), measured)
	}
	return nil
}

// putStep stores a measurement, unless the step has one.
func (r *run) putStep(ctx context.Context, round int, measurement record.Measurement) error {
	standing, err := r.Measurement(round).PutIfAbsent(ctx, measurement)
	if err == nil && r.history.Step(round) == nil {
		r.history.SetStep(record.Step{Round: round, Measurement: standing})
	}
	return err
}

const defaultAnswerTime = 10 * time.Minute

// ask leaves a question in the store, and waits until "tell" has put the measurement beside it.
// The deadline is stored with the question, so a restart does not extend it.
func (r *run) ask(ctx context.Context, round int, actions []int) error {
	h := r.history
	deadline := time.Now().Add(cmp.Or(r.request.Pipeline.Instrument.Timeout, defaultAnswerTime)).UTC()
	question, err := r.Question(round).PutIfAbsent(ctx, record.Question{Actions: actions, Deadline: deadline})
	if err != nil {
		return err
	}
	question.Round = round
	h.Question = &question
	h.Post()
	read := func(ctx context.Context) error { return h.ReadMeasurement(ctx, round) }
	answered := func() bool { return h.Step(round) != nil }
	if err := r.await(ctx, question.Deadline, read, answered); err != nil || answered() {
		return err
	}
	return r.putStep(ctx, round, record.Measurement{Unanswered: true, Ended: time.Now().UTC()})
}
