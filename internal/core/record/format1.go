package record

import (
	"context"
	"strings"
)

// IsFormat1 reports whether the run was started when the store held no decisions, and only one status.
func (r *Request) IsFormat1() bool { return r.Format <= 1 }

// firstDerivedFormat is that of the certificate of a run of format 1 that was still open at the upgrade.
const firstDerivedFormat = 2

// EndedInFormat1 reports whether the run has a certificate that was not derived from a stored ending.
func (h *History) EndedInFormat1() bool {
	return h.Request.IsFormat1() && h.Certificate != nil && h.Status.Closing == nil
}

// BeganCompleting reports whether a run with no stored ending had given up its rounds, which format 1 did not note.
func (h *History) BeganCompleting() bool {
	return h.Completion != nil || (h.Question != nil && h.Question.Round == Completion)
}

// upgradeAssessment works out the decision that format 1 left to the workflow's history.
func (h *History) upgradeAssessment(step Step) {
	a := step.Assessment
	if len(a.Format1Observations) == 0 {
		return
	}
	a.Observation, a.Format1Observations = a.Format1Observations[len(a.Format1Observations)-1], nil
	a.Decision = h.Request.Decide(step, a.Reading, step.Ended)
}

// upgradeStatus reads format 1's status as the one before the first change.
func (h *History) upgradeStatus(ctx context.Context) error {
	type format1 struct {
		State  State   `json:"state"`
		Events []Event `json:"events"`
	}
	old, err := Document[format1]{h.Run.Store, h.Run.key("status.json")}.Find(ctx)
	if old == nil {
		return err
	}
	h.Status = Status{Events: old.Events, Paused: old.State == Paused, Unsure: old.State == Unsure}
	return nil
}

// DeriveFormat1 is [History.Derive] for a run whose ending only its certificate holds. It takes from that certificate what
// nothing else in the store says: the reason, the times, and which estimate a run that claims nothing was left with.
func (h History) DeriveFormat1(ctx context.Context) (Certificate, error) {
	issued := h.Certificate
	ending := Ending{Outcome: issued.Outcome, Rounds: len(h.Decided()), BadInput: issued.BadInput}
	if ending.Outcome == Stopped { // only a command makes it so
		ending.Outcome = Failed
	}
	closing := Closing{At: issued.Ended, Rounds: len(h.Rounds), Completed: h.Completion != nil}
	closing.Estimated = closing.Completed && h.Completion.Assessment != nil
	if issued.Audit != nil {
		closing.Audit = Blob(h.Run.key(sharedPrefix + Digest(issued.Audit) + ".json"))
	}
	h.Status.Ending, h.Status.Closing = &ending, &closing
	request := *h.Request
	request.Pipeline.Instrument.Info.Streams = false // it did not count what came late
	h.Request = &request
	c, err := h.Derive(ctx)
	c.Format = 1
	if c.Outcome != Cleared {
		c.Reason = issued.Reason
	}
	if c.Promise == "" && !closing.Completed {
		c.Estimate, c.Value = issued.Estimate, issued.Value
	}
	if h.Opened == nil {
		c.Case = ""
	}
	for i := range min(len(c.Rounds), len(issued.Rounds)) {
		c.Rounds[i].Seconds = issued.Rounds[i].Seconds
	}
	return c, err
}

// Format1Fields are those of a certificate of format 1.
var Format1Fields = strings.Fields(`format id outcome reason bad_input guarantee alpha confidence targets bounds margins promise caveats
	cost full_cost unit rounds estimate value protocol calibration case audit events started ended`)
