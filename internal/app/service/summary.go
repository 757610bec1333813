package service

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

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
	Strata      []string     `json:"strata,omitempty"`
	// ProvesCleared says that the groups sufficed to prove the error among cleared runs.
	ProvesCleared bool            `json:"proves_cleared"`
	Renewal       *record.Renewal `json:"renewal,omitempty"`

	// What runs cost on the tuning cases is an estimate, the same as that of "suffice thresholds".
	TuningClearedRate float64 `json:"tuning_cleared_rate"`
	TuningMeanCost    float64 `json:"tuning_mean_cost"`
	FullCost          float64 `json:"full_cost"`

	Monitor Monitor `json:"monitor"`
	// Doubtful lists the runs whose claims the latest alarm put in doubt.
	Doubtful []string `json:"doubtful,omitempty"`
}

// Summarise describes a calibration under a spec.
func (s *Service) Summarise(ctx context.Context, c *record.Calibration, spec conformal.Spec) (CalibrationSummary, error) {
	summary := CalibrationSummary{
		ID: c.ID, Protocol: c.Protocol, Created: c.Created, Fingerprint: c.Fingerprint.String(),
		Training: c.Training, Tuning: c.Tuning, Calibration: c.Calibration, Caveats: c.Caveats, Scores: c.Scores, Renewal: c.Renewal,
		Geometries: c.GeometryNames(),
	}
	rule, _, err := s.Rule(ctx, c, spec)
	if err != nil {
		return summary, err
	}
	summary.Spec, summary.Predictor = spec, rule.Predictor()
	tuning, _, err := s.Records.Scores(ctx, c)
	if err != nil {
		return summary, err
	}
	e, err := conformal.EstimateCost(tuning, c.Suited(spec))
	if err != nil {
		return summary, err
	}
	summary.TuningClearedRate, summary.TuningMeanCost = e.ClearedRate, e.MeanCost
	for _, one := range tuning.Cases {
		summary.FullCost += one.FullCost
	}
	summary.FullCost /= float64(len(tuning.Cases))
	summary.ProvesCleared = rule.Stop().ClearedConfidence > 0
	summary.Strata = slices.Sorted(maps.Keys(rule.Stop().Strata))
	summary.Monitor, err = s.Monitor(ctx, c, spec)
	if alarms := summary.Monitor.Alarms; len(alarms) > 0 {
		summary.Doubtful, err = s.Doubtful(ctx, c, alarms[len(alarms)-1])
	}
	return summary, err
}

// NamedCalibration finds the newest calibration of the protocol with a name, or else the one with that ID.
func (s *Service) NamedCalibration(ctx context.Context, name string) (*record.Calibration, error) {
	current, err := s.Records.CurrentCalibrations(ctx)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(current, func(c record.Calibration) bool { return c.Protocol == name }); at >= 0 {
		return &current[at], nil
	}
	c, err := s.Calibration(ctx, name)
	if input.IsError(err) {
		return nil, refuse(ErrNotFound, `%q is no file, and no calibration has that name or ID; "suffice calibrations list" shows those that there are`, name)
	}
	return c, err
}
