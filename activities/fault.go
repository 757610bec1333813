package activities

import (
	"context"
	"errors"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A FaultKind says why an activity gave up.
type FaultKind string

// The kinds of fault.
const (
	BadInput FaultKind = "bad-input"
	Withheld FaultKind = "withheld"
	Broken   FaultKind = "broken" // a plugin, a worker or a stored blob
	// Outage is a store that keeps failing. Nothing that is measured could be kept, so a run does not fall back.
	Outage   FaultKind = "outage"
	Unserved FaultKind = "unserved"
	// Ended is a step that the store says is no longer wanted.
	Ended FaultKind = "ended"
	// Behind is a store that lacks what this execution has seen stored, as after it was restored from a copy.
	Behind FaultKind = "behind"
	// TakenOver is a run that another home has gone on with.
	TakenOver FaultKind = "taken-over"
)

var (
	errEnded     = errors.New("the run has ended")
	errBehind    = errors.New("the store lacks a step that the run has taken")
	errTakenOver = errors.New("another home has taken the run over")
)

// A Fault is an activity's error as a workflow sees it.
type Fault struct {
	Kind FaultKind
	// Message is in the store, since it may name a file, and so a patient. Text is used where it cannot.
	Message record.Blob `json:",omitempty"`
	Text    string      `json:",omitempty"`
	// Measured says that the activity had stored its measurement, so the instrument is not at fault.
	Measured bool `json:",omitempty"`
}

// FaultOf classifies the error of an activity or a workflow. No error is the zero Fault.
func FaultOf(err error) Fault {
	if err == nil {
		return Fault{}
	}
	timeout, timedOut := errors.AsType[*temporal.TimeoutError](err)
	failure, failed := errors.AsType[*temporal.ApplicationError](err)
	var fault Fault
	switch {
	case timedOut && timeout.TimeoutType() == enums.TIMEOUT_TYPE_SCHEDULE_TO_START:
		return Fault{Kind: Unserved, Text: `no worker serves the plugin's task queue; start one with "suffice worker --queue"`}
	case failed && failure.Details(&fault) == nil:
		return fault
	case failed:
		return Fault{Kind: Broken, Text: failure.Message()}
	}
	return Fault{Kind: Broken, Text: err.Error()}
}

// Explain turns a fault back into the error that caused it.
func (f Fault) Explain(ctx context.Context, records record.Records) error {
	if f.Message != "" {
		text, err := records.Bytes(ctx, f.Message)
		if err != nil {
			return err
		}
		f.Text = string(text)
	}
	if f.Kind == BadInput {
		return input.Errorf("%s", f.Text)
	}
	return errors.New(f.Text)
}
