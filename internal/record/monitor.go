package record

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Trace is what one run adds to the monitoring of its rule.
type Trace struct {
	Run     string
	Drift   float64
	Covered *bool // of an audited run
}

// monitorKey holds a rule's traces. Each trace is all in its key, so that one listing reads thousands.
func monitorKey(rule Blob) string { return monitorPrefix + path.Base(string(rule))[:32] + "/" }

// PutTrace adds a run's trace.
func (r Records) PutTrace(ctx context.Context, rule Blob, started time.Time, t Trace) error {
	covered := "unaudited"
	if t.Covered != nil {
		covered = strconv.FormatBool(*t.Covered)
	}
	drift := strings.ReplaceAll(strconv.FormatFloat(t.Drift, 'g', -1, 64), "+", "")
	return r.Store.Put(ctx, fmt.Sprintf("%s%019d=%s=%s=%s", monitorKey(rule), started.UnixNano(), t.Run, drift, covered), nil)
}

// Rules names the rules that have been derived from a calibration, each once.
func (r Records) Rules(ctx context.Context, calibration string) (rules []Blob, err error) {
	for entry, err := range r.Store.List(ctx, calibrationPrefix+calibration+"/rules/", "") {
		if err != nil {
			return nil, err
		}
		rule, err := Document[Blob]{r.Store, entry.Key}.Get(ctx)
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	slices.Sort(rules)
	return slices.Compact(rules), nil
}

// Traces reads the traces of a rule in the order in which their runs started. They outlast the runs.
func (r Records) Traces(ctx context.Context, rule Blob) ([]Trace, error) {
	var traces []Trace
	for entry, err := range r.Store.List(ctx, monitorKey(rule), "") {
		if err != nil {
			return nil, err
		}
		fields := strings.Split(entry.Key, "=")
		if len(fields) != 4 {
			return nil, fmt.Errorf("%s in the store is not a trace of a run", entry.Key)
		}
		t := Trace{Run: fields[1]}
		if t.Drift, err = strconv.ParseFloat(fields[2], 64); err != nil {
			return nil, fmt.Errorf("reading %s: %w", entry.Key, err)
		}
		if covered, err := strconv.ParseBool(fields[3]); err == nil {
			t.Covered = &covered
		}
		traces = append(traces, t)
	}
	return traces, nil
}
