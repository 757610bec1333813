package activities

import (
	"context"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Row is what a run would do with one evaluated case.
type Row = api.Row

func newRow(recording plugin.Recording, c conformal.Case, metrics []string, spec conformal.Spec, result conformal.Result) Row {
	row := Row{
		Case: c.Name, Group: c.Group, Outcome: record.Exhausted, Cost: result.Cost, Covered: result.Covered,
		Bounds: map[string]float64{}, Truth: map[string]float64{},
		Round: result.Round, Path: recording.Source.Path, Index: recording.Source.Index, Digest: recording.Digest,
	}
	switch {
	case result.Unusual:
		row.Outcome = record.Uncertified
	case result.Cleared:
		row.Outcome = record.Cleared
	}
	for k, bound := range result.Bounds {
		row.Bounds[spec.Targets[k].Metric] = bound
	}
	if len(c.Truth) == 0 { // a stream did not play it
		return row
	}
	for m, name := range metrics {
		row.Truth[name] = c.Truth[result.Round][m]
	}
	return row
}

// keepEvaluation adds an evaluation to those of its calibration.
func (a *Activities) keepEvaluation(ctx context.Context, study *Study, e Evaluation) error {
	kept := record.Evaluated{
		Evaluation: e.Evaluation, At: time.Now().UTC(), Data: study.Data, Spec: study.Spec, Stream: study.Stream, Monitor: e.Stream,
		Drift: e.Drift, Alarm: e.Alarm, SeenGroups: e.SeenGroups, OtherGeometry: e.OtherGeometry, NearGeometry: e.NearGeometry,
	}
	if !study.Stream {
		kept.ValidFixed = &e.ValidFixed
	}
	return a.records.PutEvaluation(ctx, e.Calibration, kept, e.Rows)
}

// A Judgement is the stored result of an evaluation. Its bulky parts are blobs of their own.
type Judgement struct {
	Evaluation Evaluation
	Rows       record.Blob
	Scores     record.Blob `json:",omitempty"`
}

// putJudgement stores an evaluation for the command that waits for it.
func (a *Activities) putJudgement(ctx context.Context, e Evaluation) (record.Blob, error) {
	rows, err := encode(e.Rows)
	if err != nil {
		return "", err
	}
	judgement := Judgement{Evaluation: e}
	if judgement.Rows, err = a.records.Shared().Put(ctx, rows, ".gob"); err != nil {
		return "", err
	}
	if e.Scores != nil {
		if judgement.Scores, err = a.records.Shared().PutBundle(ctx, e.Scores.Bundle()); err != nil {
			return "", err
		}
	}
	return a.records.Shared().PutJSON(ctx, judgement)
}

// ReadEvaluation reads the result of the Evaluate workflow.
func ReadEvaluation(ctx context.Context, records record.Records, blob record.Blob) (Evaluation, error) {
	var judgement Judgement
	if err := records.JSON(ctx, blob, &judgement); err != nil {
		return Evaluation{}, err
	}
	e := judgement.Evaluation
	var err error
	if e.Rows, err = readGob[[]Row](ctx, records, judgement.Rows); err != nil || judgement.Scores == "" {
		return e, err
	}
	bundle, err := records.Bundle(ctx, judgement.Scores)
	if err != nil {
		return e, err
	}
	scores, err := conformal.ParseScores(bundle)
	e.Scores = &scores
	return e, err
}
