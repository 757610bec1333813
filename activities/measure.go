package activities

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Step names a round of a run, or its [record.Completion].
type Step struct {
	Run   string
	Round int
	// Repeat says that these actions may have been asked for before.
	Repeat bool `json:",omitempty"`
}

// Measure takes a step's actions, and returns once the measurements are in the store.
// It reports whether they were there already.
func (a *Activities) Measure(ctx context.Context, step Step) (bool, error) {
	return withRun(ctx, a, step.Run, func(ctx context.Context, r *run) (bool, error) {
		step.Repeat = step.Repeat || activity.GetInfo(ctx).Attempt > 1
		measurement, err := r.Measurement(step.Round).Get(ctx)
		stored := err == nil
		if record.IsMissing(err) {
			measurement, err = a.measure(ctx, r, step)
		}
		if err == nil && measurement.Unanswered && step.Round != record.Completion {
			err = fmt.Errorf("%w: round %d was not answered in time", plugin.ErrWithheld, step.Round+1)
		}
		return stored, err
	})
}

func (a *Activities) measure(ctx context.Context, r *run, step Step) (measurement record.Measurement, err error) {
	opened, err := r.Opened().Get(ctx)
	if err != nil {
		return measurement, err
	}
	actions, err := r.actions(ctx, opened.Case.Case, step.Round)
	if err != nil {
		return measurement, err
	}
	err = a.sensors.Hold(ctx, r.ID, opened.Case.Sensors(actions), func(ctx context.Context) (err error) {
		if r.request.Pipeline.Asks && len(actions) > 0 {
			measurement, err = r.ask(ctx, step.Round, actions)
			return err
		}
		measured, err := r.player.Measure(ctx, plugin.MeasureRequest{
			Source: opened.Source, Actions: actions, Key: r.request.Key(step.Round),
			Repeat: step.Repeat, Completing: step.Round == record.Completion,
		})
		if err != nil {
			return err
		}
		measurement = record.Measurement{Actions: measured.Actions, Ended: time.Now().UTC()}
		// What has been measured is kept even if the run is being interrupted.
		ctx = context.WithoutCancel(ctx)
		if measurement.Values, err = r.Blobs().PutMeasurements(ctx, measured); err == nil {
			measurement, err = r.Measurement(step.Round).PutIfAbsent(ctx, measurement)
		}
		return err
	})
	return measurement, err
}

func (r *run) actions(ctx context.Context, c plugin.Case, round int) ([]int, error) {
	if _, err := r.Measurement(record.Completion).Get(ctx); err == nil {
		return nil, fmt.Errorf("%w: the acquisition had been completed before the run was resumed", plugin.ErrWithheld)
	}
	switch round {
	case 0:
		return r.FirstActions().Get(ctx)
	case record.Completion:
		steps, err := r.Steps(ctx)
		return c.Untaken(record.Taken(steps)), err
	}
	previous, err := r.Assessment(round - 1).Get(ctx)
	return previous.Next, err
}

const defaultAnswerTime = 10 * time.Minute

// ask leaves a question in the store, and waits until "tell" has put the measurement beside it.
// The deadline is stored with the question, so a restart does not extend it.
func (r *run) ask(ctx context.Context, round int, actions []int) (record.Measurement, error) {
	deadline := time.Now().Add(cmp.Or(r.request.Pipeline.Instrument.Timeout, defaultAnswerTime)).UTC()
	question, err := r.Question(round).PutIfAbsent(ctx, record.Question{Actions: actions, Deadline: deadline})
	if err != nil {
		return record.Measurement{}, err
	}
	for wait := time.Millisecond; time.Now().Before(question.Deadline); wait = min(wait*5/4, 200*time.Millisecond) {
		if answer, err := r.Measurement(round).Get(ctx); !record.IsMissing(err) {
			return answer, err
		}
		if err := pause.For(ctx, wait); err != nil {
			return record.Measurement{}, err
		}
	}
	return r.Measurement(round).PutIfAbsent(ctx, record.Measurement{Unanswered: true, Ended: time.Now().UTC()})
}
