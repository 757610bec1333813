package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// What the service shows just as the API does.
type (
	Summary  = api.Summary
	Run      = api.Run
	Round    = api.Round
	Question = api.Question
)

// A runReading is a run, with what lets the next reading go on from it.
type runReading struct {
	Run
	steps []record.Step // of Rounds
}

// Runs lists up to limit runs, newest first. The cursor is "" for the first page, and comes back "" after the last.
func (s *Service) Runs(ctx context.Context, cursor string, limit int) ([]Summary, string, error) {
	ids, next, err := s.Records.RunIDs(ctx, cursor, limit)
	if err != nil {
		return nil, "", err
	}
	summaries := make([]Summary, len(ids))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	for i, id := range ids {
		reads.Go(func() error {
			certificate, err := s.Records.Run(id).Certificate().Get(ctx)
			if summaries[i] = summarise(&certificate); err != nil {
				summaries[i], err = s.unended(ctx, id)
			}
			return err
		})
	}
	err = reads.Wait()
	return slices.DeleteFunc(summaries, func(s Summary) bool { return s.ID == "" }), next, err
}

// States that are shown, and never stored.
const (
	Damaged     = api.Damaged
	Interrupted = api.Interrupted
)

func (s *Service) unended(ctx context.Context, id string) (Summary, error) {
	run, err := s.Run(ctx, id)
	switch {
	case errors.Is(err, ErrNotFound): // it is being deleted
		return Summary{}, nil
	case errors.Is(err, record.ErrDamaged):
		return Summary{ID: id, State: Damaged}, nil
	}
	return run.Summary, err
}

func summarise(c *record.Certificate) Summary {
	return Summary{
		ID: c.ID, Protocol: c.Protocol, Case: c.Case, State: record.Ended, Outcome: c.Outcome,
		Cost: c.Cost, FullCost: c.FullCost, Unit: c.Unit, Started: c.Started,
	}
}

// Run reads a run from the store.
func (s *Service) Run(ctx context.Context, id string) (Run, error) {
	reading, err := s.reread(ctx, id, runReading{})
	return reading.Run, err
}

// reread takes from an earlier reading the rounds that had been assessed, which never change.
func (s *Service) reread(ctx context.Context, id string, earlier runReading) (runReading, error) {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return runReading{}, err
	}
	var view runReading
	view.Run = Run{
		Summary: Summary{ID: id, Protocol: request.Protocol, State: record.Running, Started: request.Started},
		By:      request.By, Calibration: request.Calibration, Alarm: request.Alarm, Planned: request.Pipeline.Rounds, Rounds: []Round{},
		Targets: request.Spec.Targets, Alpha: request.Spec.Alpha, Guarantee: request.Spec.Guarantee,
	}
	for i, round := range earlier.Rounds {
		if !round.Assessed || round.Completion || !earlier.Started.Equal(view.Started) { // an ID may be used again
			break
		}
		view.Rounds, view.steps, view.Cost = append(view.Rounds, round), append(view.steps, earlier.steps[i]), round.Cost
	}
	interrupted := s.interrupted(request) // a run that ends writes its certificate before it lets go
	// The certificate is read first: if it is there, so is everything else.
	certificate, err := run.Certificate().Get(ctx)
	if err == nil {
		view.Summary, view.Events, view.Certificate = summarise(&certificate), certificate.Events, &certificate
	} else if record.IsMissing(err) {
		var status record.Status
		if status, err = run.Status().Get(ctx); err == nil {
			view.State, view.Events = status.State, status.Events
		}
		if interrupted {
			view.State = Interrupted
		}
	}
	if err == nil || record.IsMissing(err) {
		err = view.readRounds(ctx, run, request)
	}
	if record.IsMissing(err) {
		err = nil
	}
	return view, err
}

// readRounds reads as far as the run has come, and returns the error of the first record that is missing.
func (view *runReading) readRounds(ctx context.Context, run record.Run, request *record.Request) error {
	opened, err := run.Opened().Get(ctx)
	if err != nil {
		return err
	}
	view.Case, view.FullCost, view.Unit = opened.Name, opened.Case.FullCost(), opened.Case.Unit
	steps, err := run.StepsAfter(ctx, view.steps)
	if err != nil {
		return err
	}
	view.steps = steps
	for i := len(view.Rounds); i < len(steps); i++ {
		step := steps[i]
		view.Cost = opened.Case.Cost(record.Taken(steps[:i+1]))
		round := Round{Actions: step.Actions, Cost: view.Cost, Completion: step.Round == record.Completion, Measurements: step.Values}
		assessment, err := run.Assessment(step.Round).Get(ctx)
		if err != nil && !record.IsMissing(err) {
			return err
		}
		if round.Assessed, round.Estimate = err == nil, assessment.Estimate; round.Assessed && !round.Completion {
			verdict := request.Stop.Check(step.Round, assessment.Reading)
			round.Provisional, round.Margins, round.Unusual = verdict.Bounds, verdict.Margins, assessment.Reading.Unusual
			round.Accuracy = assessment.Observations[step.Round]
		}
		view.Rounds = append(view.Rounds, round)
	}
	if request.Pipeline.Asks && view.Certificate == nil {
		view.Question, err = pending(ctx, run, request, opened.Case, steps)
	}
	return err
}

// Watch shows a run now and whenever it changes, until it has ended or show returns false.
func (s *Service) Watch(ctx context.Context, id string, show func(Run) bool) error {
	const quickest, slowest = 10 * time.Millisecond, 250 * time.Millisecond
	// However many watch, together they look 200 times a second at most. More would starve the runs that they watch.
	const turn = 5 * time.Millisecond
	s.watchers.Add(1)
	defer s.watchers.Add(-1)
	var run runReading
	var last []byte
	for wait := quickest; ; wait = min(wait*5/4, slowest) {
		var err error
		if run, err = s.reread(ctx, id, run); err != nil {
			return err
		}
		if now, _ := json.Marshal(run.Run); !bytes.Equal(now, last) {
			if last, wait = now, quickest; !show(run.Run) || run.Certificate != nil {
				return nil
			}
		}
		if err := pause.For(ctx, max(wait, time.Duration(s.watchers.Load())*turn)); err != nil {
			return err
		}
	}
}

// Result reads the case of a certificate, with its "estimate" and "sd". Both are empty if the run made no estimate.
func (s *Service) Result(ctx context.Context, certificate *record.Certificate) (plugin.Case, array.Bundle, error) {
	if certificate.Estimate == "" {
		return plugin.Case{}, nil, nil
	}
	progress, err := s.Records.Run(certificate.ID).Acquisition(ctx, nil)
	if err != nil {
		return plugin.Case{}, nil, err
	}
	result, err := s.Records.Bundle(ctx, certificate.Estimate)
	return progress.Case, result, err
}
