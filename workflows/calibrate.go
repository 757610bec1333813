package workflows

import (
	"cmp"

	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
)

// A Study is the input of [Calibrate] and [Evaluate].
type Study struct {
	Plan  record.Blob // an [activities.Study]
	Queue string      `json:",omitempty"` // the sampler's own, if it has one
}

// Calibrate splits recorded cases by group, lets the plugins learn from some, plays every round of the rest,
// and keeps their scores. It returns the calibration's ID.
func Calibrate(ctx workflow.Context, study Study) (id string, err error) {
	progress, err := track(ctx)
	if err != nil {
		return "", err
	}
	var survey activities.Survey
	if err := workflow.ExecuteActivity(on(ctx, study.Queue), do.Split, study.Plan).Get(ctx, &survey); err != nil {
		return "", err
	}
	progress.Stage = Learning
	if err := workflow.ExecuteActivity(on(ctx, study.Queue), do.Fit, survey).Get(ctx, &survey); err != nil {
		return "", err
	}
	rollouts, err := playAll(ctx, study.Queue, survey, progress)
	if err != nil {
		return "", err
	}
	err = workflow.ExecuteActivity(on(ctx, study.Queue), do.Keep, survey, rollouts).Get(ctx, &id)
	return id, err
}

// Evaluate plays cases that a calibration has not seen, and returns an [activities.Evaluation] of what runs would do.
func Evaluate(ctx workflow.Context, study Study) (evaluation record.Blob, err error) {
	progress, err := track(ctx)
	if err != nil {
		return "", err
	}
	var survey activities.Survey
	if err := workflow.ExecuteActivity(on(ctx, study.Queue), do.Admit, study.Plan).Get(ctx, &survey); err != nil {
		return "", err
	}
	rollouts, err := playAll(ctx, study.Queue, survey, progress)
	if err != nil {
		return "", err
	}
	err = workflow.ExecuteActivity(on(ctx, study.Queue), do.Judge, survey, rollouts).Get(ctx, &evaluation)
	return evaluation, err
}

// Stream is [Evaluate] for cases that are met in order, as a deployed server would meet them.
func Stream(ctx workflow.Context, study Study) (evaluation record.Blob, err error) {
	progress, err := track(ctx)
	if err != nil {
		return "", err
	}
	var survey activities.Survey
	if err := workflow.ExecuteActivity(on(ctx, study.Queue), do.Admit, study.Plan).Get(ctx, &survey); err != nil {
		return "", err
	}
	progress.Stage, progress.Total = Playing, survey.Cases
	var stream record.Blob
	for size := max(survey.Cases/maxBatches+1, 100); progress.Done < survey.Cases; {
		to := min(progress.Done+size, survey.Cases)
		if err := workflow.ExecuteActivity(onRollouts(ctx, study.Queue), do.Stream, survey, stream, to).Get(ctx, &stream); err != nil {
			return "", err
		}
		progress.Done = to
	}
	progress.Stage = Concluding
	err = workflow.ExecuteActivity(on(ctx, study.Queue), do.JudgeStream, survey, stream).Get(ctx, &evaluation)
	return evaluation, err
}

// maxBatches keeps the history and the pending activities far within Temporal's limits, for any number of cases.
const maxBatches = 200

// RolloutQueue is where the batches for a task queue go. They keep a core busy each, so workers take few at a time,
// and no live run waits behind them.
func RolloutQueue(queue string) string { return queue + "/rollouts" }

func onRollouts(ctx workflow.Context, queue string) workflow.Context {
	return workflow.WithTaskQueue(on(ctx, ""), RolloutQueue(cmp.Or(queue, workflow.GetInfo(ctx).TaskQueueName)))
}

func playAll(ctx workflow.Context, queue string, survey activities.Survey, progress *Progress) ([]record.Blob, error) {
	progress.Stage, progress.Total = Playing, survey.Cases
	ctx = onRollouts(ctx, queue)
	batches := cmp.Or(survey.Batches, maxBatches)
	size := max((survey.Cases+batches-1)/batches, 2)
	rollouts := make([]record.Blob, (survey.Cases+size-1)/size)
	selector := workflow.NewSelector(ctx)
	var err error
	for i := range rollouts {
		from, to := i*size, min((i+1)*size, survey.Cases)
		selector.AddFuture(workflow.ExecuteActivity(ctx, do.Play, survey, from, to), func(played workflow.Future) {
			err = played.Get(ctx, &rollouts[i])
			progress.Done += to - from
		})
	}
	for range rollouts {
		if selector.Select(ctx); err != nil {
			return nil, err
		}
	}
	progress.Stage = Concluding
	return rollouts, nil
}
