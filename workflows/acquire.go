// Package workflows holds the three procedures of suffice as Temporal workflows: Acquire, Calibrate and Evaluate.
//
// They are deterministic, and know nothing of what is being measured. They only schedule: every decision is in the
// store, so a run that starts over finds what was decided, and comes to the same end.
package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// Acquire measures one case until it is enough, and leaves a certificate.
func Acquire(ctx workflow.Context, plan Plan) (record.Outcome, error) {
	a := &acquisition{Plan: plan}
	outcome := a.untilEnough(ctx)
	if a.decide(ctx, outcome).Completes { // as after an alarm, or any fault
		a.complete(ctx)
	}
	return a.certify(ctx)
}

// untilEnough plays rounds until one clears.
//
// Whatever goes wrong ends the rounds. To withhold a claim never breaks the guarantee, but to skip a round and go on would.
func (a *acquisition) untilEnough(ctx workflow.Context) record.Outcome {
	if err := a.open(ctx); err != nil {
		return a.giveUp(err)
	}
	for a.decided < a.Rounds {
		decision, err := a.measureAndAssess(ctx)
		if err != nil {
			return a.giveUp(err)
		}
		if decision.Reason != "" {
			return a.withhold(decision.Reason)
		}
		if decision.Cleared {
			return a.confirm(ctx, a.decided-1, decision.Witness)
		}
	}
	return record.Exhausted
}
