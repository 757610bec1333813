package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// What the service shows just as the API does.
type (
	Summary  = api.Summary
	Run      = api.Run
	Round    = api.Round
	Question = api.Question
)

// States that are shown, and never stored.
const (
	Damaged     = api.Damaged
	Interrupted = api.Interrupted
)

// Runs lists up to limit runs, newest first. The cursor is "" for the first page, and comes back "" after the last.
func (s *Service) Runs(ctx context.Context, cursor string, limit int) ([]Summary, string, error) {
	ids, next, err := s.Records.RunIDs(ctx, cursor, limit)
	if err == nil && len(ids) == 0 && cursor == "" {
		_ = s.Records.RestoreIndex(ctx) // a store that cannot be written to is listed as it is
		ids, next, err = s.Records.RunIDs(ctx, cursor, limit)
	}
	if err != nil {
		return nil, "", err
	}
	summaries, err := record.ReadAll(ctx, len(ids), func(ctx context.Context, i int) (Summary, error) {
		if certificate, err := s.Records.Run(ids[i]).Certificate().Get(ctx); err == nil {
			return summarise(&certificate), nil
		}
		return s.unended(ctx, ids[i])
	})
	return slices.DeleteFunc(summaries, func(s Summary) bool { return s.ID == "" }), next, err
}

func (s *Service) unended(ctx context.Context, id string) (Summary, error) {
	run, err := s.Run(ctx, id)
	switch {
	case errors.Is(err, ErrNotFound): // it is being deleted
		return Summary{}, nil
	case errors.Is(err, record.ErrDamaged) || input.IsError(err):
		return Summary{ID: id, State: Damaged}, nil
	}
	return run.Summary, err
}

func summarise(c *record.Certificate) Summary {
	return Summary{
		ID: c.ID, Protocol: c.Protocol, Case: c.Case, State: record.Ended, Outcome: c.Outcome,
		Cost: c.Cost, Spent: record.Spent(*c), FullCost: c.FullCost, Unit: c.Unit, Started: c.Started,
		SpentSeconds: c.SpentSeconds, FullSeconds: c.FullSeconds,
	}
}

// Run reads a run from the store.
func (s *Service) Run(ctx context.Context, id string) (Run, error) {
	h, err := s.History(ctx, id)
	if err != nil {
		return Run{}, err
	}
	run, err := s.view(ctx, h, nil)
	if err == nil && h.Certificate != nil {
		err = s.hindsight(ctx, h, &run)
	}
	return run, err
}

// view shows a history. It takes from an earlier view the rounds that had been assessed, which never change.
func (s *Service) view(ctx context.Context, h *record.History, earlier []Round) (Run, error) {
	interrupted := h.Certificate == nil && s.interrupted(h)
	if interrupted { // a run that ends writes its certificate before it lets go
		if err := h.ReadOn(ctx); err != nil {
			return Run{}, err
		}
	}
	request, now := h.Request, time.Now()
	run := Run{
		Summary: Summary{ID: request.ID, Protocol: request.Protocol, Case: h.CaseName(), State: h.Status.State(now), Started: request.Started},
		By:      request.By, Calibration: request.Calibration, Alarm: request.Alarm, Planned: request.Pipeline.Rounds,
		Targets: request.Spec.Targets, Alpha: request.Spec.Alpha, Guarantee: request.Spec.Guarantee,
		Rounds: viewRounds(h, earlier), Events: h.Status.Events,
	}
	if h.Certificate != nil {
		run.Summary, run.Events, run.Certificate = summarise(h.Certificate), h.Certificate.Events, h.Certificate
		return run, nil
	}
	if n := len(run.Rounds); n > 0 {
		run.Cost, run.Spent = run.Rounds[n-1].Cost, run.Rounds[n-1].Cost
	}
	if opened := h.Opened; opened != nil {
		run.FullCost, run.Unit = opened.Case.FullCost(), opened.Case.Unit
		run.SpentSeconds, run.FullSeconds = run.Spent*opened.SecondsPerCost, run.FullCost*opened.SecondsPerCost
	}
	if h.Status.AwaitsApproval(now) {
		run.Deadline = h.Status.Approval.Due
	}
	if interrupted {
		run.State = Interrupted
	}
	run.Completing, run.Question = whyCompleting(h), openQuestion(h, now)
	return run, nil
}

// whyCompleting says why a run can no longer certify; "" if it still can.
func whyCompleting(h *record.History) string {
	ending := h.Status.Ending
	audited, withheld := h.Audited()
	switch {
	case audited:
		return cmp.Or(withheld, "it is audited, so it does not stop early")
	case ending == nil || h.Request.StopsShort(ending.Outcome):
		return ""
	case ending.Outcome == record.Exhausted:
		return "no round cleared the targets"
	}
	return ending.Reason
}

func viewRounds(h *record.History, earlier []Round) []Round {
	rounds := []Round{}
	steps := h.Steps()
	for i, step := range steps {
		if i < len(earlier) && earlier[i].Assessed && earlier[i].Completion == (step.Round == record.Completion) {
			rounds = append(rounds, earlier[i])
			continue
		}
		round := Round{
			Actions: step.Actions, Cost: h.Opened.Case.Cost(record.Taken(steps[:i+1])),
			Completion: step.Round == record.Completion, Measurements: step.Values, Witness: h.IsWitness(step),
		}
		for _, id := range step.Unavailable {
			round.Unavailable = append(round.Unavailable, cmp.Or(actionNames(h.Opened.Case, []int{id})[0], strconv.Itoa(id)))
		}
		if names := actionNames(h.Opened.Case, step.Actions); slices.ContainsFunc(names, func(name string) bool { return name != "" }) {
			round.Names = names
		}
		if a := step.Assessment; a != nil {
			verdict := h.Request.Stop.Check(step.Round, a.Reading)
			round.Assessed, round.Estimate, round.Accuracy = true, a.Estimate, a.Observation
			round.Provisional, round.Margins, round.Unusual = verdict.Bounds, verdict.Margins, a.Reading.Unusual
		}
		rounds = append(rounds, round)
	}
	return rounds
}

func actionNames(c record.Case, ids []int) []string {
	byID := make(map[int]string, len(c.Actions))
	for _, action := range c.Actions {
		byID[action.ID] = action.Name
	}
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = byID[id]
	}
	return names
}

// Result reads the case of a certificate, with its "estimate" and "sd". Both are empty if the run made no estimate.
func (s *Service) Result(ctx context.Context, certificate *record.Certificate) (plugin.Case, array.Bundle, error) {
	if certificate.Estimate == "" {
		return plugin.Case{}, nil, nil
	}
	opened, err := s.Records.Run(certificate.ID).Opened().Get(ctx)
	if err != nil {
		return plugin.Case{}, nil, err
	}
	c, err := s.Records.Case(ctx, opened.Case)
	if err != nil {
		return c, nil, err
	}
	result, err := s.Records.Bundle(ctx, certificate.Estimate)
	return c, result, err
}
