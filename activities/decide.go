package activities

import (
	"cmp"
	"context"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Proposal is how a workflow saw its run's rounds end.
type Proposal struct {
	Run     string
	Outcome record.Outcome
	Rounds  int   // that were decided
	Fault   Fault `json:",omitzero"` // why it claims nothing
}

// Decided is what is left to do once the rounds have ended.
type Decided struct {
	Completes bool `json:",omitempty"` // the acquisition
	Audits    bool `json:",omitempty"` // and then checks what it would have claimed
	Stored    bool `json:",omitempty"` // the ending had been decided before
}

// Decide stores how the rounds ended, after asking the monitor whether the run may claim. An ending that is stored stands.
func (a *Activities) Decide(ctx context.Context, proposal Proposal) (Decided, error) {
	return withRunUntil(ctx, a, proposal.Run, never, func(ctx context.Context, r *run) (Decided, error) {
		h := r.history
		if err := h.ReadOn(ctx); err != nil {
			return Decided{}, err
		}
		if h.Certificate != nil {
			return Decided{Stored: true}, nil
		}
		stored := h.Status.Ending != nil
		if !stored {
			if err := a.decide(ctx, r, proposal); err != nil {
				return Decided{}, err
			}
		}
		outcome := h.Status.Ending.Outcome
		goesOn := outcome != record.Failed && h.Status.Stopped() == nil && h.Status.Closing == nil
		audited, _ := h.Audited()
		wantsAll := audited || !r.request.StopsShort(outcome)
		return Decided{Completes: goesOn && wantsAll, Audits: audited, Stored: stored}, nil
	})
}

func (a *Activities) decide(ctx context.Context, r *run, proposal Proposal) error {
	h := r.history
	if len(h.Decided()) < proposal.Rounds {
		return errBehind
	}
	ending := record.Ending{
		Outcome: proposal.Outcome, Rounds: len(h.Decided()), Reason: r.reason(ctx, proposal.Fault), BadInput: proposal.Fault.Kind == BadInput,
	}
	if ending.Rounds > 0 && ending.Outcome != record.Failed && h.Status.Stopped() == nil {
		var err error
		ending.Monitor, err = a.monitor(ctx, r, ending)
		if isOutage(err) || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if err != nil && ending.Outcome != record.Uncertified {
			ending.Outcome, ending.Reason = record.Uncertified, "the alarm could not be checked: "+err.Error()
		}
	}
	return h.ChangeStatus(ctx, func(s *record.Status) error {
		if s.Ending != nil {
			return record.ErrNoChange
		}
		s.Ending = &ending
		return nil
	})
}

// reason puts a fault in the words of a certificate.
func (r *run) reason(ctx context.Context, fault Fault) string {
	return strings.TrimPrefix(fault.Explain(ctx, r.Records).Error(), plugin.ErrWithheld.Error()+": ")
}
