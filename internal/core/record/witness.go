package record

import (
	"context"
	"fmt"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Witness is a [plugin.Witness] in the store. Its measurement is the step after the round that cleared, and is not assessed.
type Witness struct {
	Action    int                `json:"action"`
	Expected  Blob               `json:"expected"`
	Tolerance map[string]float64 `json:"tolerance"`
}

// PutWitness stores what a witness should give.
func (s BlobStore) PutWitness(ctx context.Context, w *plugin.Witness) (*Witness, error) {
	expected, err := s.PutBundle(ctx, w.Expected)
	return &Witness{w.Action, expected, w.Tolerance}, err
}

// IsWitness reports whether a step measured the witness of the round before it.
func (h *History) IsWitness(step Step) bool {
	return step.Round > 0 && h.Rounds[step.Round-1].Assessment.Witness != nil
}

// Objection says how the witness of a round contradicts it. It is empty if the witness agrees, or there is none.
func (h *History) Objection(ctx context.Context, cleared int) (string, error) {
	stored := h.Rounds[cleared].Assessment.Witness
	if stored == nil {
		return "", nil
	}
	expected, err := h.Run.Bundle(ctx, stored.Expected)
	if err != nil {
		return "", err
	}
	return h.ObjectionOf(ctx, cleared, &plugin.Witness{Action: stored.Action, Expected: expected, Tolerance: stored.Tolerance})
}

// ObjectionOf is like [History.Objection], for a witness that has been worked out afresh.
func (h *History) ObjectionOf(ctx context.Context, cleared int, w *plugin.Witness) (string, error) {
	name, step := round.ActionName(h.Opened.Case.Case, w.Action), h.Step(cleared+1)
	if step == nil || !step.Answers([]int{w.Action}) {
		return fmt.Sprintf("the witness, %s, was not measured", name), nil
	}
	measured, err := h.Run.Measurements(ctx, step.Measurement)
	if err != nil {
		return "", err
	}
	if contradicts, err := w.Contradicts(measured); !contradicts {
		return "", err
	}
	return fmt.Sprintf("round %d cleared, but the witness, %s, did not read what that result predicts", cleared+1, name), nil
}

// witnesses counts the steps that a claim on a round needs after it.
func (h *History) witnesses(cleared int) int {
	if h.Rounds[cleared].Assessment.Witness == nil {
		return 0
	}
	return 1
}
