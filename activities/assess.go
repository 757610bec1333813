package activities

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Assessed is a round's decision, as a workflow hears of it.
type Assessed struct {
	record.Decision
	Stored  bool `json:",omitempty"` // it had been made before
	Witness bool `json:",omitempty"` // must be measured before a claim
}

// Assess samples from the measurements up to a round, checks the bounds against the targets, and stores that decision.
// It also chooses the next actions.
func (a *Activities) Assess(ctx context.Context, turn Turn) (Assessed, error) {
	return withRun(ctx, a, turn.Run, func(ctx context.Context, r *run) (Assessed, error) {
		return a.assessStored(ctx, r, turn.Round)
	})
}

func (a *Activities) assessStored(ctx context.Context, r *run, round int) (Assessed, error) {
	h := r.history
	if err := r.need(ctx, func() bool { return h.Step(round) != nil }); err != nil {
		return Assessed{}, err
	}
	step := h.Rounds[round]
	if step.Assessment != nil {
		return Assessed{step.Assessment.Decision, true, step.Assessment.Witness != nil}, nil
	}
	assessment, err := a.assess(ctx, r, step)
	if err != nil {
		return Assessed{}, err
	}
	return r.putDecision(ctx, step, assessment)
}

// putDecision decides on a step that is in the store. A decision that is there already stands.
func (r *run) putDecision(ctx context.Context, step record.Step, assessment record.Assessment) (Assessed, error) {
	assessment.Decision = r.request.Decide(step, assessment.Reading, time.Now().UTC())
	standing, err := r.Assessment(step.Round).PutIfAbsent(ctx, assessment)
	if err != nil {
		return Assessed{}, err
	}
	if standing.Observation != assessment.Observation {
		r.memory = memory{}
	}
	step.Assessment = &standing
	r.history.SetStep(step)
	return Assessed{standing.Decision, !standing.Decision.At.Equal(assessment.Decision.At), standing.Witness != nil}, nil
}

var errLate = fmt.Errorf("%w: %s", plugin.ErrWithheld, record.MissedDeadline)

func (a *Activities) assess(ctx context.Context, r *run, step record.Step) (record.Assessment, error) {
	if due := r.request.Due(step); !due.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, due, errLate)
		defer cancel()
	}
	rule, err := decode[conformal.Rule](ctx, a, r.request.Rule)
	var assessment record.Assessment
	if err == nil {
		assessment, err = r.assess(ctx, rule, step)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return assessment, err
}

func (r *run) assess(ctx context.Context, rule *conformal.Rule, step record.Step) (assessment record.Assessment, err error) {
	round := step.Round
	if err := r.checkProbe(ctx); err != nil {
		return assessment, err
	}
	state := r.request.Start
	if round > 0 {
		state = r.history.Rounds[round-1].Assessment.State
	}
	acquisition, err := r.acquisition(ctx, append(slices.Clip(r.history.Rounds[:round]), step), state)
	if err != nil {
		return assessment, err
	}
	observations, err := r.observations(ctx, round)
	if err != nil {
		return assessment, err
	}
	observation, err := r.player.Assess(ctx, acquisition)
	if err != nil {
		return assessment, err
	}
	if !slices.Equal(acquisition.Features(), r.request.Features) {
		return assessment, fmt.Errorf("%w: the sampler gave the features %q, and was calibrated with %q",
			plugin.ErrWithheld, acquisition.Features(), r.request.Features)
	}
	r.memory.observations = append(observations, observation)
	assessment.Levels = levelsOf(acquisition, step)
	stratum := r.request.Pipeline.StratumOf(r.history.Opened.Source, acquisition.Case)
	if assessment.Reading, err = rule.ReadIn(stratum, r.memory.observations); err != nil {
		return assessment, fmt.Errorf("%w: %w", plugin.ErrWithheld, err)
	}
	assessment.Reading = rule.Widen(assessment.Reading, round, r.history.Opened.Case.Widening)
	assessment.Reading.Unusual = cmp.Or(rule.Outage(acquisition.Down()), assessment.Reading.Unusual)
	if err := r.callWitness(ctx, acquisition, round, &assessment); err != nil {
		return assessment, err
	}

	work, ctx := errgroup.WithContext(ctx)
	work.Go(func() (err error) { assessment.Estimate, err = r.putEstimate(ctx, acquisition); return err })
	work.Go(func() (err error) {
		assessment.State, err = r.Blobs().PutBundle(ctx, acquisition.Posterior.State)
		return err
	})
	work.Go(func() (err error) {
		assessment.Observation, err = r.Blobs().PutObservation(ctx, observation)
		return err
	})
	work.Go(func() (err error) { assessment.Tasks, err = r.taskValues(ctx, acquisition); return err })
	if assessment.Witness == nil {
		work.Go(func() (err error) { assessment.Next, err = r.player.Choose(ctx, acquisition, round+1); return err })
	}
	err = work.Wait()
	r.memory.keepState(assessment.State)
	return assessment, err
}

func (r *run) putEstimate(ctx context.Context, acquisition *round.Acquisition) (record.Blob, error) {
	result, err := acquisition.Result()
	if err != nil {
		return "", err
	}
	return r.Blobs().PutBundle(ctx, result)
}

// Estimate reconstructs from a completed acquisition.
func (a *Activities) Estimate(ctx context.Context, id string) error {
	_, err := withRun(ctx, a, id, func(ctx context.Context, r *run) (record.Assessment, error) {
		if err := r.need(ctx, func() bool { return r.history.Completion != nil }); err != nil {
			return record.Assessment{}, err
		}
		return once(ctx, r.Assessment(record.Completion), func() (assessment record.Assessment, err error) {
			acquisition, err := r.acquisition(ctx, r.history.Steps(), r.request.Start)
			if err != nil || len(acquisition.Measured.Actions) == 0 {
				return assessment, err
			}
			if err := r.player.Sample(ctx, acquisition); err != nil {
				return assessment, err
			}
			assessment.Tasks, _ = r.taskValues(ctx, acquisition) // no claim rests on them, and the estimate matters more
			assessment.Estimate, err = r.putEstimate(ctx, acquisition)
			return assessment, err
		})
	})
	return err
}
