package service

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/play"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// Reconstruct samples once from whatever a recorded case holds, and claims nothing.
// Only a sampler that refuses to work without it gets what the protocol's calibration has learned.
func (s *Service) Reconstruct(ctx context.Context, p *protocol.Protocol, data string, number int) (*play.Progress, error) {
	pipeline, err := s.Resolve(ctx, p)
	if err != nil {
		return nil, err
	}
	if data, err = locate(data, false); err != nil {
		return nil, err
	}
	player := s.player(pipeline.Replaying())
	go player.Warm(ctx)
	recording, err := player.Find(ctx, data, number)
	if err != nil {
		return nil, err
	}
	progress, err := player.Reconstruct(ctx, recording)
	if input.IsError(err) {
		if learned, _, missing := s.Calibrated(ctx, p); missing == nil {
			return s.player(learned.Replaying()).Reconstruct(ctx, recording)
		}
	}
	return progress, err
}

func (s *Service) player(pipeline *record.Pipeline) play.Player {
	return play.Player{Records: s.Records, Plugins: s.plugins, Pipeline: pipeline}
}
