package service

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// findDomain returns the instrument that has this name, or this domain.
func (s *Service) findDomain(ctx context.Context, name string) (registry.Entry, error) {
	name = strings.ToLower(name)
	entries, err := s.Registry.List(ctx)
	if err != nil {
		return registry.Entry{}, err
	}
	if entry, err := s.Registry.Find(ctx, plugin.KindInstrument, name, ""); err == nil {
		return entry, nil
	}
	var known []string
	for _, builtin := range []bool{true, false} {
		for _, e := range entries {
			switch {
			case e.Info.Kind != plugin.KindInstrument || e.Builtin != builtin || name == "":
			case e.Info.Domain == name:
				return e, nil
			case e.Info.Domain != "":
				known = append(known, e.Info.Domain)
			case !builtin:
				known = append(known, e.Info.Name)
			}
		}
	}
	slices.Sort(known)
	return registry.Entry{}, input.Unknown("domain", name, slices.Compact(known))
}

// configured gives a plugin with settings that come from no protocol.
func (s *Service) configured(entry registry.Entry, settings map[string]any) (host.Plugin, error) {
	config, err := entry.Info.Configure(settings)
	if err != nil {
		return nil, input.Errorf("%w (settings are given with --set NAME=VALUE)", err)
	}
	return s.plugins.Plugin(host.Spec{
		Entry: entry, Key: record.Digest([]any{config.Settings, config.Arrays.Digest()}),
		Config: func(context.Context) (plugin.Config, error) { return config, nil },
	}), nil
}

// Simulate has a domain's instrument write cases into a folder.
func (s *Service) Simulate(ctx context.Context, domain string, request plugin.SimulateRequest) (none plugin.Simulation, _ error) {
	entry, err := s.findDomain(ctx, domain)
	if err != nil {
		return none, err
	}
	instrument, err := s.configured(entry, nil)
	if err != nil {
		return none, err
	}
	if request.Dir, err = locate(request.Dir, true); err != nil {
		return none, err
	}
	if err := os.MkdirAll(request.Dir, 0o777); err != nil {
		return none, input.Errorf("making a folder for the cases: %w", err)
	}
	made, err := instrument.Simulate(ctx, request)
	if errors.Is(err, errors.ErrUnsupported) {
		return none, input.Errorf("the instrument %s cannot simulate cases; start from your own with suffice init", entry.Info.Name)
	}
	return made, err
}

// speaker is the instrument that speaks for a pipeline's domain. A live one might start to listen for its device.
func (s *Service) speaker(pipeline *record.Pipeline) host.Plugin {
	return landmarked{s.plugins.Plugin(s.Records.Spec(pipeline.Replay)), s.Records, pipeline.Sampler.Learned}
}

// optional takes a missing method for an empty reply.
func optional[R any](reply R, err error) (R, error) {
	if errors.Is(err, errors.ErrUnsupported) {
		return reply, nil
	}
	return reply, err
}

// ExportRun gives the result of a run in its domain's own formats, if it has any.
func (s *Service) ExportRun(ctx context.Context, certificate *record.Certificate) (plugin.Files, error) {
	if certificate.Estimate == "" {
		return nil, nil
	}
	stored, err := s.readStoredRun(ctx, certificate.ID)
	if err != nil {
		return nil, err
	}
	result, err := s.Records.Bundle(ctx, certificate.Estimate)
	if err != nil {
		return nil, err
	}
	a, err := stored.acquisition(ctx, stored.resultRounds())
	if err != nil {
		return nil, err
	}
	request := plugin.ExportRequest{Source: stored.source, Case: a.Case, Measured: a.Measured, Estimate: result["estimate"], SD: result["sd"]}
	if request.Certificate, err = json.Marshal(certificate); err != nil {
		return nil, err
	}
	return optional(s.speaker(stored.pipeline).Export(ctx, request))
}

// Export gives a reconstruction in its domain's own formats, if it has any.
func (s *Service) Export(ctx context.Context, r *Reconstruction) (plugin.Files, error) {
	return optional(s.speaker(r.pipeline).Export(ctx, plugin.ExportRequest{
		Source: r.source, Case: r.Case, Measured: r.Measured, Estimate: r.Arrays["estimate"], SD: r.Arrays["sd"],
	}))
}

// A storedRun is a run with what its instrument needs to be told of it.
type storedRun struct {
	Run
	history  *record.History
	records  record.Run
	request  *record.Request
	pipeline *record.Pipeline
	source   plugin.Source
	steps    []record.Step
}

func (s *Service) readStoredRun(ctx context.Context, id string) (r storedRun, err error) {
	if r.history, err = s.History(ctx, id); err != nil {
		return r, err
	}
	r.Run, err = s.view(ctx, r.history, nil)
	r.records, r.request, r.pipeline, r.steps = r.history.Run, r.history.Request, &r.history.Request.Pipeline, r.history.Steps()
	if r.history.Opened != nil {
		r.source = r.history.Opened.Source
	}
	return r, err
}

// resultRounds counts the rounds behind the certificate's estimate, or else behind the latest one.
func (r storedRun) resultRounds() int {
	count := 0
	for i, played := range r.Rounds {
		if played.Estimate != "" {
			count = i + 1
		}
		if r.Certificate != nil && r.Certificate.Estimate != "" && played.Estimate == r.Certificate.Estimate {
			break
		}
	}
	return count
}

func (r storedRun) acquisition(ctx context.Context, rounds int) (*round.Acquisition, error) {
	return r.history.Acquisition(ctx, r.steps[:rounds])
}
