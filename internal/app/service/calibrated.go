package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// Calibrated finds a protocol's current calibration, and gives its pipeline with what was learned.
// If there is none, its error says what differs from the nearest.
func (s *Service) Calibrated(ctx context.Context, p *protocol.Protocol) (*record.Pipeline, *record.Calibration, error) {
	pipeline, err := s.Resolve(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	id, err := s.Records.Current(p.Name, pipeline.Fingerprint()).Get(ctx)
	if record.IsMissing(err) {
		return nil, nil, s.uncalibrated(ctx, p, pipeline.Fingerprint())
	}
	if err != nil {
		return nil, nil, err
	}
	calibration, err := s.Calibration(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	if differences := s.adopt(ctx, pipeline, &calibration.Pipeline, p.Spec); len(differences) > 0 {
		return nil, nil, changed(p, differences)
	}
	pipeline.Geometries = calibration.GeometryNames()
	return pipeline, calibration, nil
}

// adopt gives a pipeline the calibration's learned models and its list of metrics,
// and says what differs among the things that the fingerprint leaves out.
func (s *Service) adopt(ctx context.Context, pipeline, calibrated *record.Pipeline, spec conformal.Spec) []string {
	for i, fitter := range pipeline.Fitters() {
		fitter.Learned = calibrated.Fitters()[i].Learned
	}
	now, then := record.Fingerprint{}, record.Fingerprint{}
	if pipeline.Replay.Info.Name == calibrated.Replay.Info.Name {
		now, then = pipeline.Replay.Fingerprint("instrument"), calibrated.Replay.Fingerprint("instrument")
	}
	metrics := slices.Clone(calibrated.Metrics)
	for i, metric := range calibrated.Metrics {
		if at := slices.Index(pipeline.MetricNames(), metric.Name); at >= 0 {
			metrics[i] = pipeline.Metrics[at]
		} else if entry, err := s.Registry.Find(ctx, plugin.KindMetric, metric.Info.Name+"@"+metric.Info.Version, pipeline.Model); err == nil {
			metrics[i].Entry = entry
		} else {
			metrics[i].Digest = "missing"
		}
		maps.Copy(now, metrics[i].Fingerprint("metric "+metric.Name))
		maps.Copy(then, metric.Fingerprint("metric "+metric.Name))
	}
	differences := now.Differences(then)
	for _, target := range spec.Targets {
		if !slices.Contains(calibrated.MetricNames(), target.Metric) {
			differences = append(differences, fmt.Sprintf("the metric %s was not scored", target.Metric))
		}
	}
	pipeline.Metrics, pipeline.Probe = metrics, calibrated.Probe
	return differences
}

func (s *Service) uncalibrated(ctx context.Context, p *protocol.Protocol, fingerprint record.Fingerprint) error {
	calibrations, err := s.Records.CurrentCalibrations(ctx)
	if err != nil {
		return err
	}
	var nearest []string
	for _, c := range calibrations {
		differences := fingerprint.Differences(c.Fingerprint)
		if c.Protocol != p.Name {
			if len(differences) > 0 {
				continue
			}
			differences = []string{fmt.Sprintf("name is %q, but was %q", p.Name, c.Protocol)}
		}
		if nearest == nil || len(differences) < len(nearest) {
			nearest = differences
		}
	}
	if nearest != nil {
		return changed(p, nearest)
	}
	return input.Errorf(`%s has no calibration; run "suffice calibrate %[1]s --data PATH" first`, p.File())
}

func changed(p *protocol.Protocol, differences []string) error {
	return input.Errorf(`%s differs from its calibration: %s; change it back, or run "suffice calibrate %[1]s --data PATH"`,
		p.File(), strings.Join(differences, "; "))
}

// Calibration reads a calibration by its ID.
func (s *Service) Calibration(ctx context.Context, id string) (*record.Calibration, error) {
	if err := record.CheckID(id); err != nil {
		return nil, err
	}
	calibration, err := s.Records.Calibration(id).Get(ctx)
	if record.IsMissing(err) {
		return nil, refuse(ErrNotFound, "there is no calibration %q", id)
	}
	return &calibration, err
}

// Rule gives the rule of a calibration for a spec, and its name in the store.
func (s *Service) Rule(ctx context.Context, c *record.Calibration, spec conformal.Spec) (*conformal.Rule, record.Blob, error) {
	rule := new(conformal.Rule)
	blob, err := s.Records.RuleFor(ctx, c, spec)
	if err == nil {
		err = s.Records.JSON(ctx, blob, rule)
	}
	if !record.IsLost(err) {
		return rule, blob, err
	}
	blob, notRebuilt := s.Records.RebuildRule(ctx, c.ID, spec)
	if notRebuilt != nil {
		return nil, "", err
	}
	return rule, blob, s.Records.JSON(ctx, blob, rule)
}

// TuningScores gives the scores from which thresholds may be chosen. From now on their groups never calibrate the protocol.
func (s *Service) TuningScores(ctx context.Context, c *record.Calibration) (conformal.Scores, error) {
	tuning, _, err := s.Records.Scores(ctx, c)
	if err != nil {
		return tuning, err
	}
	return tuning, s.Records.MarkShown(ctx, c)
}

// Order gives every action of a calibrated protocol in the order in which runs take them.
func (s *Service) Order(ctx context.Context, p *protocol.Protocol) ([]int, error) {
	pipeline, calibration, err := s.Calibrated(ctx, p)
	if err != nil {
		return nil, err
	}
	geometry := calibration.Geometries[0]
	for _, other := range calibration.Geometries[1:] {
		if !slices.Equal(other.Order, geometry.Order) || !slices.Equal(other.Example.Actions, geometry.Example.Actions) {
			return nil, input.Errorf("the calibration of %s has different orders for %q and %q; calibrate on one geometry", p.File(), geometry.Name, other.Name)
		}
	}
	if err := fixedOrder(p, pipeline, calibration); err != nil {
		return nil, err
	}
	return s.sequence(ctx, pipeline, geometry)
}

// sequence lets the instrument put a geometry's order in its device's terms.
func (s *Service) sequence(ctx context.Context, pipeline *record.Pipeline, geometry record.Geometry) ([]int, error) {
	c, err := s.Records.Case(ctx, geometry.Example)
	if err != nil {
		return nil, err
	}
	rest := c.Untaken(geometry.Order)
	if c.ShotSize() > 0 {
		rest = c.Shots(rest, geometry.Order, math.Inf(1))
	}
	request := plugin.SequenceRequest{Case: c, Order: slices.Concat(geometry.Order, rest)}
	for _, budget := range pipeline.Rounds {
		taken := c.Afford(geometry.Order, nil, budget)
		if c.ShotSize() > 0 {
			taken = c.Shots(geometry.Order, nil, budget)
		}
		request.RoundEnds = append(request.RoundEnds, len(taken))
	}
	order, err := s.plugins.Plugin(s.Records.Spec(pipeline.Instrument)).Sequence(ctx, request)
	if errors.Is(err, errors.ErrUnsupported) {
		return request.Order, nil
	}
	return order, err
}

// fixedOrder refuses a policy that a scanner could not follow.
func fixedOrder(p *protocol.Protocol, pipeline *record.Pipeline, c *record.Calibration) error {
	if !slices.ContainsFunc(c.Geometries, func(g record.Geometry) bool { return g.Order == nil }) {
		return nil
	}
	return p.At("policy", fmt.Errorf("the policy %s chooses differently from case to case, but a scanner needs a fixed order; "+
		"use one such as learned, centre-out, equispaced or order, and calibrate again", pipeline.Policy.Info.Name))
}
