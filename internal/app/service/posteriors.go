package service

import (
	"context"
	"errors"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Posteriors samples each round of a run again, since samples are not stored, and fetches the case's truth if a
// recording still holds it.
func (s *Service) Posteriors(ctx context.Context, id string) (rounds []plugin.Posterior, truth plugin.Truth, err error) {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return nil, truth, err
	}
	player := s.player(&request.Pipeline)
	steps, errSteps := run.Steps(ctx)
	progress, errResume := run.Acquisition(ctx, nil)
	if err := errors.Join(errSteps, errResume); err != nil {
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
	if request.Data == "" {
		return rounds, truth, nil
	}
	recording, err := player.Find(ctx, request.Data, request.Case)
	if err == nil {
		truth, err = player.Truth(ctx, recording.Source)
	}
	if input.IsError(err) {
		return rounds, plugin.Truth{}, nil
	}
	return rounds, truth, err
}
