package record

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// Completion is the number of the step that takes every remaining action, after the last round that was played.
const Completion = -1

// A Request is everything that a run was started with. It never changes.
type Request struct {
	Format      int                `json:"format,omitempty"` // of the run's documents; missing in format 1
	ID          string             `json:"id"`
	Token       string             `json:"token"` // tells this run from a deleted one with the same ID
	Started     time.Time          `json:"started"`
	By          string             `json:"by,omitempty"`
	Protocol    string             `json:"protocol"`
	Data        string             `json:"data,omitempty"`
	Case        int                `json:"case"`
	Pipeline    Pipeline           `json:"pipeline"`
	Spec        conformal.Spec     `json:"spec"`
	Oversight   protocol.Oversight `json:"oversight,omitzero"`
	Audited     bool               `json:"audited,omitempty"` // drawn before anything is measured
	Calibration string             `json:"calibration"`
	Features    []string           `json:"features,omitempty"`
	Rule        Blob               `json:"rule"`
	Stop        conformal.Stop     `json:"stop"`
	// Correction is the δ that Stop includes.
	Correction float64 `json:"correction,omitempty"`
	// Root is the calibration that Calibration renews, if it is a renewal.
	Root string `json:"root,omitempty"`
	// Alarm is why the run may claim nothing, if its calibration's alarm was on. Such a run is audited.
	Alarm string `json:"alarm,omitempty"`
	// Reset is the latest reset of that alarm.
	Reset *Reset `json:"reset,omitempty"`
	// Down names the actions that are known to be unavailable.
	Down []string `json:"down,omitempty"`
	// After is the run that this one follows in a series, Place counts those before it, and Start is the state it starts from.
	After string `json:"after,omitempty"`
	Place int    `json:"place,omitempty"`
	Start Blob   `json:"start,omitempty"`
	// Shared says that standing workers serve the run. Otherwise the command that started it does.
	Shared bool `json:"shared,omitempty"`
	// Ticket is the instrument's name for a case that arrived unasked.
	Ticket string `json:"ticket,omitempty"`
	// Unattended says that no command waits for the run, so a server takes it up again after a restart.
	Unattended bool `json:"unattended,omitempty"`
	// Home is the identity of the home that it was started in.
	Home string `json:"home"`
}

// Monitor names the log that the run answers to.
func (r *Request) Monitor() string { return cmp.Or(r.Root, r.Calibration) }

// AuditChance is the probability with which the run was to be audited.
func (r *Request) AuditChance() float64 { return r.Oversight.AuditChance(r.IsReplay()) }

// IsReplay reports whether the run measures a recording. The data of an ask-and-tell run only describes its case.
func (r *Request) IsReplay() bool { return r.Data != "" && !r.Pipeline.Asks }

// Key is the idempotency key of a step's measurement.
func (r *Request) Key(round int) string {
	if round == Completion {
		return r.Token + "-rest"
	}
	return fmt.Sprintf("%s-%d", r.Token, round+1)
}

// Due is when the decision on a step must stand, approval included; zero if the protocol sets no deadline.
func (r *Request) Due(step Step) time.Time {
	if r.Oversight.Deadline == 0 {
		return time.Time{}
	}
	return step.Ended.Add(r.Oversight.Deadline)
}

// MissedDeadline is the reason for a decision that came too late.
const MissedDeadline = "the decision missed its deadline"

// Decide checks a round's reading against the targets, at a given time.
func (r *Request) Decide(step Step, reading conformal.Reading, at time.Time) Decision {
	if reading.Unusual != "" {
		return Decision{At: at, Reason: reading.Unusual}
	}
	if due := r.Due(step); !due.IsZero() && at.After(due) {
		return Decision{At: at, Reason: MissedDeadline}
	}
	return Decision{At: at, Cleared: r.Stop.Check(step.Round, reading).Cleared}
}

// IsAttached reports whether the run's instrument is a live one on the machine that started it.
func (r *Request) IsAttached() bool {
	return r.Data == "" && !r.Pipeline.Asks && r.Pipeline.Instrument.Queue == ""
}

