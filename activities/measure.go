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
	// PlayOn lets [Activities.MeasureAndAssess] go on to later rounds.
	PlayOn bool `json:",omitempty"`
}

func (t Turn) isRepeat(ctx context.Context) bool {
	return t.Repeat || activity.GetInfo(ctx).Attempt > 1
}

// interrupts lets an instrument finish after a stop, but does not wait for the answer to a question.
func (t Turn) interrupts(h *record.History) bool {
	awaitsAnswer := h.Request.Pipeline.Asks && h.Step(t.Round) == nil
	return onCancel(h) || (awaitsAnswer && onStop(h))
}

// Measure takes a step's actions once operators let it, and returns when the measurements are in the store.
// It reports whether they were there already.
func (a *Activities) Measure(ctx context.Context, turn Turn) (bool, error) {
	turn.Repeat = turn.isRepeat(ctx)
	return withRunUntil(ctx, a, turn.Run, turn.interrupts, func(ctx context.Context, r *run) (bool, error) {
		wasStored, fresh, err := a.measure(ctx, r, turn)
		if err != nil || fresh == nil {
			return wasStored, err
		}
		return false, r.keep(ctx, turn.Round, *fresh)
	})
}

// measure sees to it that a step is measured. The caller must store fresh, which is nil if the store has the step.
func (a *Activities) measure(ctx context.Context, r *run, turn Turn) (wasStored bool, fresh *plugin.Measurements, err error) {
	h := r.history
	if turn.Repeat && h.Step(turn.Round) == nil {
		if err := h.ReadOn(ctx); err != nil {
			return false, nil, err
		}
	}
	wasStored = h.Step(turn.Round) != nil
	if !wasStored {
		if fresh, err = a.obtain(ctx, r, turn); err != nil || fresh != nil {
			return false, fresh, err
		}
	}
	if h.Step(turn.Round).Unanswered && turn.Round != record.Completion {
		err = fmt.Errorf("%w: round %d was not answered in time", plugin.ErrWithheld, turn.Round+1)
	}
	return wasStored, nil, err
}

// smallRound is the size in bytes above which measurements are stored before anything else may use up the memory.
const smallRound = 16 << 20

// obtain gives what the instrument measures, or nil once that is in the store.
func (a *Activities) obtain(ctx context.Context, r *run, turn Turn) (*plugin.Measurements, error) {
	actions, err := r.actions(ctx, turn.Round)
	if err != nil {
		return nil, err
	}
	sensors := r.history.Opened.Case.Sensors(actions)
	for {
		if err := a.awaitTurn(ctx, r, &turn); err != nil {
			return nil, err
		}
		var fresh *plugin.Measurements
		err := a.sensors.Hold(ctx, r.ID, sensors, func(ctx context.Context) error {
			if r.request.Pipeline.Asks && len(actions) > 0 {
				return r.ask(ctx, turn.Round, actions)
			}
			measured, err := r.take(ctx, turn, actions)
			if err != nil {
				return err
			}
			if len(sensors) > 0 || measured.Values.Size() > smallRound { // to give a sensor back waits for Temporal
				return r.keep(ctx, turn.Round, measured)
			}
			fresh = &measured
			return nil
		})
		if !errors.Is(err, plugin.ErrUnsure) {
			return fresh, err
		}
		turn.Repeat = true
		if err := r.history.ChangeStatus(ctx, func(s *record.Status) error { s.Unsure = true; return nil }); err != nil {
			return nil, err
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

func (r *run) take(ctx context.Context, turn Turn, actions []int) (plugin.Measurements, error) {
	return r.player.Measure(ctx, plugin.MeasureRequest{
		Source: r.history.Opened.Source, Actions: actions, Key: r.request.Key(turn.Round),
		Repeat: turn.Repeat, Completing: turn.Round == record.Completion,
	})
}

// keep stores what has been measured, and holds it in memory too.
func (r *run) keep(ctx context.Context, round int, measured plugin.Measurements) error {
	stands, err := putMeasured(ctx, r.history, round, measured)
	if stands {
		r.memory.keepMeasured(len(r.history.Steps()), measured)
	}
	return err
}

// putMeasured stores a step even if the run is being interrupted. It reports whether these are the values that stand.
func putMeasured(ctx context.Context, h *record.History, round int, measured plugin.Measurements) (bool, error) {
	ctx = context.WithoutCancel(ctx)
	measurement, err := h.Run.Blobs().PutMeasurement(ctx, measured)
	if err != nil {
		return false, err
	}
	if err := putStep(ctx, h, round, measurement); err != nil {
		return false, err
	}
	return h.Step(round).Values == measurement.Values, nil
}

// putStep stores a measurement, unless the step has one.
func putStep(ctx context.Context, h *record.History, round int, measurement record.Measurement) error {
	standing, err := h.Run.Measurement(round).PutIfAbsent(ctx, measurement)
	if err == nil && h.Step(round) == nil {
		h.SetStep(record.Step{Round: round, Measurement: standing})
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
	return putStep(ctx, h, round, record.Measurement{Unanswered: true, Ended: time.Now().UTC()})
}
