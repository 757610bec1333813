package service

import (
	"context"
	"time"

	"github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/temporal/lease"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func openQuestion(h *record.History, now time.Time) *Question {
	asked := h.OpenQuestion()
	if asked == nil || now.After(asked.Deadline) {
		return nil
	}
	return &Question{
		Round: asked.Round + 1, Actions: asked.Actions, Names: actionNames(h.Opened.Case, asked.Actions),
		Key: h.Request.Key(asked.Round), Deadline: asked.Deadline, Sensors: h.Opened.Case.Sensors(asked.Actions),
	}
}

// Ask waits until an ask-and-tell run has a question or has ended. It returns only that question, or the certificate.
func (s *Service) Ask(ctx context.Context, id string) (asking Run, err error) {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return asking, err
	}
	if !request.Pipeline.Asks {
		return asking, input.Errorf(`the run %q measures for itself; for ask and tell, its protocol needs "instrument: {use: ask, ...}"`, id)
	}
	h, err := run.Glance(ctx, request)
	if err != nil {
		return asking, err
	}
	asking.ID = id
	err = s.follow(ctx, h, record.Pace{Quickest: 20 * time.Millisecond, Slowest: 250 * time.Millisecond}, func() (bool, error) {
		if h.Certificate != nil {
			asking.Summary, asking.Certificate = summarise(h.Certificate), h.Certificate
			return true, nil
		}
		question := openQuestion(h, time.Now())
		if question == nil {
			return false, nil
		}
		// A question outlives the process of its run, but the right to use exclusive sensors does not.
		held, err := s.holds(ctx, id, question.Sensors)
		if held {
			asking.Question = question
		}
		return held, err
	})
	return asking, err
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
	measured, err := splitAnswer(&request.Pipeline, values, question.Actions)
	if err == nil && len(measured.Actions) > 0 {
		measured.Values, err = s.conformed(ctx, run, request, measured.Values, len(measured.Actions))
	}
	if err != nil {
		return err
	}
	told, err := run.Blobs().PutMeasurement(ctx, measured)
	if err != nil {
		return err
	}
	question.Round = round - 1
	h := &record.History{Run: run, Request: request, Question: &question}
	standing, err := putAnswer(ctx, h, told)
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

// splitAnswer parts some actions into those that were measured, with their values, and those that were down.
func splitAnswer(pipeline *record.Pipeline, values array.Bundle, actions []int) (plugin.Measurements, error) {
	measured, err := answer.Split(values, actions)
	if err != nil || !pipeline.Replay.Info.Direct {
		return measured, err
	}
	gaps, err := declaredGaps(pipeline)
	return answer.GapsAsDown(measured, gaps), err
}

// declaredGaps are the values that mean no reading. Hardware reports that as its recordings do, which the replay instrument reads.
func declaredGaps(pipeline *record.Pipeline) ([]float64, error) {
	var declared struct{ Missing []float64 }
	err := plugin.Config{Settings: pipeline.Replay.Settings}.Decode(&declared)
	return declared.Missing, err
}

// putAnswer stores the answer to a history's question if that is still wanted, and returns the one that stands.
func putAnswer(ctx context.Context, h *record.History, told record.Measurement) (record.Measurement, error) {
	place := h.Run.Measurement(h.Question.Round)
	if err := h.ReadStatus(ctx); err != nil {
		return told, err
	}
	if h.Request.IsFormat1() {
		h.Certificate, _ = h.Run.Certificate().Find(ctx) // its status does not say that it has ended
	}
	if !h.WantsAnswer(h.Question.Round) {
		standing, err := place.Get(ctx)
		if record.IsMissing(err) {
			err = refuse(ErrConflict, "the run %q has ended, or no longer wants this round", h.Run.ID)
		}
		return standing, err
	}
	if told.Ended.After(h.Question.Deadline) {
		told = record.Measurement{Unanswered: true, Ended: told.Ended}
	}
	defer h.Nudge()
	return place.PutIfAbsent(ctx, told)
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
	var gaps []float64
	if _, allowsGaps := layout["missing"]; allowsGaps {
		if gaps, err = declaredGaps(&request.Pipeline); err != nil {
			return nil, err
		}
	}
	if values, err = answer.Conform(values, layout, actions, gaps...); err != nil {
		return nil, input.Errorf("the answer does not fit the question: %w", err)
	}
	return values, nil
}