// NeedsApproval reports whether a person must confirm the stop. An audit stops nothing, so it does not ask.
func (r *Request) NeedsApproval() bool { return r.Oversight.Approve && !r.Audited }

// StopsShort reports whether rounds with this outcome leave the rest of the acquisition untaken, unless it is audited.
func (r *Request) StopsShort(outcome Outcome) bool {
	if outcome == Exhausted {
		return r.Spec.Otherwise == conformal.Report
	}
	return outcome == Cleared
}

// Opened is the case of a run.
type Opened struct {
	Name    string        `json:"name"`
	Source  plugin.Source `json:"source"`
	Stamp   string        `json:"stamp,omitempty"`   // of the source's file
	Content string        `json:"content,omitempty"` // likewise; see [ContentOf]
	Case    Case          `json:"case"`
	// SecondsPerCost is the case's. A run that was stored without it has no times on its certificate.
	SecondsPerCost float64 `json:"seconds_per_cost,omitempty"`
}

// A Question asks a program to measure.
type Question struct {
	Round    int       `json:"-"` // it is in the key
	Actions  []int     `json:"actions"`
	Deadline time.Time `json:"deadline"`
}

// A Measurement is the result of a round's actions.
type Measurement struct {
	Actions []int     `json:"actions"`
	Values  Blob      `json:"values,omitempty"`
	Ended   time.Time `json:"ended"`
	// Unavailable has the actions that were asked for, and could not be taken.
	Unavailable []int `json:"unavailable,omitempty"`
	// Unanswered says that a question's deadline passed. It takes the answer's place, so a late one is refused.
	Unanswered bool `json:"unanswered,omitempty"`
}

// Late is what a streaming instrument measured after the run's last step.
type Late struct {
	Measurement
	// Repeated has an entry for each time that it took an action again, at any point of the run.
	Repeated []int `json:"repeated,omitempty"`
	// Unended says that the instrument was not seen to stop, so it may have measured more.
	Unended bool `json:"unended,omitempty"`
}

// An Assessment is what the sampler and the metrics made of the measurements up to a round.
type Assessment struct {
	// Estimate holds "estimate" and "sd". The completion has only that and Tasks.
	Estimate Blob `json:"estimate"`
	// Observation holds the "accuracy" samples (metric, sample) and "features".
	Observation Blob              `json:"observation,omitempty"`
	State       Blob              `json:"state,omitempty"`
	Reading     conformal.Reading `json:"reading,omitzero"`
	// Levels are the round's readings, for the alarm.
	Levels []round.Level `json:"levels,omitempty"`
	// Tasks has the function of each task metric, of the estimate.
	Tasks map[string]float64 `json:"tasks,omitempty"`
	// Witness is set if the round clears, and must first be tested.
	Witness *Witness `json:"witness,omitempty"`
	// Next is the policy's choice for the next round, or else the witness.
	Next     []int    `json:"next,omitempty"`
	Decision Decision `json:"decision,omitzero"`

	Format1Observations []Blob `json:"observations,omitempty"` // of every round so far
}

// A Decision is the verdict on one round. It is made once, and stands however the run goes on.
type Decision struct {
	At      time.Time `json:"at"`
	Cleared bool      `json:"cleared,omitempty"`
	// Reason is why the rounds end here with no claim, if they do.
	Reason string `json:"reason,omitempty"`
}

// AppendLog keeps what plugins printed.
func (r Run) AppendLog(ctx context.Context, text []byte) error {
	return r.Store.Put(ctx, r.key(fmt.Sprintf("logs/%019d.txt", time.Now().UnixNano())), text)
}

// Log is all that plugins printed during the run.
func (r Run) Log(ctx context.Context) (string, error) {
	var log strings.Builder
	for entry, err := range r.Store.List(ctx, r.key("logs/"), "") {
		if err != nil {
			return "", err
		}
		text, err := r.Store.Get(ctx, entry.Key)
		if err != nil {
			return "", err
		}
		log.Write(text)
	}
	return log.String(), nil
}
