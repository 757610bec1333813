package service

import (
	"context"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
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
	rule, _, err := s.Rule(ctx, c, spec)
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
	summary.Monitor, err = s.Monitor(ctx, c, spec)
	return summary, err
}
