package record

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/monitor"
)

// A Status is all that has been decided about a run, beside its rounds: by operators, by the clock, and by the run itself.
//
// Each change is a new document with the next number, which only one writer can create. So an approval and its
// deadline, or a stop and a claim, happen in one order for everyone, whichever process or engine goes on with the run.
type Status struct {
	Number int     `json:"number"` // 0 before the first change
	Events []Event `json:"events,omitempty"`
	Paused bool    `json:"paused,omitempty"`
	// Unsure says that the instrument cannot tell whether it took a measurement, and an operator must.
	Unsure bool `json:"unsure,omitempty"`
	// Untaken says that the next measurement is known not to have been taken, whatever became of the run's process.
	Untaken bool `json:"untaken,omitempty"`
	// Approval is set once the run has asked for one.
	Approval *Approval `json:"approval,omitempty"`
	Ending   *Ending   `json:"ending,omitempty"`
	Closing  *Closing  `json:"closing,omitempty"`
	// Home is the identity of the home that has taken the run over, if one has.
	Home string `json:"home,omitempty"`
	// Called asks whether any process still serves the run. One that does clears it.
	Called bool `json:"called,omitempty"`
}

// An Approval is a run's request to stop.
type Approval struct {
	Due    time.Time `json:"due,omitzero"` // zero if it may wait for ever
	Lapsed bool      `json:"lapsed,omitempty"`
}

// An Ending is how a run's rounds ended. An audit, a stop or a failed completion can still take its claim away.
type Ending struct {
	Outcome Outcome `json:"outcome"`
	// Rounds counts those that were decided.
	Rounds int    `json:"rounds"`
	Reason string `json:"reason,omitempty"`
	// BadInput says that the reason lies in the data or the settings.
	BadInput bool `json:"bad_input,omitempty"`
	// Monitor is the monitor's decision, which can make an audit of the run.
	Monitor *monitor.Decision `json:"monitor,omitempty"`
}

// A Closing fixes what the certificate covers. No command is accepted after it.
type Closing struct {
	At        time.Time `json:"at"`
	Rounds    int       `json:"rounds"` // that were measured
	Completed bool      `json:"completed,omitempty"`
	Estimated bool      `json:"estimated,omitempty"` // from the completed acquisition
	Audit     Blob      `json:"audit,omitempty"`
	// Reasons are the faults since the ending. Failed says that the first kept the acquisition from being completed.
	Reasons  []string `json:"reasons,omitempty"`
	Failed   bool     `json:"failed,omitempty"`
	BadInput bool     `json:"bad_input,omitempty"`
}

// State is what the run is doing at a given time, if it has not ended.
func (s Status) State(now time.Time) State {
	switch {
	case s.Stopped() != nil || s.Closing != nil:
		return Running
	case s.Unsure:
		return Unsure
	case s.AwaitsApproval(now):
		return AwaitingApproval
	case s.Paused:
		return Paused
	}
	return Running
}

// AwaitsApproval reports whether an operator may approve or refuse the stop at a given time.
func (s Status) AwaitsApproval(now time.Time) bool {
	if s.Approval == nil || s.Approval.Lapsed || s.Ending != nil || s.Answer() != nil || s.Stopped() != nil {
		return false
	}
	return s.Approval.Due.IsZero() || now.Before(s.Approval.Due)
}

// Answer is an operator's approval or refusal; nil if there is none.
func (s Status) Answer() *Event { return s.last(Approve, Refuse) }

// Stopped is the command that stopped or cancelled the run; nil if there is none.
func (s Status) Stopped() *Event { return s.last(Stop, Cancel) }

// Cancelled reports whether the round under way is to be abandoned.
func (s Status) Cancelled() bool { return s.last(Cancel) != nil }

func (s Status) last(commands ...Command) *Event {
	for _, event := range slices.Backward(s.Events) {
		if slices.Contains(commands, event.Command) {
			return &event
		}
	}
	return nil
}

// maxEvents keeps a status and a certificate small. A stop is accepted past it.
const maxEvents = 200

// Obey applies an operator's command, or says why the run cannot take it.
func (s *Status) Obey(event Event) error {
	if err := s.allow(event); err != nil {
		return err
	}
	s.apply(event)
	return nil
}

func (s *Status) allow(event Event) error {
	state := s.State(event.At)
	var allowed bool
	switch event.Command {
	case Pause:
		allowed = state == Running || state == Paused
	case Resume:
		allowed = state != AwaitingApproval || s.Paused
	case Approve, Refuse:
		allowed = state == AwaitingApproval
	case Stop, Cancel:
		allowed = true
	default:
		return fmt.Errorf("there is no command %q", event.Command)
	}
	firstStop := event.Command == Stop && s.Stopped() == nil
	firstCancel := event.Command == Cancel && !s.Cancelled()
	lapsed := s.Approval != nil && s.Answer() == nil && s.Stopped() == nil && !s.AwaitsApproval(event.At)
	switch {
	case s.Closing != nil:
		return errors.New("it is ending")
	case !allowed && lapsed:
		return fmt.Errorf("it is %s, and the time for an approval has passed", state)
	case !allowed:
		return fmt.Errorf("it is %s", state)
	case len(s.Events) >= maxEvents && !firstStop && !firstCancel:
		return fmt.Errorf("it has had its limit of %d commands, and can only be stopped", maxEvents)
	}
	return nil
}

func (s *Status) apply(event Event) {
	s.Events = append(slices.Clip(s.Events), event)
	switch event.Command {
	case Pause:
		s.Paused = true
	case Resume:
		// An operator who resumes an unsure run vouches that the measurement may be taken again.
		s.Untaken = s.Untaken || s.Unsure
		s.Paused, s.Unsure = false, false
	}
}
