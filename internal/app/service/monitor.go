package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A Monitor is what the runs under one spec say about whether their calibration still holds.
type Monitor = api.Monitor

// A Use is a spec under which a calibration serves runs. A protocol's targets can change without a new calibration.
type Use struct {
	Spec conformal.Spec `json:"spec"`
	Monitor
}

// Monitor describes a calibration's runs under a spec. Like everything here but a reset, it only reads.
func (s *Service) Monitor(ctx context.Context, c *record.Calibration, spec conformal.Spec) (Monitor, error) {
	uses, err := s.uses(ctx, c, spec)
	if err != nil {
		return Monitor{}, err
	}
	return uses[0].Monitor, nil
}

// Uses monitors a calibration under its own spec, which comes first, and under every other that has had runs.
func (s *Service) Uses(ctx context.Context, c *record.Calibration) ([]Use, error) {
	return s.uses(ctx, c, c.Spec)
}

func (s *Service) uses(ctx context.Context, c *record.Calibration, first conformal.Spec) ([]Use, error) {
	state, replaced, err := s.standing(ctx, c)
	if err != nil {
		return nil, err
	}
	var uses []Use
	for _, spec := range state.Specs(first) {
		m := state.Report(c.ID, spec)
		if replaced {
			m.Replaced, m.Alarm, m.Paused, m.Drift.Alarm = true, "", false, false
		}
		uses = append(uses, Use{spec, m})
	}
	return uses, nil
}

// Alarm reads a calibration's alarm, or its pause. That of a calibration which has been replaced is of no concern.
func (s *Service) Alarm(ctx context.Context, c *record.Calibration) (record.Alarm, error) {
	state, replaced, err := s.standing(ctx, c)
	if err != nil {
		return record.Alarm{}, err
	}
	alarm := record.Alarm{Resets: record.Resets(state)}
	if !replaced {
		alarm.Reason = state.Objection(c.ID)
	}
	return alarm, nil
}

// standing reads a calibration's monitor, and whether an alarm or a pause of it is stale.
func (s *Service) standing(ctx context.Context, c *record.Calibration) (state *monitor.State, replaced bool, err error) {
	state, err = s.Records.Monitor(c.Root()).State(ctx)
	if err != nil || state.Alarm() == nil && state.Paused == nil {
		return state, false, err
	}
	current, err := s.Records.CurrentCalibrations(ctx)
	return state, record.IsReplaced(c, state, current), err
}

// ResetAlarm lets a calibration's runs make claims again, and starts its tests afresh.
func (s *Service) ResetAlarm(ctx context.Context, c *record.Calibration, by string) error {
	_, err := s.Records.Monitor(c.Root()).Append(ctx, "reset "+record.NewToken(), func(e *record.MonitorEvent) error {
		if e.State.Alarm() == nil && e.State.Paused == nil {
			return refuse(ErrConflict, "the alarm of the calibration %s is not on", c.ID)
		}
		e.State.Reset(fmt.Sprintf("%.100s", cmp.Or(by, "someone")), time.Now().UTC())
		return nil
	})
	return err
}

// Doubtful lists the runs whose claims one of a calibration's alarms has put in doubt, in the order in which they ended.
func (s *Service) Doubtful(ctx context.Context, c *record.Calibration, alarm api.Alarm) ([]string, error) {
	log := s.Records.Monitor(cmp.Or(alarm.Inherited, c.Root()))
	events, err := log.Runs(ctx, record.Between(alarm.Since.Event, alarm.Raised.Event))
	ids := []string{}
	for _, event := range slices.DeleteFunc(events, func(e record.MonitorEvent) bool { return !e.Decision.Claimed }) {
		ids = append(ids, event.Run)
	}
	return ids, err
}

// Missed lists up to limit of a calibration's runs whose claims a truth has shown false, latest first.
func (s *Service) Missed(ctx context.Context, c *record.Calibration, limit int) ([]string, error) {
	return s.Records.Monitor(c.Root()).Missed(ctx, limit)
}

// hindsight adds what has been learned of a run since it ended: its truth, and any alarm that puts its claim in doubt.
func (s *Service) hindsight(ctx context.Context, h *record.History, run *Run) error {
	truth, err := h.Run.Truth().Find(ctx)
	if truth != nil {
		run.Truth = &truth.Truth
	}
	if record.IsLost(err) { // the certificate can be shown without it
		err = nil
	}
	decision := h.Monitored()
	if err != nil || decision == nil || h.Certificate.Promise == "" {
		return err
	}
	state, err := h.MonitorLog().State(ctx)
	if alarm := state.Doubts(*decision); err == nil && alarm != nil {
		run.Doubt = fmt.Sprintf("the %s alarm went off soon after it, because %s", alarm.Kind, monitor.Finding(*alarm))
	}
	return err
}
