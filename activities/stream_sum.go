package activities

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// JudgeStream sums up a stream that has met all its cases, and stores a [Judgement].
func (a *Activities) JudgeStream(ctx context.Context, survey Survey, ended record.Blob) (record.Blob, error) {
	study, err := decode[Study](ctx, a, survey.Study)
	if err != nil {
		return "", err
	}
	s, err := a.resumeStream(ctx, study, ended)
	if err != nil {
		return "", err
	}
	e := Evaluation{Calibration: study.Calibration, SeenGroups: study.SeenGroups, Metrics: study.Pipeline.MetricNames()}
	var cases []*conformal.Case
	var results []conformal.Result
	for _, blob := range s.Batches {
		batch, err := readGob[[]streamed](ctx, a.records, blob)
		if err != nil {
			return "", err
		}
		for _, met := range batch {
			met.Row.Doubtful = s.Monitor.Doubts(met.Decision) != nil
			e.Rows, cases, results = append(e.Rows, met.Row), append(cases, &met.Case), append(results, met.Result)
			if met.Case.Widening > 0 {
				e.NearGeometry++
			}
			if !met.Unseen {
				continue
			}
			e.OtherGeometry++
			if _, err := s.Calibration.Geometry(met.Geometry); e.OtherGeometry == survey.Cases {
				return "", input.Errorf("%s: %w", met.Case.Name, err)
			}
		}
	}
	e.Evaluation = conformal.Tally(study.Spec, study.Pipeline.Rounds, cases, results)
	e.Stream = new(s.Monitor.Report(study.Calibration, study.Spec))
	e.Drift = e.Stream.Drift
	if len(e.Stream.Alarms) > 0 {
		e.Alarm = &e.Stream.Alarms[0]
		e.Drift = conformal.DriftState{Alarm: true, At: e.Alarm.Raised.Run, Evidence: 1}
	}
	e.Drift.Runs = survey.Cases
	if err := a.keepEvaluation(ctx, study, e); err != nil {
		return "", err
	}
	return a.putJudgement(ctx, e)
}
