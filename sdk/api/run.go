package api

import (
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A State says what a run is doing.
type State = string

// The states of a run.
const (
	Running          State = "running"
	Paused           State = "paused"
	AwaitingApproval State = "awaiting-approval"
	Unsure           State = "unsure"      // whether a measurement was taken; an operator resumes or stops
	Interrupted      State = "interrupted" // the command that served it has ended
	Ended            State = "ended"
	Damaged          State = "damaged" // its records cannot be read
)

// A Summary is a run as a list shows it.
type Summary struct {
	ID       string  `json:"id"`
	Protocol string  `json:"protocol"`
	Case     string  `json:"case,omitempty"`
	State    State   `json:"state"`
	Outcome  Outcome `json:"outcome,omitempty"` // once it has ended
	Cost     float64 `json:"cost"`
	Spent    float64 `json:"spent"` // what the instrument really took
	FullCost float64 `json:"full_cost"`
	Unit     string  `json:"unit,omitempty"`
	// SpentSeconds and FullSeconds are Spent and FullCost as times, if the instrument gives them.
	SpentSeconds float64   `json:"spent_seconds,omitempty"`
	FullSeconds  float64   `json:"full_seconds,omitempty"`
	Started      time.Time `json:"started"`
	Deadline     time.Time `json:"deadline,omitzero"` // of the approval that it awaits
}

// A Run is all there is to show of a run, ended or not.
type Run struct {
	Summary
	By          string              `json:"by,omitempty"`
	Calibration string              `json:"calibration"`
	Alarm       string              `json:"alarm,omitempty"`      // why it will claim nothing
	Completing  string              `json:"completing,omitempty"` // why a run that has not ended can no longer certify
	Targets     []conformal.Target  `json:"targets"`
	Alpha       float64             `json:"alpha"`
	Guarantee   conformal.Guarantee `json:"guarantee"`
	Planned     []float64           `json:"planned"` // the total cost by the end of each round
	Rounds      []Round             `json:"rounds"`
	Events      []Event             `json:"events,omitempty"`
	Question    *Question           `json:"question,omitempty"`    // that it waits to have answered
	Certificate *Certificate        `json:"certificate,omitempty"` // once it has ended
	Truth       *Truth              `json:"truth,omitempty"`       // once it has been given one
	Doubt       string              `json:"doubt,omitempty"`       // why a later alarm has put its claim in doubt
}

// A Round is a step that has been measured. Only the certificate makes claims: these numbers are provisional.
type Round struct {
	Actions     []int    `json:"actions"`
	Names       []string `json:"names,omitempty"`       // of the actions, if they have any
	Cost        float64  `json:"cost"`                  // so far
	Completion  bool     `json:"completion,omitempty"`  // it took all remaining actions
	Witness     bool     `json:"witness,omitempty"`     // it only tested the round before it
	Unavailable []string `json:"unavailable,omitempty"` // the actions that were asked for, and were down
	Assessed    bool     `json:"assessed"`
	Unusual     string   `json:"unusual,omitempty"` // why the case lies outside the calibration data
	// Provisional is missing under the thresholds guarantee, whose numbers are not bounds.
	Provisional map[string]conformal.Number `json:"provisional_bounds,omitempty"`
	Margins     map[string]conformal.Number `json:"margins,omitempty"` // positive where a target clears

	// The round's artifacts, as keys of .npz files in the store.
	Measurements Blob `json:"measurements,omitempty"`
	Estimate     Blob `json:"estimate,omitempty"` // "estimate" and "sd"
	Accuracy     Blob `json:"accuracy,omitempty"`
}

// A Question is what an ask-and-tell run waits to have measured.
type Question struct {
	// Round counts from 1, and names the question in its answer. It is 0 for the completion of the acquisition.
	Round    int       `json:"round"`
	Actions  []int     `json:"actions"`
	Names    []string  `json:"names"` // of the actions, where they have any
	Key      string    `json:"key"`   // the same whenever this question is asked, and different for every other: measure once for each key
	Deadline time.Time `json:"deadline"`
	Sensors  []string  `json:"sensors,omitempty"` // the exclusive ones that the actions use
}

// A Command is what an operator can tell a run.
type Command string

// The commands.
const (
	Pause   Command = "pause"   // before the next measurement
	Resume  Command = "resume"  // after a pause; after Unsure, measure again
	Approve Command = "approve" // the stop
	Refuse  Command = "refuse"  // the stop, and complete the acquisition
	Stop    Command = "stop"    // after the round under way
	Cancel  Command = "cancel"  // at once
)

// An Event is something that an operator did.
type Event struct {
	At      time.Time `json:"at"`
	By      string    `json:"by"`
	Command Command   `json:"command"`
}
