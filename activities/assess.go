package activities

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Assess samples from the measurements up to a round, and returns the raw bounds. It also chooses the next actions.
func (a *Activities) Assess(ctx context.Context, step Step) (conformal.Reading, error) {
	return withRun(ctx, a, step.Run, func(ctx context.Context, r *run) (conformal.Reading, error) {
		assessment, err := once(ctx, r.Assessment(step.Round), func() (record.Assessment, error) { return a.assess(ctx, r, step.Round) })
		if err == nil {
			err = r.heedAlarm(ctx, step.Round, assessment.Reading)
		}
		return assessment.Reading, err
	})
}

func (a *Activities) assess(ctx context.Context, r *run, round int) (assessment record.Assessment, err error) {
	rule, err := decode[conformal.Rule](ctx, a, r.request.Rule)
	if err != nil {
		return assessment, err
	}
	progress, earlier, err := r.resume(ctx, round)
	if err != nil {
		return assessment, err
	}
	observation, err := r.player.Assess(ctx, progress)
	if err != nil {
		return assessment, err
	}
	if !slices.Equal(progress.Features(), r.request.Features) {
		return assessment, fmt.Errorf("%w: the sampler gave the features %q, and was calibrated with %q",
			plugin.ErrWithheld, progress.Features(), r.request.Features)
	}

	assessment.Observations = append(earlier, "")
	work, ctx := errgroup.WithContext(ctx)
	work.Go(func() (err error) { assessment.Estimate, err = r.putEstimate(ctx, progress); return err })
	work.Go(func() (err error) {
		assessment.State, err = r.Blobs().PutBundle(ctx, progress.Posterior.State)
		return err
	})
	work.Go(func() (err error) {
		assessment.Observations[round], err = r.Blobs().PutObservation(ctx, observation)
		return err
	})
	work.Go(func() (err error) { assessment.Next, err = r.player.Choose(ctx, progress, round+1); return err })
	work.Go(func() (err error) { assessment.Reading, err = r.read(ctx, rule, earlier, observation); return err })
	err = work.Wait()
	return assessment, err
}

// resume reads the measurements up to a round, and what the round before it left.
func (r *run) resume(ctx context.Context, n int) (progress *round.Acquisition, observations []record.Blob, err error) {
	var state array.Bundle
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() error {
		steps, err := r.FirstSteps(ctx, n+1)
		if err == nil {
			progress, err = r.Acquisition(ctx, steps)
		}
		return err
	})
	if n > 0 {
		reads.Go(func() error {
			previous, err := r.Assessment(n - 1).Get(ctx)
			if observations = slices.Clip(previous.Observations); err == nil {
				state, err = r.Bundle(ctx, previous.State)
			}
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, nil, err
	}
	progress.Posterior.State = state
	return progress, observations, nil
}

func (r *run) read(ctx context.Context, rule *conformal.Rule, earlier []record.Blob, latest conformal.Observation) (conformal.Reading, error) {
	history, err := r.Observations(ctx, earlier)
	if err != nil {
		return conformal.Reading{}, err
	}
	reading, err := rule.Read(append(history, latest))
	if err != nil {
		err = fmt.Errorf("%w: %w", plugin.ErrWithheld, err)
	}
	return reading, err
}

func (r *run) putEstimate(ctx context.Context, progress *round.Acquisition) (record.Blob, error) {
	result, err := progress.Result()
	if err != nil {
		return "", err
	}
	return r.Blobs().PutBundle(ctx, result)
}

// Estimate reconstructs from a completed acquisition.
func (a *Activities) Estimate(ctx context.Context, id string) error {
	_, err := withRun(ctx, a, id, func(ctx context.Context, r *run) (record.Assessment, error) {
		return once(ctx, r.Assessment(record.Completion), func() (assessment record.Assessment, err error) {
			steps, err := r.Steps(ctx)
			if err != nil {
				return assessment, err
			}
			progress, err := r.Acquisition(ctx, steps)
			if err != nil || len(progress.Measured.Actions) == 0 {
				return assessment, err
			}
			if err = r.player.Sample(ctx, progress); err == nil {
				assessment.Estimate, err = r.putEstimate(ctx, progress)
			}
			return assessment, err
		})
	})
	return err
}
