package api

import (
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// An Outcome is how a run ended.
type Outcome = string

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
	// Correction is by how many standard deviations of their error the audits had widened the bounds.
	Correction float64  `json:"correction,omitempty"`
	Caveats    []string `json:"caveats,omitempty"`

	// Cost is that of the round which the certificate is about, or of the completed acquisition.
	Cost float64 `json:"cost"`
	// Spent is what the instrument really took, from which savings are worked out. Format 1 lacks it.
	Spent    *float64 `json:"spent,omitempty"`
	FullCost float64  `json:"full_cost"`
	Unit     string   `json:"unit,omitempty"`
	// SpentSeconds and FullSeconds are Spent and FullCost as times, if the instrument gives them.
	SpentSeconds float64            `json:"spent_seconds,omitempty"`
	FullSeconds  float64            `json:"full_seconds,omitempty"`
	Rounds       []CertificateRound `json:"rounds"`
	// Unavailable names the actions that were down. They cost nothing.
	Unavailable []string `json:"unavailable,omitempty"`
	// After is the run of a series whose posterior this one started from.
	After string `json:"after,omitempty"`
	// Estimate holds "estimate" and "sd". Any claim is about this estimate.
	Estimate Blob `json:"estimate,omitempty"`
	// Value is that estimate itself, if it is at most MaxValue real numbers, as a position is.
	Value []conformal.Number `json:"value,omitempty"`
	// Components names the elements of Value, if the instrument does.
	Components []Component `json:"components,omitempty"`
	// Tasks has each task metric's function of the estimate.
	Tasks map[string]Task `json:"tasks,omitempty"`
	// Units has those of the targets' metrics that have one.
	Units map[string]string `json:"units,omitempty"`

	Protocol    string    `json:"protocol"`
	Calibration string    `json:"calibration"`
	Case        string    `json:"case,omitempty"`
	Audit       *Audit    `json:"audit,omitempty"`
	Events      []Event   `json:"events,omitempty"`
	Started     time.Time `json:"started"`
	Ended       time.Time `json:"ended"`
}

// A Component names an element of an estimate.
type Component struct {
	Name string `json:"name"`
	Unit string `json:"unit,omitempty"`
}

// A Task is a function of the estimate, such as the mean of a region.
type Task struct {
	Value float64 `json:"value"`
	Unit  string  `json:"unit,omitempty"`
	// Low and High enclose the same function of the truth. They are given only where the certificate claims that.
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
}

// A Blob is the key of immutable bytes in the store. It ends in their SHA-256 and an extension.
type Blob string

// MaxValue limits a certificate's Value.
const MaxValue = 8

// A CertificateRound is one step of a run that has ended.
type CertificateRound struct {
	Actions []int   `json:"actions"`
	Cost    float64 `json:"cost"`    // so far
	Seconds float64 `json:"seconds"` // from the end of the measurement to the decision
	// Completion marks the step that took all remaining actions.
	Completion bool `json:"completion,omitempty"`
	// Witness marks the step that tested the round before it. It counts in what was spent, and not in the cost of the claim.
	Witness bool `json:"witness,omitempty"`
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
