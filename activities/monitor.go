package activities

import (
	"context"
	"math"
	"time"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// monitor counts a run whose rounds have ended, and decides whether it may claim. Every worker adds to one log, so
// the decision allows for every run that ended before.
func (a *Activities) monitor(ctx context.Context, r *run, ending record.Ending) (*monitor.Decision, error) {
	request, log := &r.request, r.history.MonitorLog()
	baseline, err := a.baseline(ctx, request.Calibration, request.Rule)
	if err != nil {
		return nil, err
	}
	ended := monitor.Run{
		Calibration: request.Calibration, Spec: request.Spec, Claims: r.history.Claims(ending.Outcome), Alarm: request.Alarm,
		Chance: request.Oversight.Audit, Spared: request.AuditChance() == 0, Drawn: request.Audited && request.Alarm == "",
	}
	if ended.Signals, err = a.signals(ctx, r); err != nil {
		return nil, err
	}
	event, err := log.Append(ctx, "run "+request.Token, func(e *record.MonitorEvent) (err error) {
		if ended.Repeat, err = r.history.IsRepeat(ctx, "signals", e.State.Epoch); err != nil {
			return err
		}
		ended.At = time.Now().UTC()
		e.Run, e.Token, e.Decision = r.ID, request.Token, new(e.State.End(baseline, ended))
		return nil
	})
	return event.Decision, err
}

// baseline gives that of one of a calibration's rules.
func (a *Activities) baseline(ctx context.Context, calibration string, rule record.Blob) (*monitor.Baseline, error) {
	key := "the baseline of " + record.Blob(calibration) + rule
	if kept, ok := a.decoded.Get(key); ok {
		return kept.(*monitor.Baseline), nil
	}
	baseline, err := a.records.Baseline(ctx, calibration, rule)
	if err == nil {
		a.decoded.Add(key, baseline)
	}
	return baseline, err
}

// signals are those of the rounds that the run would have had with no correction. A run that a fault cut short has
// none, since no case of the calibration was.
func (a *Activities) signals(ctx context.Context, r *run) (monitor.Signals, error) {
	rule, err := decode[conformal.Rule](ctx, a, r.request.Rule)
	if err != nil {
		return nil, err
	}
	decided := r.history.Decided()
	for last, step := range decided {
		reading := step.Assessment.Reading
		isLast := last == len(r.request.Pipeline.Rounds)-1
		if isLast || reading.Unusual != "" || rule.Stop().Check(last, reading).Cleared {
			return r.signals(ctx, decided[:last+1])
		}
	}
	return nil, nil
}

func (r *run) signals(ctx context.Context, rounds []record.Step) (monitor.Signals, error) {
	last := rounds[len(rounds)-1].Assessment
	trace := monitor.Trace{Metrics: r.request.Pipeline.MetricNames(), Features: r.request.Features, Drift: last.Reading.Drift}
	var err error
	if trace.Rounds, err = r.observations(ctx, len(rounds)); err != nil {
		return nil, err
	}
	objection, err := r.history.Objection(ctx, len(rounds)-1)
	if err != nil {
		return nil, err
	}
	if objection != "" || last.Reading.Unusual != "" { // the furthest of all, as in the calibration
		trace.Drift = math.MaxFloat64
	}
	for _, step := range rounds {
		trace.Levels = append(trace.Levels, step.Assessment.Levels)
	}
	return trace.Signals(), nil
}

// levelsOf gives the readings of the step that has just been assessed.
func levelsOf(a *round.Acquisition, step record.Step) []round.Level {
	return round.Levels(a.Case, a.Measured, len(a.Measured.Actions)-len(step.Actions), a.Posterior)
}
