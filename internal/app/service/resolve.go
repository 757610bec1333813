package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// Resolve looks up a protocol's plugins, and checks its settings and targets against what they declare.
func (s *Service) Resolve(ctx context.Context, p *protocol.Protocol) (*record.Pipeline, error) {
	r := resolver{s, p, &record.Pipeline{Rounds: p.Rounds, Split: p.Split, Outages: p.Outages, Stratum: p.Stratum}}
	if err := r.instrument(ctx); err != nil {
		return nil, err
	}
	var err error
	if r.pipeline.Sampler, err = r.plugin(ctx, plugin.KindSampler, "sampler", p.Sampler); err != nil {
		return nil, err
	}
	if r.pipeline.Policy, err = r.plugin(ctx, plugin.KindPolicy, "policy", p.Policy); err != nil {
		return nil, err
	}
	if p.Estimator.Name != "" {
		estimator, err := r.plugin(ctx, plugin.KindEstimator, "estimator", p.Estimator)
		if err != nil {
			return nil, err
		}
		r.pipeline.Estimator = &estimator
	}
	return r.pipeline, r.metrics(ctx)
}

type resolver struct {
	*Service
	protocol *protocol.Protocol
	pipeline *record.Pipeline
}

// at places a mistake at a key's line. A fault of the store stays what it is.
func (r resolver) at(key string, err error) error {
	if !input.IsError(err) {
		return err
	}
	return r.protocol.At(key, err)
}

func (r resolver) plugin(ctx context.Context, kind plugin.Kind, key string, use protocol.Use) (record.Plugin, error) {
	resolved := record.Plugin{Queue: use.Queue, Timeout: use.Timeout}
	if use.Queue != "" && kind != plugin.KindInstrument && kind != plugin.KindSampler {
		return resolved, r.protocol.At(key+".queue", fmt.Errorf("a %s runs beside the sampler, and has no queue of its own", kind))
	}
	var err error
	if resolved.Entry, err = r.Registry.Find(ctx, kind, use.Name, r.pipeline.Model); err != nil {
		return resolved, r.at(key+".use", err)
	}
	resolved.Settings, err = resolved.Info.CheckSettings(use.Settings)
	if wrong, ok := errors.AsType[plugin.SettingError](err); ok {
		return resolved, r.protocol.At(key+"."+strings.ToLower(wrong.Name), wrong.Err)
	}
	arrays := array.Bundle{}
	for _, setting := range resolved.Info.Settings {
		if path, given := resolved.Settings[setting.Name].(string); given && setting.IsFile() {
			loaded, err := r.load(setting, path)
			if err != nil {
				return resolved, r.protocol.At(key+"."+setting.Name, err)
			}
			maps.Copy(arrays, loaded)
			resolved.Settings[setting.Name] = fmt.Sprintf("sha256:%x", loaded.Digest())
		}
	}
	resolved.Arrays, err = r.Records.Shared().PutBundle(ctx, arrays)
	return resolved, err
}

func (r resolver) load(setting plugin.Setting, path string) (array.Bundle, error) {
	path, err := r.protocol.Resolve(path)
	if err != nil {
		return nil, err
	}
	return setting.Load(path)
}

func (r resolver) instrument(ctx context.Context) (err error) {
	use, pipeline := r.protocol.Instrument, r.pipeline
	if pipeline.Asks = strings.EqualFold(use.Name, registry.Ask.Info.Name); pipeline.Asks {
		use.Name, _ = use.Settings["replay"].(string)
		if use.Name == "" {
			return r.protocol.At("instrument", errors.New(`"ask" needs the setting "replay": the instrument that plays recordings of these sensors, such as rf-replay`))
		}
		use.Settings = maps.Clone(use.Settings)
		delete(use.Settings, "replay")
	}
	if pipeline.Instrument, err = r.plugin(ctx, plugin.KindInstrument, "instrument", use); err != nil {
		return err
	}
	info := pipeline.Instrument.Info
	if len(info.Models) != 1 {
		return r.protocol.At("instrument", fmt.Errorf("the instrument %s must declare exactly one model, not %q", info.Name, info.Models))
	}
	pipeline.Model, pipeline.Replay = info.Models[0], pipeline.Instrument
	if info.Replay != "" {
		pipeline.Replay, err = r.replay(ctx, info.Replay, use)
	}
	if pipeline.Asks {
		pipeline.Replay.Timeout = 0 // it is the time allowed for an answer
	}
	return err
}

// replay resolves the stand-in for a live instrument, with those of its settings that the two share.
func (r resolver) replay(ctx context.Context, name string, live protocol.Use) (record.Plugin, error) {
	entry, err := r.Registry.Find(ctx, plugin.KindInstrument, name, r.pipeline.Model)
	if err != nil {
		return record.Plugin{}, r.at("instrument.use", err)
	}
	use := protocol.Use{Name: name, Settings: map[string]any{}}
	for _, setting := range entry.Info.Settings {
		// The live instrument's defaults count too. Only a file is taken as it was typed.
		value := r.pipeline.Instrument.Settings[setting.Name]
		if setting.IsFile() {
			value = live.Settings[strings.ToLower(setting.Name)]
		}
		use.Settings[setting.Name] = value
	}
	return r.plugin(ctx, plugin.KindInstrument, "instrument", use)
}

// metrics resolves the protocol's own metrics, and every built-in one of the model, so that new targets need no sampling.
func (r resolver) metrics(ctx context.Context) error {
	entries, err := r.Registry.List(ctx)
	if err != nil {
		return err
	}
	uses, keys := map[string]protocol.Use{}, map[string]string{}
	for _, entry := range entries {
		_, needsSettings := entry.Info.CheckSettings(nil)
		if entry.Builtin && entry.Info.Kind == plugin.KindMetric && slices.Contains(entry.Info.Models, r.pipeline.Model) && needsSettings == nil {
			uses[entry.Info.Name] = protocol.Use{Name: entry.Info.Name}
		}
	}
	for i, target := range r.protocol.Spec.Targets {
		uses[target.Metric], keys[target.Metric] = protocol.Use{Name: target.Metric}, protocol.TargetKey(i)
	}
	for name, use := range r.protocol.Metrics {
		uses[name], keys[name] = use, "metrics."+name
	}
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		metric, err := r.plugin(ctx, plugin.KindMetric, keys[name], uses[name])
		if err != nil {
			return err
		}
		r.pipeline.Metrics = append(r.pipeline.Metrics, record.Metric{Name: name, Plugin: metric})
	}
	return r.directions()
}

func (r resolver) directions() error {
	for i, target := range r.protocol.Spec.Targets {
		lower := r.pipeline.Metrics[slices.Index(r.pipeline.MetricNames(), target.Metric)].Info.LowerIsBetter
		if turned := target; target.AtMost != lower {
			turned.AtMost = lower
			return r.protocol.At(protocol.TargetKey(i), fmt.Errorf("%q asks for a poor result; did you mean %q?", target, turned))
		}
	}
	return nil
}
