package record

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// TruthArray names the truth itself among its arrays. The others are what metrics need besides.
const TruthArray = "truth"

// A Truth is stored with its run, whether an instrument or a person gave it. It changes no certificate.
type Truth struct {
	api.Truth
	// Counted says that the monitor has heard of it.
	Counted bool `json:"counted,omitempty"`
}

// Truth is the place of the run's truth.
func (r Run) Truth() Document[Truth] { return Document[Truth]{r.Store, r.key("truth.json")} }

// ReadTruth reads the arrays of a truth.
func (r Records) ReadTruth(ctx context.Context, t Truth) (plugin.Truth, error) {
	arrays, err := r.Bundle(ctx, t.Arrays)
	value := arrays[TruthArray]
	delete(arrays, TruthArray)
	return plugin.Truth{Value: value, Extra: arrays}, err
}

// Monitored is the monitor's decision on the run; nil if it has made none.
func (h *History) Monitored() *monitor.Decision {
	if h.Status.Ending == nil {
		return nil
	}
	return h.Status.Ending.Monitor
}

// Audited reports whether the run is completed and checked, whatever its rounds say. It also gives the reason for
// that, unless it is chance.
func (h *History) Audited() (audited bool, withheld string) {
	if d := h.Monitored(); d != nil {
		return d.Audited, d.Withheld
	}
	return h.Request.Audited, h.Request.Alarm
}

// MonitorLog is that of the monitor which the run answers to.
func (h *History) MonitorLog() MonitorLog { return h.Run.Monitor(h.Request.Monitor()) }

// IsRepeat reports whether another run has replayed the same recording since the monitor's tests last started
// afresh, and shown the same: its "signals" or its "truth". A live case is never a repeat.
func (h *History) IsRepeat(ctx context.Context, shown string, epoch int) (bool, error) {
	if !h.Request.IsReplay() {
		return false, nil
	}
	// Two cases can read alike in their first round, and then their places in their files tell them apart.
	first, file := h.Rounds[0], cmp.Or(h.Opened.Stamp, h.Opened.Content, h.Opened.Name)
	return h.MonitorLog().IsRepeat(ctx, h.Request.Token, shown, epoch, file, h.Opened.Source.Index, path.Base(string(first.Values)))
}

// Claim is the audit of a run whose rounds have ended, but for the truth, and the estimate that it is about.
func (h *History) Claim(ctx context.Context) (audit Audit, about Certificate, err error) {
	if audited, _ := h.Audited(); audited && h.Status.Ending != nil {
		about, err = h.Unaudited(ctx)
	} else if h.Certificate != nil {
		about = *h.Certificate
	}
	return Audit{Outcome: about.Outcome, Cost: about.Cost, Bounds: about.Bounds}, about, err
}

// Judge compares a truth with what the run claimed, or would have claimed but for its audit.
func (h *History) Judge(ctx context.Context, player round.Player, truth plugin.Truth) (Audit, error) {
	audit, about, err := h.Claim(ctx)
	if err != nil {
		return audit, err
	}
	covered := true
	if about.Estimate == "" {
		audit.Covered = &covered
		return audit, nil
	}
	c, caseErr := h.Run.Case(ctx, h.Opened.Case)
	result, err := h.Run.Bundle(ctx, about.Estimate)
	if err := errors.Join(caseErr, err); err != nil {
		return audit, err
	}
	accuracy, err := player.Accuracy(ctx, c, result["estimate"], truth)
	if err != nil {
		return audit, err
	}
	metrics := h.Request.Pipeline.MetricNames()
	audit.Truth, audit.Covered = map[string]conformal.Number{}, &covered
	for _, target := range h.Request.Spec.Targets {
		value := accuracy[slices.Index(metrics, target.Metric)]
		audit.Truth[target.Metric] = conformal.Number(value)
		// Without a bound the claim is about the threshold. An infinite bound claims nothing.
		bound, bounded := audit.Bounds[target.Metric]
		if bounded {
			target.Threshold = float64(bound)
		}
		claimed := about.Promise != "" && (!bounded || bound.IsFinite())
		if claimed && !target.Met(value) {
			covered = false
		}
	}
	return audit, nil
}

// ErrOtherTruth says that the run has a truth already, which stands.
var ErrOtherTruth = errors.New("it has been given another truth, which stands")

// Learn stores a truth with its audit, and tells the monitor. To give the same truth again is harmless.
func (h *History) Learn(ctx context.Context, baseline *monitor.Baseline, truth plugin.Truth, audit Audit) (api.Truth, error) {
	arrays := array.Bundle{}
	maps.Copy(arrays, truth.Extra)
	arrays[TruthArray] = truth.Value
	blob, err := h.Run.Blobs().PutBundle(ctx, arrays)
	if err != nil {
		return api.Truth{}, err
	}
	audited, _ := h.Audited()
	stored, err := h.Run.Truth().PutIfAbsent(ctx, Truth{Truth: api.Truth{Run: h.Run.ID, Audit: audit, Volunteered: !audited, At: time.Now().UTC(), Arrays: blob}})
	if err == nil && stored.Arrays != blob {
		err = ErrOtherTruth
	}
	decision := h.Monitored()
	if err != nil || stored.Counted || decision == nil {
		return stored.Truth, err
	}
	learned := monitor.Truth{At: stored.At, Run: *decision, Spec: h.Request.Spec, Covered: *stored.Covered, Complete: h.Completion != nil}
	if learned.Repeat, err = h.IsRepeat(ctx, "truth", decision.Epoch); err != nil {
		return stored.Truth, err
	}
	if !learned.Covered {
		if err := h.MonitorLog().noteMiss(ctx, decision.Event, h.Run.ID); err != nil {
			return stored.Truth, err
		}
	}
	_, err = h.MonitorLog().Append(ctx, "truth "+h.Request.Token, func(e *MonitorEvent) error {
		if e.State.Runs >= decision.Run { // or else the log has been lost since
			e.State.Learn(baseline, learned)
			return nil
		}
		return ErrNoChange
	})
	if err != nil && !errors.Is(err, ErrNoChange) {
		return stored.Truth, err
	}
	stored.Counted = true
	return stored.Truth, h.Run.Truth().Put(ctx, stored)
}
