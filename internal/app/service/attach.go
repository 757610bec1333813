package service

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// same refuses to answer a request for one thing with the run of another.
func (s *Service) same(ctx context.Context, start Start, request *record.Request) error {
	pipeline, err := s.Resolve(ctx, start.Protocol)
	if err != nil {
		return err
	}
	spec := start.Protocol.Spec
	if request.IsFormat1() { // which had no such setting
		spec.ClearedConfidence = 0
	}
	if start.Protocol.Name != request.Protocol || pipeline.Fingerprint().String() != request.Pipeline.Fingerprint().String() ||
		record.Digest(spec) != record.Digest(request.Spec) || !sameMetrics(pipeline, request) {
		return refuse(ErrConflict, `the run %q was started with another protocol; choose a new ID, or see "suffice runs show %[1]s"`, request.ID)
	}
	if data, _ := locate(start.Data, true); start.Data != "" && (data != request.Data || start.Case != request.Case) {
		return refuse(ErrConflict, `the run %q is of another case; choose a new ID, or leave out --data to attach to it`, request.ID)
	}
	if _, err := s.Records.Run(request.ID).Certificate().Get(ctx); request.Data == "" || start.Data == "" && err == nil {
		return nil
	}
	return s.sameRecording(ctx, request)
}

// sameMetrics compares the metrics that the targets name. A run has the others of its calibration too.
func sameMetrics(pipeline *record.Pipeline, request *record.Request) bool {
	facts := func(p *record.Pipeline, name string) record.Fingerprint {
		return p.Metrics[slices.Index(p.MetricNames(), name)].Fingerprint(name)
	}
	return !slices.ContainsFunc(request.Spec.Targets, func(t conformal.Target) bool {
		return !maps.Equal(facts(pipeline, t.Metric), facts(&request.Pipeline, t.Metric))
	})
}

// sameRecording refuses a run whose file has changed, or whose number in a folder now means another case.
func (s *Service) sameRecording(ctx context.Context, request *record.Request) error {
	opened, err := s.Records.Run(request.ID).Opened().Get(ctx)
	if record.IsMissing(err) {
		return nil
	}
	if _, absent := os.Stat(opened.Source.Path); err != nil || absent != nil { // it is not on this machine
		return err
	}
	same := opened.Stamp == "" || opened.Stamp == record.Stamp(opened.Source.Path)
	same = same && (opened.Content == "" || opened.Content == record.ContentOf(opened.Source.Path))
	if same && opened.Source.Path != request.Data && request.Pipeline.Instrument.Queue == "" {
		recording, err := s.player(&request.Pipeline).Find(ctx, request.Data, request.Case)
		if err != nil {
			return err
		}
		same = recording.Name == opened.Name
	}
	if !same {
		return refuse(ErrConflict, `the run %q is of %s, and the data has changed since; choose a new ID, or see "suffice runs show %[1]s"`, request.ID, opened.Name)
	}
	return nil
}
