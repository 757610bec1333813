package record

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// format1Alarm is what version 1 stored of an alarm. It worked the alarm out only when someone looked.
type format1Alarm struct {
	Reason string          `json:"reason"`
	After  string          `json:"after"`  // the key of the last trace that no longer counts
	Audits map[Blob][]bool `json:"audits"` // up to that key, by rule
	Resets []Reset         `json:"resets"`
}

// format1Runs is the traces that runs under one rule left in the keys of empty objects.
type format1Runs struct {
	monitor.Ledger
	drift   []float64
	covered []bool
}

// format1State is where a log starts: with the counts, the resets and the alarm, stored or due, that version 1 left.
func (l MonitorLog) format1State(ctx context.Context) (state monitor.State, err error) {
	stored, err := Document[format1Alarm]{l.Store, calibrationPrefix + l.root + "/alarm.json"}.Get(ctx)
	if errors.Is(err, ErrDamaged) {
		stored.Reason = "it may have been on"
	} else if err != nil && !IsMissing(err) {
		return state, err
	}
	byRule, err := l.format1Traces(ctx, stored.After)
	if err != nil {
		return state, err
	}
	undercovers, drifts := strings.Contains(stored.Reason, "coverage alarm"), stored.Reason != ""
	for _, blob := range slices.Sorted(maps.Keys(byRule)) {
		var rule conformal.Rule
		if err := l.JSON(ctx, blob, &rule); IsLost(err) {
			continue
		} else if err != nil {
			return state, err
		}
		runs := byRule[blob]
		runs.Spec = rule.Spec()
		state.Ledgers = append(state.Ledgers, runs.Ledger)
		undercovers = undercovers || rule.Undercovers(slices.Concat(stored.Audits[blob], runs.covered))
		drifts = drifts || rule.Drift(runs.drift).Alarm
	}
	for _, reset := range stored.Resets {
		alarm := monitor.Unexplained(false)
		alarm.Ended, alarm.ResetBy = &api.Mark{At: reset.At}, reset.By
		state.Alarms = append(state.Alarms, alarm)
	}
	if undercovers || drifts {
		state.Alarms, state.Change = append(state.Alarms, monitor.Unexplained(undercovers)), &api.Mark{}
	}
	return state, nil
}

func (l MonitorLog) format1Traces(ctx context.Context, after string) (map[Blob]*format1Runs, error) {
	byRule, seen, audited := map[Blob]*format1Runs{}, map[string]bool{}, map[string]bool{}
	for entry, err := range l.Store.List(ctx, l.key(""), "") {
		if err != nil {
			return nil, err
		}
		fields := strings.Split(entry.Key, "=") // start, token, case, rule, drift, covered
		if len(fields) != 6 {
			continue
		}
		rule, replay := Blob(sharedPrefix+fields[3]), fields[2]+fields[3]
		if byRule[rule] == nil {
			byRule[rule] = &format1Runs{}
		}
		runs := byRule[rule]
		runs.Runs++
		if drift, err := strconv.ParseFloat(fields[4], 64); err == nil && entry.Key > after && !seen[replay] {
			runs.drift, seen[replay] = append(runs.drift, drift), true
		}
		covered, err := strconv.ParseBool(fields[5])
		if err != nil || audited[replay] {
			continue
		}
		audited[replay] = true
		runs.Audited++
		if !covered {
			runs.Missed++
		}
		if entry.Key > after {
			runs.covered = append(runs.covered, covered)
		}
	}
	return byRule, nil
}
