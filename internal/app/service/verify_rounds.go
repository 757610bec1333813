package service

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// tolerance allows for another processor's rounding in a sampler.
const tolerance = 1e-4

// verifyRounds checks the stored decisions against the stored accuracy samples, which needs no plugin.
// For a claim it goes on to check those against the measurements.
func (v *verifier) verifyRounds(ctx context.Context) error {
	h := v.history
	if len(h.Decided()) == 0 {
		return nil
	}
	rule, err := v.Records.DeriveRule(ctx, h.Request.Calibration, h.Request.Spec)
	if err != nil {
		return err
	}
	observations, err := h.Observations(ctx)
	if err != nil {
		return err
	}
	for round := range observations {
		v.compareDecision(rule, observations[:round+1], "its stored samples")
	}
	if h.Certificate.Promise == "" || len(v.Differences) > 0 {
		return nil
	}
	err = v.replay(ctx, rule)
	if err == nil || ctx.Err() != nil || record.IsLost(err) || errors.Is(err, host.ErrStore) {
		return err
	}
	v.skip("its rounds against its measurements, since a plugin does not run here: %v", err)
	return nil
}

// compareDecision holds the last of some rounds to what the rule makes of their observations.
func (v *verifier) compareDecision(rule *conformal.Rule, observations []conformal.Observation, source string) {
	round := len(observations) - 1
	request, opened := v.history.Request, v.history.Opened
	reading, err := rule.ReadIn(request.Pipeline.StratumOf(opened.Source, opened.Case.Case), observations)
	if err != nil {
		v.differ("%s do not fit its calibration: %v", source, err)
		return
	}
	reading = rule.Widen(reading, round, opened.Case.Widening)
	reading.Unusual = cmp.Or(rule.Outage(v.history.Down(round)), reading.Unusual)
	stop, err := rule.Corrected(request.Correction)
	if err != nil {
		v.differ("%v", err)
		return
	}
	if got, want := request.Stop.Within(reading.Stratum).ClearedConfidence, stop.Within(reading.Stratum).ClearedConfidence; round == 0 && got != want {
		v.differ("its confidence about cleared runs is %v, but its calibration gives %v", got, want)
	}
	stored := request.Stop.Check(round, v.history.Rounds[round].Assessment.Reading)
	derived := stop.Check(round, reading)
	if stored.Cleared != derived.Cleared {
		v.differ("round %d has cleared = %v, but %s give %v", round+1, stored.Cleared, source, derived.Cleared)
	}
	for _, target := range v.history.Request.Spec.Targets {
		if got, want := bound(stored, target), bound(derived, target); !near(got, want) {
			v.differ("its bound on %s in round %d is %v, but %s give %v", target.Metric, round+1, got, source, want)
		}
	}
}

// bound is the number that a verdict rests on, under either guarantee.
func bound(verdict conformal.Verdict, target conformal.Target) float64 {
	if target.AtMost {
		return target.Threshold - float64(verdict.Margins[target.Metric])
	}
	return target.Threshold + float64(verdict.Margins[target.Metric])
}

// replay plays the stored measurements again, with those of the run's plugins that are still the same.
func (v *verifier) replay(ctx context.Context, rule *conformal.Rule) error {
	h, pipeline := v.history, &v.history.Request.Pipeline
	samplers := []record.Plugin{pipeline.Sampler}
	if pipeline.Estimator != nil {
		samplers = append(samplers, *pipeline.Estimator)
	}
	if v.anyChanged(ctx, "its estimate, samples and actions against its measurements", samplers...) {
		return nil
	}
	player := v.player(pipeline)
	if v.anyChanged(ctx, "the choice of its actions", pipeline.Policy) {
		player.Policy = nil
	}
	for _, metric := range pipeline.Metrics {
		if player.Metrics != nil && v.anyChanged(ctx, "its accuracy samples against its measurements", metric.Plugin) {
			player.Metrics = nil
		}
	}
	repeats, err := v.Records.RepeatsProbe(ctx, player, pipeline)
	if err != nil {
		return err
	}
	if !repeats {
		v.skip("its rounds against its measurements, since %s does not repeat the answer that it gave when it was calibrated",
			strings.Join(pipeline.Added(), " or "))
		return nil
	}
	player.Rounds = player.Rounds[:len(h.Decided())]
	acquisition, err := h.Acquisition(ctx, nil)
	if err != nil {
		return err
	}
	measure := func(ctx context.Context, round int, chosen []int) (plugin.Measurements, error) {
		if player.Policy != nil {
			v.compareChoice(round, chosen)
		}
		return h.FromStore()(ctx, round, chosen)
	}
	var observations []conformal.Observation
	for observation, err := range player.Play(ctx, acquisition, measure) {
		if err != nil {
			return err
		}
		observations = append(observations, observation)
		if player.Metrics != nil {
			v.compareDecision(rule, observations, "its measurements")
		}
	}
	if w := acquisition.Witness(); w != nil && h.Certificate.Outcome == record.Cleared {
		objection, err := h.ObjectionOf(ctx, len(observations)-1, w)
		if err != nil {
			return err
		}
		if objection != "" {
			v.differ("by its measurements, %s", objection)
		}
	}
	result, err := v.Records.Bundle(ctx, h.Certificate.Estimate)
	if err == nil && !nearArrays(result["estimate"], acquisition.Posterior.Estimate) {
		v.differ("its estimate is not the one that its measurements give")
	}
	return err
}

func (v *verifier) compareChoice(round int, chosen []int) {
	switch {
	case v.history.Rounds[round].Answers(chosen):
	case v.history.Request.IsFormat1():
		v.skip("the actions of round %d, since format 1 seeded a policy by the name of the case", round+1)
	default:
		v.differ("round %d took other actions than the policy chooses", round+1)
	}
}

// anyChanged reports whether one of some plugins is no longer what the run used, and then notes what goes unchecked.
func (v *verifier) anyChanged(ctx context.Context, what string, plugins ...record.Plugin) bool {
	for _, p := range plugins {
		name := p.Info.Name + "@" + p.Info.Version
		if now, err := v.Registry.Find(ctx, p.Info.Kind, name, v.history.Request.Pipeline.Model); err != nil || now.Digest != p.Digest {
			v.skip("%s, since the %s %s has changed or gone", what, p.Info.Kind, name)
			return true
		}
	}
	return false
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
