package service

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A Monitor is what the runs under one rule say about whether it still holds.
type Monitor struct {
	Runs    int `json:"runs"`
	Audited int `json:"audited"` // cases that were checked against the truth
	// Coverage is the share of the audited cases whose claims held; nil if there are none.
	Coverage *float64 `json:"coverage"`
	// CoverageInterval is Clopper and Pearson's, at 95 %. It takes the cases for independent.
	CoverageInterval [2]float64 `json:"coverage_interval"`
	// Drift is the test of the runs that count towards the alarm.
	Drift conformal.DriftState `json:"drift"`
	// Alarm is why runs claim nothing, under any rule of the calibration; empty if they may.
	Alarm string `json:"alarm,omitempty"`
}

// A Use is a spec under which a calibration serves runs. A protocol's targets can change without a new calibration.
type Use struct {
	Spec conformal.Spec `json:"spec"`
	Monitor
}

// Monitor reads the traces that the runs of a calibration and a spec have left.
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
	blob, err := s.Records.RuleFor(ctx, c, first)
	if err != nil {
		return nil, err
	}
	alarm, err := s.Alarm(ctx, c)
	if err != nil {
		return nil, err
	}
	traces, err := s.Records.Traces(ctx, c.ID, "")
	if err != nil {
		return nil, err
	}
	histories, err := s.histories(ctx, traces, blob)
	uses := make([]Use, len(histories))
	for i, h := range histories {
		uses[i] = Use{h.rule.Spec(), h.monitor(alarm)}
	}
	return uses, err
}

// A history is the traces of the runs under one rule.
type history struct {
	blob   record.Blob
	rule   *conformal.Rule
	traces []record.Trace
}

// histories sorts traces by rule. The rules that are named come first, even if they have none.
func (s *Service) histories(ctx context.Context, traces []record.Trace, blobs ...record.Blob) ([]history, error) {
	byRule := map[record.Blob][]record.Trace{}
	for _, trace := range traces {
		if byRule[trace.Rule] = append(byRule[trace.Rule], trace); !slices.Contains(blobs, trace.Rule) {
			blobs = append(blobs, trace.Rule)
		}
	}
	histories := make([]history, len(blobs))
	for i, blob := range blobs {
		histories[i].blob, histories[i].traces = blob, byRule[blob]
		if err := s.Records.JSON(ctx, blob, &histories[i].rule); err != nil {
			return nil, err
		}
	}
	return histories, nil
}

// evidence gives the drift and the audits of the traces past a key. A recording that is replayed again adds none.
func (h history) evidence(after string) (drift []float64, covered []bool) {
	seen, audited := map[string]bool{}, map[string]bool{}
	for _, trace := range h.traces {
		if trace.Key > after && !seen[trace.Case] {
			drift, seen[trace.Case] = append(drift, trace.Drift), true
		}
		if trace.Key > after && !audited[trace.Case] && trace.Covered != nil {
			covered, audited[trace.Case] = append(covered, *trace.Covered), true
		}
	}
	return drift, covered
}

func (h history) monitor(alarm record.Alarm) Monitor {
	drift, _ := h.evidence(alarm.After)
	_, covered := h.evidence("")
	m := Monitor{Runs: len(h.traces), Audited: len(covered), CoverageInterval: [2]float64{0, 1}, Drift: h.rule.Drift(drift), Alarm: alarm.Reason}
	if audited := float64(m.Audited); audited > 0 {
		m.Coverage = new(float64(len(slices.DeleteFunc(covered, func(held bool) bool { return !held }))) / audited)
		m.CoverageInterval = conformal.RateInterval(*m.Coverage, audited)
	}
	return m
}
