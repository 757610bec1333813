package service

import (
	"context"
	"errors"

	"github.com/suffice-acq/suffice/internal/play"
	"github.com/suffice-acq/suffice/internal/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Posteriors samples each round of a replayed run again, since samples are not stored, and fetches the case's truth.
func (s *Service) Posteriors(ctx context.Context, id string) (rounds []plugin.Posterior, truth plugin.Truth, err error) {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return nil, truth, err
	}
	player := s.player(&request.Pipeline)
	steps, errSteps := run.Steps(ctx)
	progress, errResume := play.Resume(ctx, run, nil)
	recording, errFind := player.Find(ctx, request.Data, request.Case)
	if err := errors.Join(errSteps, errResume, errFind); err != nil {
		return nil, truth, err
	}
	for _, step := range steps {
		if step.Round == record.Completion {
			break
		}
		measured, err := run.Measurements(ctx, step.Measurement)
		if err := errors.Join(err, progress.Add(measured)); err != nil {
			return nil, truth, err
		}
		if err := player.Sample(ctx, progress); err != nil {
			return nil, truth, err
		}
		rounds = append(rounds, progress.Posterior)
	}
	truth, err = player.Truth(ctx, recording.Source)
	return rounds, truth, err
}
