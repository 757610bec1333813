package activities

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// mostRetried limits the runs that a new calibration is tested against.
const mostRetried = 1000

// startMonitor opens the log of a calibration that someone has made. If one that it succeeds has a pause, or an alarm that
// nobody reset, the new one inherits it, unless it finds ordinary the runs that raised it. Rule is empty if it has none.
func (a *Activities) startMonitor(ctx context.Context, c *record.Calibration, rule record.Blob) error {
	current, err := a.records.CurrentCalibrations(ctx)
	if err != nil {
		return err
	}
	var inherited *api.Alarm
	for _, earlier := range current {
		succeeds := earlier.Protocol == c.Protocol || earlier.Data == c.Data // a new name for the same cases is no evidence
		if !succeeds || earlier.ID == c.ID || inherited != nil {
			continue
		}
		state, err := a.records.Monitor(earlier.Root()).State(ctx)
		if err != nil {
			return err
		}
		alarm, found := state.Heritable()
		if !found || record.IsReplaced(&earlier, state, current) {
			continue
		}
		alarm.Inherited = cmp.Or(alarm.Inherited, earlier.Root())
		explained, err := a.explains(ctx, c, rule, alarm)
		if err != nil {
			return err
		}
		if !explained {
			inherited = &alarm
		}
	}
	_, err = a.records.Monitor(c.ID).Append(ctx, "calibration "+record.NewToken(), func(e *record.MonitorEvent) error {
		e.State.Calibrated(c.ID, inherited, time.Now().UTC())
		return nil
	})
	return err
}

// explains plays the runs that raised an alarm under a new calibration, as far as their measurements go.
func (a *Activities) explains(ctx context.Context, c *record.Calibration, blob record.Blob, alarm api.Alarm) (bool, error) {
	if blob == "" {
		return false, nil
	}
	rule, err := decode[conformal.Rule](ctx, a, blob)
	if err != nil {
		return false, err
	}
	first := max(alarm.Since.Event, alarm.Raised.Event-mostRetried)
	events, err := a.records.Monitor(alarm.Inherited).Runs(ctx, record.Between(first, alarm.Raised.Event))
	if err != nil {
		return false, err
	}
	var runs []monitor.Run
	var covered []*bool
	stored, untested := a.storedRuns(), 0
	for _, event := range events {
		run, err := stored.ofEvent(ctx, event)
		if err != nil {
			return false, err
		}
		if run == nil {
			untested++
			continue
		}
		if _, unseen := c.Geometry(run.Case.Geometry); unseen != nil { // the new calibration will claim nothing of such cases
			continue
		}
		signals, held, err := a.retry(ctx, c, rule, run)
		if isOutage(err) || ctx.Err() != nil {
			return false, cmp.Or(err, ctx.Err())
		}
		if err != nil {
			untested++
			continue
		}
		runs, covered = append(runs, monitor.Run{Spec: c.Spec, Signals: signals}), append(covered, held)
	}
	if 2*untested >= len(events) {
		return a.isMostlyNew(ctx, c, alarm.Inherited)
	}
	baseline, err := a.baseline(ctx, c.ID, blob)
	if err != nil {
		return false, err
	}
	return monitor.Explains(baseline, runs, covered), nil
}

// retry plays a stored run again. Covered is nil unless the run has its truth.
func (a *Activities) retry(ctx context.Context, c *record.Calibration, rule *conformal.Rule, run *storedRun) (_ monitor.Signals, covered *bool, err error) {
	// What the run did not measure is no outage.
	follow := func(r round.Rollout) (conformal.Result, bool, error) {
		for i := range r.Scores.Checks {
			r.Scores.Checks[i].Down = 0
		}
		r.Scores.Stratum = ""
		return rule.Follow(r.Scores, rule.Stop())
	}
	rollout, err := a.player(&c.Pipeline).RolloutUntil(ctx, run.Case, run.Truth, round.FromMemory(run.Measured), func(r round.Rollout) bool {
		_, ended, err := follow(r)
		return ended || err != nil || len(r.Actions) == len(run.Measured.Actions)
	})
	if err != nil {
		return nil, nil, err
	}
	result, ended, err := follow(rollout)
	if err != nil {
		return nil, nil, err
	}
	if ended && !run.Truth.Value.IsZero() {
		covered = &result.Covered
	}
	return monitor.TraceOf(c.Pipeline.MetricNames(), c.Features, rollout.Scores, rollout.Levels, result).Signals(), covered, nil
}

// isMostlyNew is the evidence that is left once the runs are gone: whether most of a calibration's cases are new to another.
func (a *Activities) isMostlyNew(ctx context.Context, c *record.Calibration, than string) (bool, error) {
	var now, before record.Seen
	earlier, err := a.records.Calibration(than).Get(ctx)
	if err == nil {
		err = cmp.Or(a.records.JSON(ctx, c.Seen, &now), a.records.JSON(ctx, earlier.Seen, &before))
	}
	if record.IsLost(err) {
		return false, nil
	}
	fresh := slices.DeleteFunc(now.Digests, func(digest string) bool {
		_, old := slices.BinarySearch(before.Digests, digest)
		return old
	})
	return 2*len(fresh) > c.Cases(), err
}
