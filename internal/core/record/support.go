package record

import (
	"context"
	"errors"
	"fmt"
)

// checkSupport refuses an ending that the stored rounds and commands do not bear out.
func (h *History) checkSupport(ctx context.Context, ending Ending, closing Closing) error {
	lacksCompletion := closing.Completed && h.Completion == nil
	if ending.Rounds > len(h.Decided()) || closing.Rounds > len(h.Rounds) || lacksCompletion {
		return errors.New("some of its rounds are missing")
	}
	if closing.Estimated && (!closing.Completed || h.Completion.Assessment == nil) {
		return errors.New("its last estimate is missing")
	}
	gaveUp := ending.Outcome == Failed || ending.Outcome == Stopped
	if !gaveUp && closing.Completed == h.Request.StopsShort(ending.Outcome) {
		return errors.New("the rest of its acquisition was not taken or left as that outcome needs")
	}
	if ending.Outcome != Cleared && ending.Outcome != Exhausted {
		return nil
	}
	if ending.Rounds == 0 || ending.Rounds+h.witnesses(ending.Rounds-1) != closing.Rounds {
		return errors.New("its last round was not decided")
	}
	for _, step := range h.Rounds[:ending.Rounds] {
		want := h.Request.Decide(step, step.Assessment.Reading, step.Assessment.Decision.At)
		shouldClear := ending.Outcome == Cleared && step.Round == ending.Rounds-1
		if want.Reason != "" || want.Cleared != shouldClear {
			return fmt.Errorf("round %d was decided otherwise", step.Round+1)
		}
	}
	objection, err := h.Objection(ctx, ending.Rounds-1)
	if err != nil {
		return err
	}
	if objection != "" {
		return errors.New(objection)
	}
	answer := h.Status.Answer()
	approved := answer != nil && answer.Command == Approve
	needsApproval := ending.Outcome == Cleared && h.Request.NeedsApproval()
	switch {
	case ending.Outcome == Exhausted && ending.Rounds < len(h.Request.Pipeline.Rounds):
		return errors.New("it has rounds left")
	case needsApproval && !approved:
		return errors.New("its stop was not approved")
	}
	return nil
}
