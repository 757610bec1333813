package activities

import (
	"context"
	"fmt"
	"time"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Renewal says that a study's cases are the audited runs of a calibration.
type Renewal struct {
	Plan monitor.Plan
	record.Renewal
	// Replaces is the calibration in use.
	Replaces string
	// Recorded says that the runs are the cases of a stream, which are not in the store.
	Recorded bool
}

// RenewalStudy is the plan of a calibration like c, on the runs of a monitor's plan.
func RenewalStudy(c *record.Calibration, spec conformal.Spec, baseline *monitor.Baseline, plan monitor.Plan) Study {
	origin := record.Renewal{Of: c.Root(), Cases: c.Cases(), Block: baseline.Block, Since: plan.Since}
	if c.Renewal != nil {
		origin.Cases, origin.Block = c.Renewal.Cases, c.Renewal.Block
	}
	unlearned := make([]record.Blob, len(c.Pipeline.Fitters()))
	study := Study{
		Protocol: c.Protocol, Pipeline: withLearned(c.Pipeline, unlearned), Fingerprint: c.Fingerprint, Spec: spec,
		Data: "the audited runs", Renewal: &Renewal{Plan: plan, Renewal: origin, Replaces: c.ID},
	}
	study.Pipeline.Stratum = "" // each run has its own
	return study
}

// renewalTuning is the share of a renewal's runs that tune, or 0 for the usual one. A predictor that is learned from a few
// dozen runs is no better than the samples' own quantile, which needs only a handful, so the rest do more good calibrating.
func renewalTuning(runs int) float64 {
	const handful, plenty = 8, 200
	if runs >= plenty {
		return 0
	}
	return min(handful/float64(runs), 0.15)
}

// inTimeBlock puts the case of a run in a group with its neighbours in time, since a run names no subject.
func (r *Renewal) inTimeBlock(recording plugin.Recording, run int) plugin.Recording {
	recording.Group, recording.Time = fmt.Sprintf("runs from %09d", run/r.Block*r.Block), float64(run)
	return recording
}

// listRuns gives the runs of a renewal as recordings.
func (a *Activities) listRuns(ctx context.Context, renewal *Renewal) ([]plugin.Recording, error) {
	events, err := a.records.Monitor(renewal.Of).Runs(ctx, renewal.Plan.Runs)
	if err != nil {
		return nil, err
	}
	stored := a.storedRuns()
	var recordings []plugin.Recording
	for _, event := range events {
		run, err := stored.ofEvent(ctx, event)
		if err != nil {
			return nil, err
		}
		if run != nil && !run.Truth.Value.IsZero() {
			recording := plugin.Recording{Source: plugin.Source{Run: event.Run}, Name: event.Run, Digest: run.content}
			recordings = append(recordings, renewal.inTimeBlock(recording, event.Decision.Run))
		}
	}
	if len(recordings) == 0 {
		return nil, input.Errorf("the audited runs have been deleted")
	}
	return split.Distinct(recordings), nil
}

// renew puts a renewal in the place of the calibration in use, and ends the alarm.
func (a *Activities) renew(ctx context.Context, c *record.Calibration, renewal *Renewal) error {
	if _, err := a.records.RuleFor(ctx, c, c.Spec); err != nil {
		return err
	}
	log, current := a.records.Monitor(renewal.Of), a.records.Current(c.Protocol, c.Fingerprint)
	state, err := log.State(ctx)
	if err != nil {
		return err
	}
	id, err := current.Get(ctx)
	if err != nil {
		return err
	}
	if id != c.ID && (id != renewal.Replaces || !state.Wants(renewal.Plan)) {
		return input.Errorf("a reset or another calibration has overtaken it")
	}
	// In this order, an interruption leaves the alarm on and the renewal due.
	if err := current.Put(ctx, c.ID); err != nil {
		return err
	}
	_, err = log.Append(ctx, "renewal "+c.ID, func(e *record.MonitorEvent) error {
		e.State.Renew(renewal.Plan, c.ID, renewal.Replaces, renewal.Cases, time.Now().UTC())
		return nil
	})
	return err
}
