// Package verify runs the conformance suite on any plugin, with cases of the model that the plugin accepts.
package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/plugintest"
)

// Options say what a plugin is tried on.
type Options struct {
	Settings map[string]any // as a protocol would give them
	// Data is a file or folder of cases. Without it cases are simulated, or an instrument reads its folder's testdata.
	Data       string
	Instrument string // that reads Data; by default the built-in one of the plugin's model
	Live       bool   // see [plugintest.Subject]
	Patience   time.Duration
	Log        io.Writer
	Progress   func(plugintest.Result)
}

// A field is how cases of a built-in model are had.
type field struct {
	instrument string
	simulate   func(dir string) error
}

var fields = map[string]field{
	cartesian.Model: {"mri-replay", func(dir string) error { return phantom.Write(dir, 4, 1, 1) }},
	rss.Model: {"rf-replay", func(dir string) error {
		return survey.NewCampus(100, 1).Write(filepath.Join(dir, "survey.csv"), 20, 4, 1)
	}},
	antenna.Model: {"antenna-replay", func(dir string) error {
		return array.SaveBundle(filepath.Join(dir, "cases.npz"), antenna.Simulate(40, 1))
	}},
	model.Name: {instrument: "linear-replay"},
}

// maxExamples is enough for a plugin that learns to have something to learn from.
const maxExamples = 200

// Folder verifies the plugin in dir, packed and built just as adding it would.
func Folder(ctx context.Context, r *registry.Registry, dir string, o Options) (plugintest.Report, error) {
	draft, err := r.Build(ctx, dir, o.Log)
	if err != nil {
		return plugintest.Report{}, err
	}
	defer draft.Close()
	return run(ctx, r, draft.Program, filepath.Join(dir, "testdata"), o)
}

// Entry verifies a plugin that is built in, added or attached.
func Entry(ctx context.Context, r *registry.Registry, entry registry.Entry, o Options) (plugintest.Report, error) {
	program, err := r.Prepare(ctx, entry, o.Log)
	if err != nil {
		return plugintest.Report{}, err
	}
	return run(ctx, r, program, "", o)
}

func run(ctx context.Context, r *registry.Registry, program registry.Program, testdata string, o Options) (plugintest.Report, error) {
	scratch, err := os.MkdirTemp("", "suffice-verify-")
	if err != nil {
		return plugintest.Report{}, err
	}
	defer os.RemoveAll(scratch)
	v := &verification{Options: o, registry: r, scratch: scratch, testdata: testdata}
	report := plugintest.Check(ctx, plugintest.Subject{
		Start: program.Start, Config: v.config, Examples: v.examples, Data: v.instrumentData,
		Live: o.Live, Patience: o.Patience, Progress: o.Progress, Log: func(line string) { fmt.Fprintln(o.Log, line) },
	})
	return report, errors.Join(ctx.Err(), v.mistake)
}

type verification struct {
	Options
	registry          *registry.Registry
	scratch, testdata string
	mistake           error // in the options, which is no fault of the plugin's
}

func (v *verification) config(info plugin.Info) (config plugin.Config, err error) {
	defer func() { v.mistake = err }()
	if config.Settings, err = info.CheckSettings(v.Settings); err != nil {
		return config, fmt.Errorf("%w (settings are given with --set NAME=VALUE)", err)
	}
	config.Arrays = array.Bundle{}
	for _, setting := range info.Settings {
		if path, given := config.Settings[setting.Name].(string); given && setting.Type == plugin.Arrays {
			loaded, err := setting.Load(path)
			if err != nil {
				return config, err
			}
			maps.Copy(config.Arrays, loaded)
		}
	}
	return config, nil
}

func (v *verification) instrumentData(info plugin.Info) (string, error) {
	if _, err := os.Stat(v.testdata); v.Data == "" && err == nil {
		return v.testdata, nil
	}
	return v.data(info.Models[0])
}

func (v *verification) data(model string) (string, error) {
	if v.Data != "" {
		return filepath.Abs(v.Data)
	}
	if simulate := fields[model].simulate; simulate != nil {
		return v.scratch, simulate(v.scratch)
	}
	v.mistake = input.Errorf("suffice cannot simulate files of %s; give some with --data", model)
	return "", v.mistake
}

func (v *verification) examples(ctx context.Context, info plugin.Info) (_ []plugin.Example, err error) {
	if simulated := v.Data == "" && v.Instrument == ""; simulated && info.Accepts(model.Name) {
		return nil, nil // the suite has its own
	} else if simulated && info.Accepts(cartesian.Model) {
		return mriExamples(4), nil
	}
	defer func() { v.mistake = err }()
	use := v.Instrument
	if i := slices.IndexFunc(info.Models, func(m string) bool { return fields[m].instrument != "" }); use == "" && i >= 0 {
		use = fields[info.Models[i]].instrument
	} else if use == "" {
		return nil, input.Errorf("no built-in instrument is known to suit the models %q; check their spelling, or give --instrument and --data", info.Models)
	}
	entry, err := v.registry.Find(ctx, plugin.KindInstrument, use, "")
	if err != nil {
		return nil, err
	}
	path, err := v.data(entry.Info.Models[0])
	if err != nil {
		return nil, err
	}
	pool := host.NewPool(v.registry, v.Log)
	defer pool.Close()
	instrument, err := pool.Get(ctx, host.Spec{Entry: entry, Config: func(context.Context) (config plugin.Config, err error) {
		config.Settings, err = entry.Info.CheckSettings(nil)
		return config, err
	}})
	if err != nil {
		return nil, err
	}
	return plugintest.Replay(ctx, instrument, path, maxExamples)
}
