package service

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A Verification says whether a certificate follows from the run's stored artifacts.
type Verification struct {
	ID          string   `json:"id"`
	Matches     bool     `json:"matches"`
	Differences []string `json:"differences"`
}

// tolerance allows for another processor's rounding.
const tolerance = 1e-4

// Verify derives a certificate again: the rule from the calibration's scores, and each round from its measurements.
// If claimed is nil the stored certificate is checked, and otherwise that copy of it.
func (s *Service) Verify(ctx context.Context, id string, claimed *record.Certificate) (Verification, error) {
	run, request, err := s.find(ctx, id)
	v := verifier{Service: s, run: run, request: request, differences: []string{}}
	if err == nil {
		err = v.verify(ctx, claimed)
	}
	if errors.Is(err, record.ErrDamaged) || record.IsMissing(err) {
		v.differences, err = append(v.differences, err.Error()), nil
	}
	return Verification{id, len(v.differences) == 0, v.differences}, err
}

type verifier struct {
	*Service
	run         record.Run
	request     *record.Request
	differences []string
}

func (v *verifier) expect(holds bool, format string, args ...any) {
	if !holds {
		v.differences = append(v.differences, fmt.Sprintf(format, args...))
	}
}

func (v *verifier) verify(ctx context.Context, claimed *record.Certificate) error {
	c, err := v.run.Certificate().Get(ctx)
	if record.IsMissing(err) {
		return refuse(ErrConflict, "the run %q has no certificate yet", v.run.ID)
	}
	if err != nil {
		return err
	}
	if claimed != nil {
		v.expect(record.Digest(claimed) == record.Digest(c), "the file differs from the stored certificate")
		c = *claimed
	}
	spec := v.request.Spec
	v.expect(c.Alpha == spec.Alpha && c.Guarantee == spec.Guarantee && slices.Equal(c.Targets, spec.Targets), "the targets, alpha or guarantee are not those of the run")
	steps, err := v.run.Steps(ctx)
	if err != nil || len(steps) == 0 {
		v.expect(c.Outcome != record.Cleared && c.Bounds == nil, "it makes a claim, but nothing was measured")
		return err
	}
	all, err := v.run.Acquisition(ctx, steps)
	if err != nil {
		return err
	}
	v.expect(near(c.Cost, all.Cost()), "its cost is %v, but the measurements cost %v", c.Cost, all.Cost())
	result, err := v.run.Bundle(ctx, c.Estimate)
	values, _ := array.Values[float64](result["estimate"])
	same := slices.EqualFunc(c.Value, values, func(a conformal.Number, b float64) bool { return float64(a) == b })
	v.expect(err != nil || c.Value == nil || same, "its value is not its estimate")
	if err != nil || c.Outcome != record.Cleared && c.Bounds == nil {
		return err
	}
	return v.claim(ctx, &c, steps, result["estimate"])
}

func (v *verifier) claim(ctx context.Context, c *record.Certificate, steps []record.Step, estimate array.Array) error {
	rule, err := v.rederiveRule(ctx)
	if err != nil {
		return err
	}
	progress, verdict, err := v.replay(ctx, rule, steps)
	if err != nil {
		return err
	}
	v.expect(verdict.Cleared == (c.Outcome == record.Cleared), "its outcome is %s, but the measurements give cleared = %v", c.Outcome, verdict.Cleared)
	for _, target := range v.request.Spec.Targets {
		stated, derived := c.Bounds[target.Metric], verdict.Bounds[target.Metric]
		v.expect(near(float64(stated), float64(derived)), "its bound on %s is %v, but the measurements give %v", target.Metric, stated, derived)
	}
	v.expect(nearArrays(estimate, progress.Posterior.Estimate), "its estimate is not the one that the measurements give")
	return nil
}

func (v *verifier) rederiveRule(ctx context.Context) (*conformal.Rule, error) {
	calibration, err := v.Calibration(ctx, v.request.Calibration)
	if err != nil {
		return nil, err
	}
	tuning, calibrating, err := v.Records.Scores(ctx, calibration)
	if err != nil {
		return nil, err
	}
	return conformal.Calibrate(tuning, calibrating, v.request.Spec)
}

// replay assesses the stored measurements round by round, up to the first round that clears.
func (v *verifier) replay(ctx context.Context, rule *conformal.Rule, steps []record.Step) (progress *round.Acquisition, verdict conformal.Verdict, err error) {
	player := v.player(&v.request.Pipeline)
	if progress, err = v.run.Acquisition(ctx, nil); err != nil {
		return nil, verdict, err
	}
	var history []conformal.Observation
	for _, step := range steps {
		if verdict.Cleared || step.Round == record.Completion {
			break
		}
		chosen, err := player.Choose(ctx, progress, step.Round)
		if err != nil {
			return nil, verdict, err
		}
		v.expect(slices.Equal(chosen, step.Actions), "round %d took other actions than the policy chooses", step.Round+1)
		measured, err := v.run.Measurements(ctx, step.Measurement)
		if err := errors.Join(err, progress.Add(measured)); err != nil {
			return nil, verdict, err
		}
		observation, err := player.Assess(ctx, progress)
		if err != nil {
			return nil, verdict, err
		}
		history = append(history, observation)
		reading, err := rule.Read(history)
		if err != nil {
			return nil, verdict, err
		}
		v.expect(reading.Unusual == "", "round %d is unusual: %s", step.Round+1, reading.Unusual)
		verdict = rule.Stop().Check(step.Round, reading)
	}
	return progress, verdict, nil
}

func near(a, b float64) bool {
	if !conformal.Number(a).IsFinite() || !conformal.Number(b).IsFinite() {
		return conformal.Number(a).IsFinite() == conformal.Number(b).IsFinite()
	}
	return math.Abs(a-b) <= tolerance*max(math.Abs(a), math.Abs(b))
}

func nearArrays(a, b array.Array) bool {
	x, errX := array.Values[complex128](a)
	y, errY := array.Values[complex128](b)
	return errX == nil && errY == nil && len(x) == len(y) && cmplxs.Distance(x, y, 2) <= tolerance*cmplxs.Norm(x, 2)
}
