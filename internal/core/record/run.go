package record

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// Completion is the number of the step that takes every remaining action, after the last round that was played.
const Completion = -1

// A Request is everything that a run was started with. It never changes.
type Request struct {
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
	// Alarm is why the run may claim nothing, if its calibration's alarm was on. Such a run is audited.
	Alarm string `json:"alarm,omitempty"`
	// Reset is the latest reset of that alarm.
	Reset *Reset `json:"reset,omitempty"`
	// Shared says that standing workers serve the run. Otherwise the command that started it does.
	Shared bool `json:"shared,omitempty"`
	// Home is the identity of the home that it was started in.
	Home string `json:"home"`
}

// Key is the idempotency key of a step's measurement.
func (r Request) Key(round int) string {
	if round == Completion {
		return r.Token + "-rest"
	}
	return fmt.Sprintf("%s-%d", r.Token, round+1)
}

// Opened is the case of a run.
type Opened struct {
	Name   string        `json:"name"`
	Source plugin.Source `json:"source"`
	Stamp  string        `json:"stamp,omitempty"` // of the source's file
	Case   Case          `json:"case"`
}

// A Question asks a program to measure.
type Question struct {
	Actions  []int     `json:"actions"`
	Deadline time.Time `json:"deadline"`
}

// A Measurement is the result of a round's actions.
type Measurement struct {
	Actions []int     `json:"actions"`
	Values  Blob      `json:"values,omitempty"`
	Ended   time.Time `json:"ended"`
	// Unanswered says that a question's deadline passed. It takes the answer's place, so a late one is refused.
	Unanswered bool `json:"unanswered,omitempty"`
}

// An Assessment is what the sampler and the metrics made of the measurements up to a round.
type Assessment struct {
	// Estimate holds "estimate" and "sd". The completion has nothing else.
	Estimate Blob `json:"estimate"`
	// Observations hold the "accuracy" samples (metric, sample) and "features" of every round up to this one.
	Observations []Blob            `json:"observations,omitempty"`
	State        Blob              `json:"state,omitempty"`
	Reading      conformal.Reading `json:"reading,omitzero"`
	// Next is the policy's choice for the next round.
	Next []int `json:"next,omitempty"`
}

// Status is a run's dealings with its operators.
type Status struct {
	State  State   `json:"state"`
	Events []Event `json:"events,omitempty"`
}

// Index adds the run to the list of runs.
func (r Run) Index(ctx context.Context, started time.Time) error {
	return r.Store.Put(ctx, indexKey(r.ID, started), nil)
}

// RunIDs lists up to limit runs, newest first, from a cursor. The cursor that it returns is empty after the last page.
func (r Records) RunIDs(ctx context.Context, cursor string, limit int) (ids []string, next string, err error) {
	for entry, err := range r.Store.List(ctx, indexPrefix, indexPrefix+cursor) {
		if err != nil {
			return nil, "", err
		}
		if len(ids) == limit {
			return ids, cursor, nil
		}
		cursor = strings.TrimPrefix(entry.Key, indexPrefix)
		_, id, _ := strings.Cut(cursor, "=")
		ids = append(ids, id)
	}
	return ids, "", nil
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
