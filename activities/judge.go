package activities

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// An Evaluation is what runs would do on unseen cases.
type Evaluation = api.Evaluation

// Judge applies the calibration's rule to the rollouts, and stores a [Judgement].
func (a *Activities) Judge(ctx context.Context, survey Survey, batches []record.Blob) (record.Blob, error) {
	study, rollouts, err := a.gather(ctx, survey, batches)
	if err != nil {
		return "", err
	}
	calibration, err := a.records.Calibration(study.Calibration).Get(ctx)
	if err != nil {
		return "", err
	}
	blob, err := a.records.RuleFor(ctx, &calibration, study.Spec)
	if err != nil {
		return "", err
	}
	rule, err := decode[conformal.Rule](ctx, a, blob)
	if err != nil {
		return "", err
	}
	scores, err := scoresOf(study, rollouts)
	if err != nil {
		return "", err
	}
	evaluation := Evaluation{Calibration: calibration.ID, SeenGroups: study.SeenGroups, Metrics: scores.Metrics}
	if study.Scores {
		evaluation.Scores = &scores
	}
	for i, rollout := range rollouts {
		if rollout.Scores.Widening > 0 {
			evaluation.NearGeometry++
		}
		if _, err := calibration.Geometry(rollout.Geometry); err != nil {
			scores.Cases[i].Unusual = true
			if evaluation.OtherGeometry == len(rollouts)-1 {
				return "", input.Errorf("%s: %w", rollout.Scores.Name, err)
			}
			evaluation.OtherGeometry++
		}
	}
	if evaluation.Evaluation, err = rule.Evaluate(scores); err != nil {
		return "", err
	}
	_, calibrating, err := a.records.Scores(ctx, &calibration)
	if err != nil {
		return "", err
	}
	if evaluation.ValidFixed, err = conformal.AgainstFixed(calibrating, scores, study.Spec, evaluation.Results); err != nil {
		return "", err
	}
	if blob, err = a.records.BaselineFor(ctx, &calibration, blob); err != nil {
		return "", err
	}
	baseline, err := decode[monitor.Baseline](ctx, a, blob)
	if err != nil {
		return "", err
	}
	var state monitor.State
	for i, result := range evaluation.Results {
		c := scores.Cases[i]
		evaluation.Rows = append(evaluation.Rows, newRow(study.Played[i], c, scores.Metrics, study.Spec, result))
		if !c.Unusual { // such a run assesses nothing
			trace := monitor.TraceOf(scores.Metrics, scores.Features, c, rollouts[i].Levels, result)
			state.End(baseline, monitor.Run{Spec: study.Spec, Signals: trace.Signals()})
		}
	}
	evaluation.Drift, evaluation.Alarm = state.Report(calibration.ID, study.Spec).Drift, state.Alarm()
	if err := a.keepEvaluation(ctx, study, evaluation); err != nil {
		return "", err
	}
	return a.putJudgement(ctx, evaluation)
}
