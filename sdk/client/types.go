package client

import (
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A Start asks for a run.
type Start struct {
	Protocol string `json:"protocol"`       // the name of one that the server was started with
	Data     string `json:"data,omitempty"` // within the server's data roots; empty for a live case
	Case     int    `json:"case,omitempty"`
	ID       string `json:"id,omitempty"` // with an ID, to ask again is harmless
	By       string `json:"by,omitempty"` // who asks, for the run's record
}

// A Command is what an operator can tell a run.
type Command string

// The commands.
const (
	Pause   Command = "pause"   // before the next measurement
	Resume  Command = "resume"  // after a pause, or to have a doubtful measurement taken again
	Approve Command = "approve" // the stop
	Refuse  Command = "refuse"  // the stop, and complete the acquisition
	Stop    Command = "stop"    // after the round under way
	Cancel  Command = "cancel"  // at once
)

// A Summary is a run as a list shows it.
type Summary struct {
	ID       string    `json:"id"`
	Protocol string    `json:"protocol"`
	Case     string    `json:"case"`
	State    string    `json:"state"`   // running, paused, awaiting-approval, unsure, interrupted, ended or damaged
	Outcome  string    `json:"outcome"` // once it has ended
	Cost     float64   `json:"cost"`
	FullCost float64   `json:"full_cost"`
	Unit     string    `json:"unit"`
	Started  time.Time `json:"started"`
}

// A Run is one acquisition, as far as it has come.
type Run struct {
	Summary
	Alarm       string             `json:"alarm"` // why it will claim nothing, if its calibration's alarm was on
	Targets     []conformal.Target `json:"targets"`
	Rounds      []Round            `json:"rounds"`
	Events      []Event            `json:"events"`
	Question    *Question          `json:"question"`    // that it waits to have answered
	Certificate *Certificate       `json:"certificate"` // once it has ended
}

// A Round is a step that has been measured. Its numbers are provisional: only a certificate claims anything.
type Round struct {
	Actions     []int                       `json:"actions"`
	Cost        float64                     `json:"cost"`       // so far
	Completion  bool                        `json:"completion"` // it took all remaining actions
	Provisional map[string]conformal.Number `json:"provisional_bounds"`
	Margins     map[string]conformal.Number `json:"margins"` // positive where a target clears
}

// An Event is something that an operator did.
type Event struct {
	At      time.Time `json:"at"`
	By      string    `json:"by"`
	Command Command   `json:"command"`
}

// A Question is what an ask-and-tell run waits to have measured.
type Question struct {
	Round    int       `json:"round"` // from 1; 0 for the completion of the acquisition
	Actions  []int     `json:"actions"`
	Names    []string  `json:"names"`
	Key      string    `json:"key"` // the same whenever this question is asked: measure once for each key
	Deadline time.Time `json:"deadline"`
}

// A Certificate says what a run claims. The artifact certificate.json has all of it.
type Certificate struct {
	ID        string                      `json:"id"`
	Outcome   string                      `json:"outcome"` // cleared, exhausted, stopped, uncertified or failed
	Reason    string                      `json:"reason"`
	Guarantee conformal.Guarantee         `json:"guarantee"`
	Alpha     float64                     `json:"alpha"`
	Targets   []conformal.Target          `json:"targets"`
	Bounds    map[string]conformal.Number `json:"bounds"`
	Value     []conformal.Number          `json:"value"` // the estimate, if it is at most 8 real numbers
	Promise   string                      `json:"promise"`
	Caveats   []string                    `json:"caveats"`
	Cost      float64                     `json:"cost"`
	FullCost  float64                     `json:"full_cost"`
}

// An Artifact is a file of a run.
type Artifact struct {
	Name string `json:"name"`
}
