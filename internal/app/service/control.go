package service

import (
	"context"
	"fmt"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// Control gives a run an operator's command, and returns once that is in the store.
func (s *Service) Control(ctx context.Context, id string, command record.Command, by string) error {
	return s.ControlIn(ctx, id, "", command, by)
}

// ControlIn is like [Service.Control], but is refused unless the run is in the state that the operator saw, if one is given.
func (s *Service) ControlIn(ctx context.Context, id string, seen record.State, command record.Command, by string) error {
	run, request, err := s.find(ctx, id)
	if err != nil {
		return err
	}
	cannot := func(why any) error { return refuse(ErrConflict, "cannot %s the run %q: %v", command, id, why) }
	h := &record.History{Run: run, Request: request}
	if err := h.ReadStatus(ctx); err != nil {
		return err
	}
	orphan := false
	certificate, err := run.Certificate().Find(ctx)
	if err == nil && certificate == nil {
		orphan, err = s.orphaned(ctx, h)
	}
	if err == nil && orphan { // it may have ended meanwhile
		certificate, err = run.Certificate().Find(ctx)
	}
	ends := command == record.Stop || command == record.Cancel
	switch {
	case err != nil:
		return err
	case certificate != nil:
		return cannot("it has ended, " + certificate.Outcome)
	case orphan && !ends:
		return cannot(fmt.Sprintf(`its process has ended; "suffice run" with --id %s resumes it`, id))
	}

	err = h.ChangeStatus(ctx, func(status *record.Status) error {
		event := record.Event{At: time.Now().UTC(), By: fmt.Sprintf("%.100s", by), Command: command}
		if orphan && status.Closing != nil { // it lacks only its certificate
			return record.ErrNoChange
		}
		sawOrphan := orphan && seen == Interrupted
		if state := status.State(event.At); seen != "" && seen != state && !sawOrphan {
			return cannot(fmt.Sprintf("it was %.40s, and is now %s", seen, state))
		}
		if err := status.Obey(event); err != nil {
			return cannot(err)
		}
		return nil
	})
	if err != nil || !ends {
		return err
	}
	if !orphan {
		return s.reopen(ctx, h)
	}
	if err := s.adoptRun(ctx, h); err != nil { // this process serves it to its end
		return err
	}
	_, err = s.Wait(ctx, id)
	return err
}

// reopen gives standing workers a run that their Temporal server has lost, so that it can end.
func (s *Service) reopen(ctx context.Context, h *record.History) error {
	if !h.Request.Shared || !s.isWithinReach(h) {
		return nil
	}
	b, err := s.connect(ctx)
	if err != nil {
		return err
	}
	return b.execute(ctx, h.Request, true, false)
}
