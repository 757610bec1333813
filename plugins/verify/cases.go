package verify

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/plugintest"
)

const (
	// maxExamples is enough for a plugin that learns to have something to learn from.
	maxExamples    = 200
	simulatedCases = 24
)

// instrumentData is empty if the instrument under test is to simulate its own.
func (v *verification) instrumentData(plugin.Info) (string, error) {
	if v.Data != "" {
		return filepath.Abs(v.Data)
	}
	if _, err := os.Stat(v.testdata); err == nil {
		return filepath.Abs(v.testdata)
	}
	return "", nil
}

// examples gives none if the suite's own will do, whose posterior is known.
func (v *verification) examples(ctx context.Context, info plugin.Info) (_ []plugin.Example, err error) {
	sibling := slices.IndexFunc(v.siblings, func(other plugin.Info) bool { return replaysFor(other, info) })
	if sibling >= 0 && v.Instrument == "" {
		return v.replay(ctx, v.program, v.siblings[sibling], true)
	}
	if v.Data == "" && v.Instrument == "" && info.Accepts(plugintest.LinearModel) {
		return nil, nil
	}
	defer func() { v.mistake = err }()
	entry, err := v.findInstrument(ctx, info)
	if err != nil {
		return nil, err
	}
	program, err := v.registry.Prepare(ctx, entry, v.Log)
	if err != nil {
		return nil, err
	}
	return v.replay(ctx, program, entry.Info, false)
}

// replaysFor reports whether a plugin is an instrument with recordings that another can be tried on.
func replaysFor(instrument, other plugin.Info) bool {
	return instrument.Kind == plugin.KindInstrument && instrument.Replay == "" && slices.ContainsFunc(instrument.Models, other.Accepts)
}

// findInstrument prefers a built-in one.
func (v *verification) findInstrument(ctx context.Context, info plugin.Info) (registry.Entry, error) {
	if v.Instrument != "" {
		return v.registry.Find(ctx, plugin.KindInstrument, v.Instrument, "")
	}
	entries, err := v.registry.List(ctx)
	if err != nil {
		return registry.Entry{}, err
	}
	entries = slices.DeleteFunc(entries, func(e registry.Entry) bool { return len(info.Models) == 0 || !replaysFor(e.Info, info) })
	if len(entries) == 0 {
		return registry.Entry{}, input.Errorf("no instrument is known to suit the models %q; check their spelling, or give --instrument and --data", info.Models)
	}
	return entries[max(0, slices.IndexFunc(entries, func(e registry.Entry) bool { return e.Builtin }))], nil
}

// replay measures an instrument's cases completely. One from the plugin's own folder gets its settings and testdata.
func (v *verification) replay(ctx context.Context, program registry.Program, info plugin.Info, isSibling bool) ([]plugin.Example, error) {
	var config plugin.Config
	var path string
	var errConfig, errPath error
	if isSibling {
		config, errConfig = v.config(info)
	} else {
		config, errConfig = info.Configure(nil)
	}
	if isSibling || v.Data != "" {
		path, errPath = v.instrumentData(info)
	}
	if err := errors.Join(errConfig, errPath); err != nil {
		return nil, err
	}
	process, err := program.Start(ctx, v.log)
	if err != nil {
		return nil, err
	}
	defer process.Close()
	remote, err := process.ConfigureNamed(ctx, info.Name, config)
	if err != nil {
		return nil, process.Explain(err)
	}
	instrument := plugin.Checked(info, remote)
	if path == "" {
		if path, err = plugintest.Simulate(ctx, instrument, v.scratch, simulatedCases); err != nil {
			return nil, err
		}
	}
	return plugintest.Replay(ctx, instrument, path, maxExamples)
}
