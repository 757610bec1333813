package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
)

// decide stores how the rounds ended, and learns what follows from that.
func (a *acquisition) decide(ctx workflow.Context, outcome record.Outcome) activities.Decided {
	var decided activities.Decided
	proposal := activities.Proposal{Run: a.ID, Outcome: outcome, Rounds: a.decided, Fault: a.fault}
	if err := a.execute(ctx, "", do.Decide, proposal, &decided); err != nil {
		a.suspended = err
	}
	a.Resumed = decided.Stored
	a.Audited = a.Audited || decided.Audits
	return decided
}

// complete takes every remaining action, and reconstructs from them all.
func (a *acquisition) complete(ctx workflow.Context) {
	if err := a.measure(ctx, record.Completion); err != nil {
		a.note(err)
		a.aftermath.Failed = true
		return
	}
	if a.Audited {
		a.note(a.execute(ctx, a.Queues.Instrument, do.Audit, a.ID, &a.aftermath.Audit))
	}
	// The measurements are safe whether or not the sampler can make anything of them.
	a.note(a.execute(ctx, a.Queues.Sampler, do.Estimate, a.ID, nil))
}

// note keeps a fault for the certificate.
func (a *acquisition) note(err error) {
	if err != nil {
		a.aftermath.Faults = append(a.aftermath.Faults, activities.FaultOf(err))
	}
}

// certify writes the certificate, and tells the instrument. The certificate stands whether or not the instrument hears.
func (a *acquisition) certify(ctx workflow.Context) (outcome record.Outcome, err error) {
	a.aftermath.Run = a.ID
	if a.Streams {
		_ = a.execute(ctx, a.Queues.Instrument, do.Halt, a.aftermath, nil) // without it no saving is claimed
	}
	if err := a.execute(ctx, "", do.Certify, a.aftermath, &outcome); err != nil {
		return "", a.startOver(ctx, err)
	}
	if a.Asks {
		return outcome, nil
	}
	if err := a.execute(ctx, a.Queues.Instrument, do.Finish, a.ID, nil); activities.FaultOf(err).Kind == activities.Behind {
		return "", a.startOver(ctx, err)
	}
	return outcome, nil
}

// startOver goes on from what is stored, if that may help. Otherwise the run waits to be resumed.
func (a *acquisition) startOver(ctx workflow.Context, err error) error {
	again := a.Plan
	again.Resumed = true
	kind := activities.FaultOf(err).Kind
	if kind == activities.Outage && again.OutageRestarts > 0 {
		again.OutageRestarts--
	} else if kind != activities.Behind {
		return err
	}
	return workflow.NewContinueAsNewError(ctx, Acquire, again)
}
