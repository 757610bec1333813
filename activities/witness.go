package activities

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
)

// callWitness makes the witness of a round that clears its next step, if the sampler names one.
func (r *run) callWitness(ctx context.Context, a *round.Acquisition, index int, assessment *record.Assessment) (err error) {
	w := a.Witness()
	if w == nil || !r.request.Stop.Check(index, assessment.Reading).Cleared {
		return nil
	}
	assessment.Next = []int{w.Action}
	assessment.Witness, err = r.Blobs().PutWitness(ctx, w)
	return err
}

// Testify says how the measured witness of a round contradicts it, or returns "".
func (a *Activities) Testify(ctx context.Context, turn Turn) (string, error) {
	return withRun(ctx, a, turn.Run, func(ctx context.Context, r *run) (string, error) {
		if err := r.need(ctx, func() bool { return r.history.Step(turn.Round+1) != nil }); err != nil {
			return "", err
		}
		return r.history.Objection(ctx, turn.Round)
	})
}
