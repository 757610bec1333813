package activities

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// An Ending is what a workflow decided about its run.
type Ending struct {
	Run     string
	Outcome record.Outcome
	// Claims says that the guarantee covers the verdict of the last round in Decided.
	Claims bool
	// Decided has the time at which each round was checked.
	Decided []time.Time
	Reasons []Fault
	Events  []record.Event
	Audit   record.Blob `json:",omitempty"`
}

// Report records what operators have done, and what the run waits for.
func (a *Activities) Report(ctx context.Context, id string, status record.Status) error {
	return a.records.Run(id).Status().Put(ctx, status)
}

// Certify writes the certificate, which ends the run.
func (a *Activities) Certify(ctx context.Context, ending Ending) error {
	_, err := withRun(ctx, a, ending.Run, func(ctx context.Context, r *run) (any, error) {
		certificate, err := once(ctx, r.Certificate(), func() (record.Certificate, error) { return r.certificate(ctx, ending) })
		if err != nil {
			return nil, err
		}
		return nil, r.trace(ctx, certificate, len(ending.Decided))
	})
	return err
}

func (r *run) certificate(ctx context.Context, ending Ending) (record.Certificate, error) {
	spec := r.request.Spec
	c := record.Certificate{
		Format: record.Format, ID: r.ID, Outcome: ending.Outcome, Events: ending.Events, Rounds: []record.Round{},
		Guarantee: spec.Guarantee, Alpha: spec.Alpha, Confidence: spec.Confidence, Targets: spec.Targets,
		Protocol: r.request.Protocol, Calibration: r.request.Calibration, Started: r.request.Started, Ended: time.Now().UTC(),
	}
	var reasons []string
	for _, fault := range ending.Reasons {
		reasons = append(reasons, strings.TrimPrefix(fault.Explain(ctx, r.Records).Error(), plugin.ErrWithheld.Error()+": "))
		c.BadInput = c.Outcome == record.Failed && fault.Kind == BadInput
	}
	c.Reason = strings.Join(slices.Compact(reasons), "; then ")
	if ending.Audit != "" {
		if err := r.JSON(ctx, ending.Audit, &c.Audit); err != nil {
			return c, err
		}
	}
	if err := r.account(ctx, &c, ending.Decided); err != nil {
		return c, err
	}
	if err := r.claim(ctx, &c, ending); err != nil {
		return c, err
	}
	return c, r.quote(ctx, &c)
}

// quote copies a small estimate into the certificate.
func (r *run) quote(ctx context.Context, c *record.Certificate) error {
	if c.Estimate == "" {
		return nil
	}
	if stored, err := r.Store.Stat(ctx, string(c.Estimate)); err != nil || stored.Size > 4096 {
		return err // a scanner is waiting, so an image is not read only to find that it is large
	}
	result, err := r.Bundle(ctx, c.Estimate)
	if estimate := result["estimate"]; err == nil && estimate.Size() <= record.MaxValue && !estimate.DType().IsComplex() {
		var values []float64
		values, err = array.Values[float64](estimate)
		for _, v := range values {
			c.Value = append(c.Value, conformal.Number(v))
		}
	}
	return err
}

// account fills in what was measured.
func (r *run) account(ctx context.Context, c *record.Certificate, decided []time.Time) error {
	opened, err := r.Opened().Get(ctx)
	if record.IsMissing(err) {
		return nil
	}
	steps, stepsErr := r.Steps(ctx)
	calibration, calibrationErr := r.Calibration(c.Calibration).Get(ctx)
	c.Case, c.FullCost, c.Unit = opened.Name, opened.Case.FullCost(), opened.Case.Unit
	c.Caveats = opened.Case.Caveats
	for _, caveat := range calibration.Caveats {
		if !slices.Contains(opened.Case.Caveats, caveat) {
			c.Caveats = append(c.Caveats, "in the calibration, "+caveat)
		}
	}
	if reset := r.request.Reset; reset != nil {
		c.Caveats = append(c.Caveats, fmt.Sprintf("the calibration's alarm went off, and %s reset it on %s", reset.By, reset.At.Format(time.DateOnly)))
	}
	for i, step := range steps {
		c.Cost = opened.Case.Cost(record.Taken(steps[:i+1]))
		round := record.Round{Actions: append([]int{}, step.Actions...), Cost: c.Cost, Completion: step.Round == record.Completion}
		if !round.Completion && i < len(decided) {
			round.Seconds = max(decided[i].Sub(step.Ended).Seconds(), 0)
		}
		c.Rounds = append(c.Rounds, round)
	}
	return errors.Join(err, stepsErr, calibrationErr)
}

// claim fills in the estimate, and what is certified about it.
func (r *run) claim(ctx context.Context, c *record.Certificate, ending Ending) error {
	round := len(ending.Decided) - 1
	completed := len(c.Rounds) > 0 && c.Rounds[len(c.Rounds)-1].Completion
	if !ending.Claims && completed {
		round = record.Completion
	}
	assessment, err := r.Assessment(round).Get(ctx)
	if !ending.Claims && record.IsMissing(err) {
		return nil
	}
	if c.Estimate = assessment.Estimate; err != nil || !ending.Claims {
		return err
	}
	verdict := r.request.Stop.Check(round, assessment.Reading)
	if verdict.Cleared != (c.Outcome == record.Cleared) {
		return fmt.Errorf("the stored assessment of round %d does not support the outcome %s", round+1, c.Outcome)
	}
	c.Bounds, c.Promise = verdict.Bounds, promise(r.request.Spec)
	if verdict.Cleared {
		c.Margins = verdict.Margins
	}
	return nil
}

func promise(spec conformal.Spec) string {
	wrong := "report a bound that is false"
	if spec.Guarantee == conformal.Thresholds {
		wrong = "are declared cleared while a threshold is missed"
	}
	over := "on average over calibrations"
	if spec.Confidence > 0 {
		over = fmt.Sprintf("with confidence %v over calibrations", spec.Confidence)
	}
	return fmt.Sprintf("Of all runs on cases like the calibration's, cleared or not, at most a share of %v %s, %s.", spec.Alpha, wrong, over)
}
