package service

import (
	"context"
	"maps"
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
	if start.Protocol.Name != request.Protocol || pipeline.Fingerprint().String() != request.Pipeline.Fingerprint().String() ||
		record.Digest(start.Protocol.Spec) != record.Digest(request.Spec) || !sameMetrics(pipeline, request) {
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

// resumable reports whether this process has anything to do for an existing run.
func (s *Service) resumable(ctx context.Context, r *record.Request) (bool, error) {
	b, err := s.connect(ctx)
	if err != nil {
		return false, err
	}
	if _, err := s.Records.Run(r.ID).Certificate().Get(ctx); err == nil { // its instrument may still be waiting to hear
		return b.isOpen(ctx, r), nil
	}
	// To replay a recording twice does no harm, but a live instrument must be driven from one place.
	if r.Home == b.home || r.Data != "" || r.Shared && b.outside {
		return true, nil
	}
	if !b.outside {
		return false, elsewhere(r)
	}
	served, err := b.served(ctx, b.runQueue(r))
	return !served, err
}

func elsewhere(r *record.Request) error {
	return refuse(ErrConflict, "the run %q is on the Temporal server of another home; give that --home, or the same --temporal", r.ID)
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
	stamp := record.Stamp(opened.Source.Path)
	if err != nil || stamp == "" || opened.Stamp == "" { // it is not on this machine
		return err
	}
	if stamp == opened.Stamp && opened.Source.Path != request.Data && request.Pipeline.Instrument.Queue == "" {
		recording, err := s.player(&request.Pipeline).Find(ctx, request.Data, request.Case)
		if err != nil {
			return err
		}
		if recording.Name != opened.Name {
			stamp = ""
		}
	}
	if stamp != opened.Stamp {
		return refuse(ErrConflict, `the run %q is of %s, and the data has changed since; choose a new ID, or see "suffice runs show %[1]s"`, request.ID, opened.Name)
	}
	return nil
}
