package service

import (
	"context"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A Monitor is what the runs under one rule say about whether it still holds.
type Monitor struct {
	Runs    int `json:"runs"`
	Audited int `json:"audited"` // runs that were checked against the truth
	// Coverage is the share of the audited runs whose claims held; nil if there are none.
	Coverage *float64 `json:"coverage"`
	// CoverageInterval is Clopper and Pearson's, at 95 %. It takes the runs for independent.
	CoverageInterval [2]float64           `json:"coverage_interval"`
	Drift            conformal.DriftState `json:"drift"`
}

// Monitor reads the traces that the runs of a calibration and a spec have left.
func (s *Service) Monitor(ctx context.Context, c *record.Calibration, spec conformal.Spec) (Monitor, error) {
	rule, blob, err := s.Rule(ctx, c, spec)
	if err != nil {
		return Monitor{}, err
	}
	return s.monitor(ctx, rule, blob)
}

// A Use is a spec under which a calibration serves runs. A protocol's targets can change without a new calibration.
type Use struct {
	Spec conformal.Spec `json:"spec"`
	Monitor
}

// Uses monitors a calibration under its own spec, which comes first, and under every other that has had runs.
func (s *Service) Uses(ctx context.Context, c *record.Calibration) ([]Use, error) {
	_, own, err := s.Rule(ctx, c, c.Spec)
	if err != nil {
		return nil, err
	}
	blobs, err := s.Records.Rules(ctx, c.ID)
	if err != nil {
		return nil, err
	}
	var uses []Use
	for _, blob := range append([]record.Blob{own}, slices.DeleteFunc(blobs, func(b record.Blob) bool { return b == own })...) {
		rule := new(conformal.Rule)
		if err := s.Records.JSON(ctx, blob, rule); err != nil {
			return nil, err
		}
		monitor, err := s.monitor(ctx, rule, blob)
		if err != nil {
			return nil, err
		}
		if blob == own || monitor.Runs > 0 {
			uses = append(uses, Use{rule.Spec(), monitor})
		}
	}
	return uses, nil
}

func (s *Service) monitor(ctx context.Context, rule *conformal.Rule, blob record.Blob) (Monitor, error) {
	traces, err := s.Records.Traces(ctx, blob)
	if err != nil {
		return Monitor{}, err
	}
	m := Monitor{Runs: len(traces), CoverageInterval: [2]float64{0, 1}}
	var drift []float64
	var covered, missed float64
	seen := map[float64]bool{}
	for _, trace := range traces {
		if !seen[trace.Drift] { // a recording that is replayed again is no further evidence of drift
			drift, seen[trace.Drift] = append(drift, trace.Drift), true
		}
		switch {
		case trace.Covered == nil:
		case *trace.Covered:
			covered++
		default:
			missed++
		}
	}
	m.Drift, m.Audited = rule.Drift(drift), int(covered+missed)
	if m.Audited > 0 {
		m.Coverage = new(covered / (covered + missed))
		m.CoverageInterval = conformal.RateInterval(*m.Coverage, covered+missed)
	}
	return m, nil
}

// A CalibrationSummary is a calibration under one spec, for people.
type CalibrationSummary struct {
	ID          string    `json:"id"`
	Protocol    string    `json:"protocol"`
	Created     time.Time `json:"created"`
	Fingerprint string    `json:"fingerprint"`
	conformal.Spec
	Training    record.Count `json:"training"`
	Tuning      record.Count `json:"tuning"`
	Calibration record.Count `json:"calibration"`
	Geometries  []string     `json:"geometries"`
	Caveats     []string     `json:"caveats,omitempty"`
	Scores      record.Blob  `json:"scores"` // the key of its SCORES.npz in the store

	// What runs cost on the tuning cases is a rough guide only, since the predictor was fitted to them.
	TuningClearedRate float64 `json:"tuning_cleared_rate"`
	TuningMeanCost    float64 `json:"tuning_mean_cost"`
	FullCost          float64 `json:"full_cost"`

	Monitor Monitor `json:"monitor"`
}

// Summarise describes a calibration under a spec.
func (s *Service) Summarise(ctx context.Context, c *record.Calibration, spec conformal.Spec) (CalibrationSummary, error) {
	summary := CalibrationSummary{
		ID: c.ID, Protocol: c.Protocol, Created: c.Created, Fingerprint: c.Fingerprint.String(),
		Training: c.Training, Tuning: c.Tuning, Calibration: c.Calibration, Caveats: c.Caveats, Scores: c.Scores,
	}
	for _, geometry := range c.Geometries {
		summary.Geometries = append(summary.Geometries, geometry.Name)
	}
	rule, blob, err := s.Rule(ctx, c, spec)
	if err != nil {
		return summary, err
	}
	summary.Spec, summary.Predictor = spec, rule.Predictor()
	tuning, _, err := s.Records.Scores(ctx, c)
	if err != nil {
		return summary, err
	}
	e, err := rule.Evaluate(tuning)
	if err != nil {
		return summary, err
	}
	summary.TuningClearedRate, summary.TuningMeanCost, summary.FullCost = e.ClearedRate, e.MeanCost, e.FullCost
	summary.Monitor, err = s.monitor(ctx, rule, blob)
	return summary, err
}
