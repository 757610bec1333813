package record

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// An Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Cleared     Outcome = "cleared"
	Exhausted   Outcome = "exhausted"   // no round cleared
	Stopped     Outcome = "stopped"     // by an operator
	Uncertified Outcome = "uncertified" // it fell back to the complete acquisition
	Failed      Outcome = "failed"
)

// A Certificate says what a run did, and what it claims.
type Certificate struct {
	Format  int     `json:"format"`
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`
	// BadInput says that a failure lies in the data or the settings.
	BadInput bool `json:"bad_input,omitempty"`

	Guarantee  conformal.Guarantee `json:"guarantee"`
	Alpha      float64             `json:"alpha"`
	Confidence float64             `json:"confidence,omitempty"`
	Targets    []conformal.Target  `json:"targets"`
	// Bounds are given only under the bounds guarantee, and only where it covers them.
	Bounds map[string]conformal.Number `json:"bounds,omitempty"`
	// Margins say by how much each target cleared its threshold.
	Margins map[string]conformal.Number `json:"margins,omitempty"`
	Promise string                      `json:"promise,omitempty"`
	Caveats []string                    `json:"caveats,omitempty"`

	Cost     float64 `json:"cost"`
	FullCost float64 `json:"full_cost"`
	Unit     string  `json:"unit,omitempty"`
	Rounds   []Round `json:"rounds"`
	// Estimate holds "estimate" and "sd". Any claim is about this estimate.
	Estimate Blob `json:"estimate,omitempty"`
	// Value is that estimate itself, if it is at most MaxValue real numbers, as a position is.
	Value []conformal.Number `json:"value,omitempty"`

	Protocol    string    `json:"protocol"`
	Calibration string    `json:"calibration"`
	Case        string    `json:"case,omitempty"`
	Audit       *Audit    `json:"audit,omitempty"`
	Events      []Event   `json:"events,omitempty"`
	Started     time.Time `json:"started"`
	Ended       time.Time `json:"ended"`
}

// MaxValue limits a certificate's Value.
const MaxValue = 8

// A Round is one step of a run.
type Round struct {
	Actions []int   `json:"actions"`
	Cost    float64 `json:"cost"`    // so far
	Seconds float64 `json:"seconds"` // from the end of the measurement to the decision
	// Completion marks the step that took all remaining actions.
	Completion bool `json:"completion,omitempty"`
}

// An Audit compares what a run would have claimed with the truth.
type Audit struct {
	Outcome Outcome                     `json:"outcome"` // that it would have had
	Cost    float64                     `json:"cost"`    // at which it would have ended
	Bounds  map[string]conformal.Number `json:"bounds,omitempty"`
	Truth   map[string]conformal.Number `json:"truth,omitempty"`
	// Covered is nil if the truth could not be had, and Reason then says why. A run with no claim is covered.
	Covered *bool  `json:"covered"`
	Reason  string `json:"reason,omitempty"`
}

// Sentence says what is certified, and what it saved.
func (c Certificate) Sentence() string {
	spent := strings.TrimSpace(fmt.Sprintf("%s of %s %s", Figure(c.Cost), Figure(c.FullCost), c.Unit))
	saved := fmt.Sprintf("%s, saving %.0f %%", spent, 100*(1-c.Cost/c.FullCost))
	odds := fmt.Sprintf("wrong in at most %s %% of runs", Figure(100*c.Alpha))
	switch {
	case c.Outcome == Cleared && c.Guarantee == conformal.Bounds:
		return fmt.Sprintf("Cleared after %s: certified %s (%s).", saved, c.claims(), odds)
	case c.Outcome == Cleared:
		return fmt.Sprintf("Cleared after %s: certified to meet %s (%s).", saved, c.claims(), odds)
	case c.Outcome == Exhausted && c.Bounds != nil:
		return fmt.Sprintf("Exhausted after %s: the targets were not reached; certified only %s (%s).", spent, c.claims(), odds)
	case c.Outcome == Exhausted:
		return fmt.Sprintf("Exhausted: no round cleared the targets; it took %s and certifies nothing.", spent)
	case c.Outcome == Failed:
		return fmt.Sprintf("Failed, and certifies nothing: %s.", c.Reason)
	case c.Outcome == Stopped:
		return fmt.Sprintf("Stopped after %s, and certifies nothing: %s.", spent, c.Reason)
	}
	return fmt.Sprintf("Uncertified after %s: %s.", spent, c.Reason)
}

func (c Certificate) claims() string {
	claims := make([]string, len(c.Targets))
	for i, target := range c.Targets {
		claims[i] = target.String()
		if bound, ok := c.Bounds[target.Metric]; ok {
			claims[i] = Claim(target, bound)
		}
	}
	return strings.Join(claims, " and ")
}

// Claim writes a bound like a target, to four figures. It rounds towards the weaker claim.
func Claim(target conformal.Target, bound conformal.Number) string {
	if !bound.IsFinite() {
		return target.Metric + " unbounded"
	}
	exact := float64(bound)
	if target.Threshold = fourFigures(exact); !target.Met(exact) {
		step := math.Pow(10, math.Floor(math.Log10(math.Abs(exact)))-3)
		target.Threshold = fourFigures(target.Threshold + math.Copysign(step, exact-target.Threshold))
	}
	return target.String()
}

func fourFigures(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64)
	return rounded
}

// Figure writes a cost or a share without the round-off of its sum.
func Figure(v float64) string { return strconv.FormatFloat(v, 'g', 9, 64) }
