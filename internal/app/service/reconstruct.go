package service

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A Reconstruction is a recorded case that has been sampled once.
type Reconstruction struct {
	Name string
	*round.Acquisition
	Arrays array.Bundle // "estimate" and "sd"

	pipeline *record.Pipeline
	source   plugin.Source
}

// Reconstruct samples once from whatever a recorded case holds, and claims nothing.
// Only a sampler that refuses to work without it gets what the protocol's calibration has learned.
func (s *Service) Reconstruct(ctx context.Context, p *protocol.Protocol, data string, number int) (*Reconstruction, error) {
	pipeline, err := s.Resolve(ctx, p)
	if err != nil {
		return nil, err
	}
	if data, err = locate(data, false); err != nil {
		return nil, err
	}
	pipeline = replayingHere(pipeline)
	player := s.player(pipeline)
	go s.plugins.Warm(ctx, s.Records.Spec(pipeline.Sampler))
	recording, err := player.Find(ctx, data, number)
	if err != nil {
		return nil, err
	}
	acquisition, err := player.Reconstruct(ctx, recording)
	if input.IsError(err) {
		if learned, _, missing := s.Calibrated(ctx, p); missing == nil {
			acquisition, err = s.player(replayingHere(learned)).Reconstruct(ctx, recording)
		}
	}
	if err != nil {
		return nil, err
	}
	arrays, err := acquisition.Result()
	return &Reconstruction{recording.Name, acquisition, arrays, pipeline, recording.Source}, err
}

// replayingHere calls the built-in plugins in this process. A reconstruction has nothing to resume after a fault,
// and a process for each would hold the measurements three times over.
func replayingHere(pipeline *record.Pipeline) *record.Pipeline {
	here := *pipeline.Replaying()
	here.Instrument.Info.Light, here.Sampler.Info.Light = true, true
	return &here
}

func (s *Service) player(pipeline *record.Pipeline) round.Player {
	return s.Records.Player(s.plugins, pipeline)
}
