package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A Draft is what the user asks of a proposed protocol.
type Draft struct {
	plugin.ProposeRequest
	Name      string // by default that of the data
	Guarantee conformal.Guarantee
}

// Propose has a domain's instrument write a protocol for some data, and checks it as calibrate would.
func (s *Service) Propose(ctx context.Context, domain string, d Draft) (string, *protocol.Protocol, error) {
	entry, err := s.findDomain(ctx, domain)
	if err != nil {
		return "", nil, err
	}
	if d.Data, err = locate(d.Data, true); err != nil {
		return "", nil, err
	}
	if d.Settings, err = withAbsolutePaths(entry.Info, d.Settings); err != nil {
		return "", nil, err
	}
	d.Targets = slices.Clone(d.Targets)
	for i, typed := range d.Targets {
		target, err := conformal.ParseTarget(typed)
		if err != nil {
			return "", nil, err
		}
		d.Targets[i] = target.String()
	}
	proposed, err := s.proposal(ctx, entry, d.ProposeRequest)
	if err != nil {
		return "", nil, cmp.Or(round.CheckNames(d.Data), err)
	}
	if len(d.Targets) > 0 {
		proposed.Targets = d.Targets
	}
	proposed.Alpha = cmp.Or(d.Alpha, proposed.Alpha, usualAlpha)
	name := cmp.Or(d.Name, strings.TrimSuffix(filepath.Base(d.Data), filepath.Ext(d.Data)), domain)
	guarantee := conformal.Guarantee(strings.ToLower(string(d.Guarantee)))
	text, p, err := protocol.Proposal(proposed).Complete(name, guarantee, d.Settings)
	if err != nil {
		return "", nil, err
	}
	pipeline, err := s.Resolve(ctx, p)
	if err == nil && d.Live && !pipeline.Asks && pipeline.Instrument.Info.Replay == "" {
		err = input.Errorf("%s has no live instrument to propose; leave --live out, and see the manual on ask and tell", domain)
	}
	return text, p, err
}

const usualAlpha = 0.1

// proposal asks the instrument that replays, which stands in for a live one.
func (s *Service) proposal(ctx context.Context, entry registry.Entry, request plugin.ProposeRequest) (none plugin.Proposal, err error) {
	replay := entry
	if entry.Info.Replay != "" {
		request.Live = true
		if replay, err = s.Registry.Find(ctx, plugin.KindInstrument, entry.Info.Replay, ""); err != nil {
			return none, err
		}
		request.Settings = maps.Clone(request.Settings)
		maps.DeleteFunc(request.Settings, func(name string, _ any) bool { return !replay.Info.Declares(name) })
	}
	instrument, err := s.configured(replay, request.Settings)
	if err != nil {
		return none, err
	}
	proposed, err := instrument.Propose(ctx, request)
	if errors.Is(err, errors.ErrUnsupported) {
		return s.plainProposal(ctx, entry, instrument, request.Data)
	}
	return proposed, err
}

// withAbsolutePaths lets the protocol be saved in any folder.
func withAbsolutePaths(info plugin.Info, settings map[string]any) (_ map[string]any, err error) {
	settings = maps.Clone(settings)
	for name, value := range settings {
		isFile := slices.ContainsFunc(info.Settings, func(s plugin.Setting) bool { return s.IsFile() && strings.EqualFold(s.Name, name) })
		if path, isText := value.(string); isText && isFile {
			if settings[name], err = filepath.Abs(path); err != nil {
				return nil, err
			}
		}
	}
	return settings, nil
}

// plainProposal serves an instrument that makes none. It looks at no truth, so every case may still calibrate.
func (s *Service) plainProposal(ctx context.Context, entry registry.Entry, instrument host.Plugin, data string) (none plugin.Proposal, _ error) {
	player := round.Player{Instrument: instrument}
	player.Names.Instrument = entry.Info.Name
	recordings, err := player.List(ctx, plugin.ListRequest{Path: data, Quick: true})
	if err != nil {
		return none, err
	}
	c, err := player.Open(ctx, recordings[0].Source)
	if err != nil {
		return none, err
	}
	entries, err := s.Registry.List(ctx)
	if err != nil {
		return none, err
	}
	sampler := companion(entries, entry, plugin.KindSampler)
	if sampler == "" {
		return none, input.Errorf("no sampler declares the model %s; add one with suffice plugin add", c.Model)
	}
	proposed := plugin.Proposal{
		Seen:    fmt.Sprintf("For %d cases, such as %s.\nThe target is only a start: `suffice trial` shows what the rounds reach.", len(recordings), c.Geometry),
		Targets: []string{"nmse <= 0.1"},
		Pipeline: fmt.Sprintf("instrument: {use: %s}\nsampler: {use: %s}\npolicy: {use: %s}\nrounds: %s  # total cost spent by the end of each round\n",
			entry.Info.Name, sampler, cmp.Or(companion(entries, entry, plugin.KindPolicy), "spread"), recorded.List(recorded.Budgets(c, len(c.Actions)/8))),
	}
	if axes := len(c.Shape); (axes == 2 || axes == 3) && slices.Min(c.Shape[axes-2:]) >= 7 {
		proposed.Targets = []string{"psnr >= 25"}
		proposed.Pipeline += "metrics: {psnr: psnr, ssim: ssim, nmse: nmse, rmse: rmse}  # all are calibrated, so any can be a target\n"
	}
	return proposed, nil
}

// companion names a plugin that suits an instrument: one from its own folder, or else one made for its model.
func companion(entries []registry.Entry, instrument registry.Entry, kind plugin.Kind) (name string) {
	model := instrument.Info.Models[0]
	for _, e := range entries {
		_, needsSettings := e.Info.CheckSettings(nil)
		switch {
		case e.Info.Kind != kind || !e.Info.Accepts(model):
		case e.Digest == instrument.Digest && needsSettings == nil:
			return e.Info.Name
		case name == "" && needsSettings == nil && (len(e.Info.Models) > 0 || kind == plugin.KindSampler):
			name = e.Info.Name
		}
	}
	return name
}
