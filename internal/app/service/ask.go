package service

import (
	"context"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/internal/temporal/lease"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func pending(ctx context.Context, run record.Run, request *record.Request, c record.Case, steps []record.Step) (*Question, error) {
	if len(steps) > 0 && steps[len(steps)-1].Round == record.Completion {
		return nil, nil
	}
	round := record.Completion
	asked, err := run.Question(round).Get(ctx)
	if record.IsMissing(err) {
		round = len(steps)
		asked, err = run.Question(round).Get(ctx)
	}
	if err != nil || time.Now().After(asked.Deadline) {
		return nil, err
	}
	question := &Question{Round: round + 1, Actions: asked.Actions, Key: request.Key(round), Deadline: asked.Deadline, Sensors: c.Sensors(asked.Actions)}
	for _, id := range asked.Actions {
		question.Names = append(question.Names, c.Actions[slices.IndexFunc(c.Actions, func(a plugin.Action) bool { return a.ID == id })].Name)
	}
	return question, nil
}

// Ask waits until an ask-and-tell run has a question or has ended, and returns the run as it is then.
func (s *Service) Ask(ctx context.Context, id string) (asking Run, err error) {
	if _, request, err := s.find(ctx, id); err != nil {
		return asking, err
	} else if !request.Pipeline.Asks {
		return asking, input.Errorf(`the run %q measures for itself; for ask and tell, its protocol needs "instrument: {use: ask, ...}"`, id)
	}
	for {
		if err := s.Watch(ctx, id, func(run Run) bool { asking = run; return run.Question == nil }); err != nil || asking.Question == nil {
			return asking, err
		}
		// A question outlives the process of its run, but the right to use exclusive sensors does not.
		if held, err := s.holds(ctx, id, asking.Question.Sensors); held || err != nil {
			return asking, err
		}
		if err := pause.For(ctx, 250*time.Millisecond); err != nil {
			return Run{}, err
		}
	}
}

func (s *Service) holds(ctx context.Context, id string, sensors []string) (bool, error) {
	for _, sensor := range sensors {
		e, err := s.Engine(ctx)
		if err != nil {
			return false, err
		}
		if holder, err := lease.Holder(ctx, e, sensor); err != nil || holder != id {
			return false, err
		}
	}
	return true, nil
}

// Tell answers the question of a round with arrays whose first axis follows its actions, and returns once they are stored.
// To tell the same again is harmless; to tell something else is refused.
func (s *Service) Tell(ctx context.Context, id string, round int, values array.Bundle) error {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return err
	}
	question, err := run.Question(round - 1).Get(ctx)
	if round < 0 || record.IsMissing(err) {
		return refuse(ErrConflict, `the run %q has asked no question for round %d; "suffice ask %[1]s" gives the one that is open`, id, round)
	}
	if err != nil {
		return err
	}
	if values, err = s.conformed(ctx, run, request, values, len(question.Actions)); err != nil {
		return err
	}
	told := record.Measurement{Actions: question.Actions, Ended: time.Now().UTC()}
	if told.Values, err = run.Blobs().PutMeasurements(ctx, plugin.Measurements{Actions: question.Actions, Values: values}); err != nil {
		return err
	}
	standing, err := run.Measurement(round - 1).Get(ctx)
	if record.IsMissing(err) {
		if _, err := run.Certificate().Get(ctx); err == nil {
			return refuse(ErrConflict, "the run %q has ended", id)
		}
		standing = told
		if told.Ended.After(question.Deadline) {
			standing = record.Measurement{Unanswered: true, Ended: told.Ended}
		}
		standing, err = run.Measurement(round-1).PutIfAbsent(ctx, standing)
	}
	switch {
	case err != nil:
		return err
	case standing.Unanswered:
		return refuse(ErrConflict, "round %d of the run %q was due by %s, and the answer is too late", round, id, question.Deadline.Format(time.RFC3339))
	case standing.Values != told.Values:
		return refuse(ErrConflict, "round %d of the run %q has been told other values, which stand", round, id)
	}
	return nil
}

// conformed gives told values the arrays, types and shapes that the calibration's instrument measured.
func (s *Service) conformed(ctx context.Context, run record.Run, request *record.Request, values array.Bundle, actions int) (array.Bundle, error) {
	opened, err := run.Opened().Get(ctx)
	if err != nil {
		return nil, err
	}
	calibration, err := s.Calibration(ctx, request.Calibration)
	if err != nil {
		return nil, err
	}
	geometry, err := calibration.Geometry(opened.Case.Geometry)
	if err != nil {
		return nil, err
	}
	layout, err := s.Records.Bundle(ctx, geometry.Layout)
	if err != nil {
		return nil, err
	}
	// Hardware reports "no reading" as its recordings do, and the replay instrument's setting says how.
	var declared struct{ Missing []float64 }
	if _, allowsGaps := layout["missing"]; allowsGaps {
		if err := (plugin.Config{Settings: request.Pipeline.Replay.Settings}).Decode(&declared); err != nil {
			return nil, err
		}
	}
	if values, err = answer.Conform(values, layout, actions, declared.Missing...); err != nil {
		return nil, input.Errorf("the answer does not fit the question: %w", err)
	}
	return values, nil
}
