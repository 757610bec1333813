package activities

import (
	"context"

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
		if _, err := calibration.Geometry(rollout.Geometry); err != nil {
			if scores.Cases[i].Unusual = true; evaluation.OtherGeometry == len(rollouts)-1 {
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
	var drift []float64
	for i, result := range evaluation.Results {
		evaluation.Rows = append(evaluation.Rows, newRow(study.Played[i], scores.Cases[i], scores.Metrics, study.Spec, result))
		if !scores.Cases[i].Unusual { // such a run assesses nothing
			drift = append(drift, result.Drift)
		}
	}
	evaluation.Drift = rule.Drift(drift)
	if err := a.keepEvaluation(ctx, study, evaluation); err != nil {
		return "", err
	}
	return a.putJudgement(ctx, evaluation)
}
