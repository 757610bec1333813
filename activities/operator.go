package activities

import (
	"context"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// awaitTurn returns once the run may take a measurement, and says in the turn whether that may be a repeat.
func (a *Activities) awaitTurn(ctx context.Context, r *run, turn *Turn) error {
	h := r.history
	isOver := func() bool { return !h.WantsAnswer(turn.Round) }
	wasAsked := h.Question != nil && h.Question.Round == turn.Round // and a pause does not take a question back
	isHeld := func() bool { return !isOver() && !wasAsked && (h.Status.Paused || h.Status.Unsure) }
	if err := h.ReadStatus(ctx); err != nil {
		return err
	}
	if isHeld() && !turn.Repeat {
		if err := h.ChangeStatus(ctx, setUntaken(true)); err != nil {
			return err
		}
	}
	if err := r.await(ctx, time.Time{}, h.ReadStatus, func() bool { return !isHeld() }); err != nil {
		return err
	}
	if err := a.check(h, func(*record.History) bool { return isOver() }); err != nil {
		return err
	}
	turn.Repeat = turn.Repeat && !h.Status.Untaken
	return h.ChangeStatus(ctx, setUntaken(false))
}

func setUntaken(untaken bool) func(*record.Status) error {
	return func(s *record.Status) error {
		if s.Untaken == untaken {
			return record.ErrNoChange
		}
		s.Untaken = untaken
		return nil
	}
}

// AwaitApproval asks for a person to confirm the stop at a round that has cleared, and waits until the round's deadline.
// It returns why the stop is not approved, or "" if it is.
func (a *Activities) AwaitApproval(ctx context.Context, turn Turn) (string, error) {
	return withRunUntil(ctx, a, turn.Run, onStop, func(ctx context.Context, r *run) (string, error) {
		h := r.history
		if err := r.need(ctx, func() bool { return len(h.Decided()) > turn.Round }); err != nil {
			return "", err
		}
		due := r.request.Due(h.Rounds[turn.Round])
		err := h.ChangeStatus(ctx, func(s *record.Status) error {
			if s.Approval != nil {
				return record.ErrNoChange
			}
			s.Approval = &record.Approval{Due: due}
			return nil
		})
		if err == nil {
			err = r.await(ctx, due, h.ReadStatus, func() bool { return !h.Status.AwaitsApproval(time.Now()) })
		}
		if err == nil {
			err = h.ChangeStatus(ctx, lapse)
		}
		if err != nil {
			return "", err
		}
		switch answer := h.Status.Answer(); {
		case answer == nil:
			return "the stop was not approved before the deadline", nil
		case answer.Command == record.Refuse:
			return "an operator refused the stop", nil
		}
		return "", nil
	})
}

// lapse shuts out an answer that is still on its way, unless that comes first. Whatever its clock says, one of the two wins.
func lapse(s *record.Status) error {
	if s.Answer() != nil || s.Approval.Lapsed {
		return record.ErrNoChange
	}
	s.Approval = &record.Approval{Due: s.Approval.Due, Lapsed: true}
	return nil
}
