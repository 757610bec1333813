// Package workflows holds the three procedures of suffice as Temporal workflows: Acquire, Calibrate and Evaluate.
//
// They are deterministic, and know nothing of what is being measured.
package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// Acquire measures one case until it is enough, and leaves a certificate.
func Acquire(ctx workflow.Context, run Run) (record.Outcome, error) {
	a, err := begin(ctx, run)
	if err != nil {
		return "", err
	}
	return a.conclude(ctx, a.untilEnough(a.operator.interruptible))
}

// untilEnough plays rounds until one clears.
//
// Whatever goes wrong ends the rounds. To withhold a claim never breaks the guarantee, but to skip a round and go on would.
func (a *acquisition) untilEnough(ctx workflow.Context) record.Outcome {
	if err := a.open(ctx); err != nil {
		return a.giveUp(err)
	}
	for round := range a.Rounds {
		if err := a.measure(ctx, round); err != nil {
			return a.giveUp(err)
		}
		reading, err := a.assess(ctx, round)
		if err != nil {
			return a.giveUp(err)
		}
		if reading.Unusual != "" {
			return a.withhold(reading.Unusual)
		}
		if a.Stop.Check(round, reading).Cleared {
			return a.approve(ctx)
		}
	}
	return record.Exhausted
}
