package workflows

import (
	"cmp"

	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// conclude completes the acquisition if the outcome calls for that, and writes the certificate.
func (a *acquisition) conclude(ctx workflow.Context, outcome record.Outcome) (record.Outcome, error) {
	reports := outcome == record.Exhausted && a.Otherwise == conformal.Report
	a.ending.Outcome = outcome
	a.ending.Claims = outcome == record.Cleared || reports && a.Stop.Guarantee == conformal.Bounds

	if outcome != record.Failed && (a.Audited || outcome != record.Cleared && !reports) {
		a.complete(a.operator.interruptible)
	}
	by, stopped := a.operator.close(ctx)
	if a.outage != nil {
		return "", a.suspend(ctx, a.outage)
	}
	if stopped {
		a.ending.Outcome, a.ending.Claims, a.ending.Audit = record.Stopped, false, ""
		a.ending.Reasons = []activities.Fault{{Text: "it was stopped by " + by}}
	}
	a.ending.Events = a.operator.status.Events

	if err := workflow.ExecuteActivity(on(ctx, ""), do.Certify, a.ending).Get(ctx, nil); err != nil {
		return "", a.suspend(ctx, err)
	}
	if !a.Asks {
		// The certificate stands whether or not the instrument hears of it.
		_ = workflow.ExecuteActivity(on(ctx, a.Queues.Instrument), do.Finish, a.ID).Get(ctx, nil)
	}
	return a.ending.Outcome, nil
}

// complete takes every remaining action, and reconstructs from them all.
func (a *acquisition) complete(ctx workflow.Context) {
	would := a.ending
	a.ending.Claims = false
	if err := a.measure(ctx, record.Completion); err != nil {
		a.note(err)
		a.ending.Outcome = record.Failed
		return
	}
	if a.Audited {
		a.ending.Outcome = a.withhold(cmp.Or(a.Alarm, "it was audited, so it did not stop early"))
		if err := workflow.ExecuteActivity(on(ctx, a.Queues.Instrument), do.Audit, would).Get(ctx, &a.ending.Audit); err != nil {
			a.note(err)
		}
	}
	// The measurements are safe whether or not the sampler can make anything of them.
	if err := workflow.ExecuteActivity(on(ctx, a.Queues.Sampler), do.Estimate, a.ID).Get(ctx, nil); err != nil {
		a.note(err)
	}
}

// suspend leaves a run that cannot write to the store. Started again, it goes on from what is stored.
func (a *acquisition) suspend(ctx workflow.Context, err error) error {
	if a.OutageRestarts == 0 {
		return err
	}
	again := a.Run
	again.OutageRestarts, again.Restarted = a.OutageRestarts-1, &a.operator.status
	return workflow.NewContinueAsNewError(ctx, Acquire, again)
}
