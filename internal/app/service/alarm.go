package service

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// The reasons for an alarm. They go into workflow histories, so they name nothing.
const (
	drifted      = "the drift alarm is on, since recent cases are not like the calibration's; " + remedy
	undercovered = "the coverage alarm is on, since audits found more false claims than alpha allows; " + remedy
	remedy       = `calibrate on recent data, or if the cause is gone run "suffice calibrations reset PROTOCOL"`
)

// Alarm tests a calibration's latest runs. Once on, the alarm stays on under all targets, until it is reset.
func (s *Service) Alarm(ctx context.Context, c *record.Calibration) (record.Alarm, error) {
	document := s.Records.Alarm(c.ID)
	alarm, err := document.Get(ctx)
	if err != nil && !record.IsMissing(err) || alarm.Reason != "" {
		return alarm, err
	}
	traces, err := s.Records.Traces(ctx, c.ID, alarm.After)
	if err != nil {
		return alarm, err
	}
	histories, err := s.histories(ctx, traces)
	if err != nil {
		return alarm, err
	}
	memory := 0
	for _, h := range histories {
		memory = max(memory, h.rule.Memory())
		if drift, covered := h.evidence(""); h.rule.Undercovers(slices.Concat(alarm.Audits[h.blob], covered)) {
			alarm.Reason = undercovered
		} else if h.rule.Drift(drift).Alarm {
			alarm.Reason = drifted
		}
	}
	if alarm.Reason == "" {
		if len(traces) <= 2*memory {
			return alarm, nil
		}
		forget(&alarm, traces[:len(traces)-memory], memory)
	}
	return alarm, document.Put(ctx, alarm)
}

// forget moves an alarm past old traces, or each run would take longer to start than the last.
func forget(alarm *record.Alarm, old []record.Trace, memory int) {
	audits := map[record.Blob][]bool{}
	maps.Copy(audits, alarm.Audits)
	for _, trace := range old {
		if kept := audits[trace.Rule]; trace.Covered != nil {
			audits[trace.Rule] = append(kept[max(len(kept)+1-memory, 0):], *trace.Covered)
		}
	}
	alarm.After, alarm.Audits = old[len(old)-1].Key, audits
}

// ResetAlarm lets a calibration's runs make claims again, and starts its tests afresh.
func (s *Service) ResetAlarm(ctx context.Context, c *record.Calibration, by string) error {
	alarm, err := s.Alarm(ctx, c)
	if err != nil {
		return err
	}
	if alarm.Reason == "" {
		return refuse(ErrConflict, "the alarm of the calibration %s is not on", c.ID)
	}
	traces, err := s.Records.Traces(ctx, c.ID, alarm.After)
	if err != nil {
		return err
	}
	if len(traces) > 0 {
		alarm.After = traces[len(traces)-1].Key
	}
	alarm.Reason, alarm.Audits = "", nil
	alarm.Resets = append(alarm.Resets, record.Reset{At: time.Now().UTC(), By: fmt.Sprintf("%.100s", by)})
	return s.Records.Alarm(c.ID).Put(ctx, alarm)
}
