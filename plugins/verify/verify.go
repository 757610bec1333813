// Package verify runs the conformance suite on any plugin, with cases of the model that the plugin accepts.
package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/plugintest"
)

// Options say what a plugin is tried on.
type Options struct {
	// Settings are as a protocol would give them. Each goes to those of a folder's plugins that declare it.
	Settings map[string]any
	// Data is a file or folder of cases. Without it the folder's testdata is read, or else cases are simulated.
	Data       string
	Instrument string // that reads Data; by default one of the plugin's model, from its own folder if there is one
	Live       bool   // see [plugintest.Subject]
	Patience   time.Duration
	Log        io.Writer
	Progress   func(plugintest.Result)
}

// Folder verifies the plugins in dir, packed and built just as adding them would. With several, the report is that
// of the first, followed by the checks of the others.
func Folder(ctx context.Context, r *registry.Registry, dir string, o Options) (plugintest.Report, error) {
	draft, err := r.Build(ctx, dir, o.Log)
	if err != nil {
		return plugintest.Report{}, err
	}
	defer draft.Close()
	v := &verification{Options: o, registry: r, program: draft.Program, testdata: filepath.Join(dir, "testdata")}
	report, err := v.check(ctx, "")
	for _, info := range v.siblings[min(1, len(v.siblings)):] {
		if err != nil {
			break
		}
		var next plugintest.Report
		next, err = v.check(ctx, info.Name)
		report.Results, report.Passed = append(report.Results, next.Results...), report.Passed && next.Passed
	}
	return report, err
}

// Entry verifies a plugin that is built in, added or attached.
func Entry(ctx context.Context, r *registry.Registry, entry registry.Entry, o Options) (plugintest.Report, error) {
	program, err := r.Prepare(ctx, entry, o.Log)
	if err != nil {
		return plugintest.Report{}, err
	}
	v := &verification{Options: o, registry: r, program: program}
	return v.check(ctx, entry.Info.Name)
}

type verification struct {
	Options
	registry *registry.Registry
	program  registry.Program
	siblings []plugin.Info // all that the program serves
	testdata string
	scratch  string
	mistake  error // in the options, which is no fault of the plugin's
}

func (v *verification) check(ctx context.Context, name string) (_ plugintest.Report, err error) {
	if v.scratch, err = os.MkdirTemp("", "suffice-verify-"); err != nil {
		return plugintest.Report{}, err
	}
	defer os.RemoveAll(v.scratch)
	report := plugintest.Check(ctx, plugintest.Subject{
		Start: v.program.Start, Name: name, Config: v.config, Examples: v.examples, Data: v.instrumentData,
		Described: func(infos []plugin.Info) { v.siblings = infos },
		Live:      v.Live, Patience: v.Patience, Progress: v.Progress, Log: v.log,
	})
	return report, errors.Join(ctx.Err(), v.mistake)
}

func (v *verification) log(line string) { fmt.Fprintln(v.Log, line) }

// config leaves out the settings that belong to another plugin of the folder.
func (v *verification) config(info plugin.Info) (plugin.Config, error) {
	own := map[string]any{}
	for name, value := range v.Settings {
		isSiblings := slices.ContainsFunc(v.siblings, func(sibling plugin.Info) bool { return sibling.Declares(name) })
		if info.Declares(name) || !isSiblings {
			own[name] = value
		}
	}
	config, err := info.Configure(own)
	if err != nil {
		v.mistake = fmt.Errorf("%w (settings are given with --set NAME=VALUE)", err)
	}
	return config, v.mistake
}
