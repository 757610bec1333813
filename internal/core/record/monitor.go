package record

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"
)

// A Trace is what one run adds to the monitoring of its calibration.
type Trace struct {
	Key     string // set on reading
	Case    string // the same for runs that replay one recording
	Rule    Blob
	Drift   float64
	Covered *bool // of an audited run
}

// An Alarm says whether a calibration's runs may claim anything.
type Alarm struct {
	// Reason is empty while they may.
	Reason string `json:"reason,omitempty"`
	// After is the key of the last trace that no longer counts towards the alarm.
	After string `json:"after,omitempty"`
	// Audits keeps, by rule, whether the latest audits up to that key held. Audits are few, so they count for longer.
	Audits map[Blob][]bool `json:"audits,omitempty"`
	Resets []Reset         `json:"resets,omitempty"`
}

// A Reset is a person's word that an alarm no longer applies.
type Reset struct {
	At time.Time `json:"at"`
	By string    `json:"by"`
}

// PutTrace adds a run's trace. It is all in its key, so that one listing reads thousands.
func (r Records) PutTrace(ctx context.Context, request *Request, t Trace) error {
	covered := "unaudited"
	if t.Covered != nil {
		covered = strconv.FormatBool(*t.Covered)
	}
	drift := strings.ReplaceAll(strconv.FormatFloat(t.Drift, 'g', -1, 64), "+", "")
	return r.Store.Put(ctx, fmt.Sprintf("%s%s/%019d=%s=%s=%s=%s=%s", monitorPrefix, request.Calibration,
		request.Started.UnixNano(), request.Token, t.Case, path.Base(string(t.Rule)), drift, covered), nil)
}

// Traces reads a calibration's traces past a key, in the order in which their runs started. They outlast the runs.
func (r Records) Traces(ctx context.Context, calibration, after string) ([]Trace, error) {
	var traces []Trace
	for entry, err := range r.Store.List(ctx, monitorPrefix+calibration+"/", after) {
		if err != nil {
			return nil, err
		}
		fields := strings.Split(entry.Key, "=")
		if len(fields) != 6 {
			return nil, fmt.Errorf("%s in the store is not a trace of a run", entry.Key)
		}
		t := Trace{Key: entry.Key, Case: fields[2], Rule: Blob(sharedPrefix + fields[3])}
		if t.Drift, err = strconv.ParseFloat(fields[4], 64); err != nil {
			return nil, fmt.Errorf("reading %s: %w", entry.Key, err)
		}
		if covered, err := strconv.ParseBool(fields[5]); err == nil {
			t.Covered = &covered
		}
		traces = append(traces, t)
	}
	return traces, nil
}

// InheritAlarm turns a new calibration's alarm on, if it is on for one of its protocol that was made from the same cases.
func (r Records) InheritAlarm(ctx context.Context, c *Calibration) error {
	others, err := r.CurrentCalibrations(ctx)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.Protocol != c.Protocol || other.Data != c.Data || other.ID == c.ID {
			continue
		}
		alarm, err := r.Alarm(other.ID).Get(ctx)
		if err != nil && !IsMissing(err) {
			return err
		}
		if alarm.Reason != "" {
			return r.Alarm(c.ID).Put(ctx, Alarm{Reason: alarm.Reason, Resets: alarm.Resets})
		}
	}
	return nil
}
