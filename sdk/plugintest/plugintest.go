// Package plugintest is the conformance suite that every plugin must pass, the built-in ones included.
// It starts the plugin as a real process, and needs no Temporal. `suffice plugin verify` runs it on any language's plugins.
package plugintest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Subject is a plugin to check, and what to try it on.
type Subject struct {
	// Start launches the plugin: see [launch.Command.Start].
	Start func(ctx context.Context, log func(line string)) (*launch.Process, error)
	// Name picks one of the plugins that the process serves. Without it the first is checked.
	Name string
	// Described, which may be nil, hears of them all before any of the functions below is called.
	Described func([]plugin.Info)
	// Config gives the settings for what the plugin declares. Without it the defaults are used.
	Config func(plugin.Info) (plugin.Config, error)
	// Examples gives cases of a model that the plugin accepts. Without it, or if it returns none, the suite's own
	// cases of linear/v1 are used.
	Examples func(context.Context, plugin.Info) ([]plugin.Example, error)
	// Data gives the file or folder for an instrument that replays. If it gives none, the instrument simulates cases.
	Data func(plugin.Info) (string, error)
	// Live lets the suite open and measure a case of an instrument that does not replay, and so may drive real hardware.
	Live bool
	// Patience limits each check; the default is 30 minutes.
	Patience time.Duration
	// Log gets the lines that the plugin prints, and Progress each result as it comes. Either may be nil.
	Log      func(line string)
	Progress func(Result)
}

// A Status is how a check went.
type Status string

// The statuses. Only Fail makes a plugin unfit.
const (
	Pass Status = "pass"
	Warn Status = "warn"
	Skip Status = "skip"
	Fail Status = "fail"
)

// A Result is the outcome of one check. The detail of a failure says what to change.
type Result struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail,omitempty"`
}

// A Report is the outcome of the suite.
type Report struct {
	Info        plugin.Info  `json:"info"`
	Passed      bool         `json:"passed"`
	Results     []Result     `json:"checks"`
	Calibration *Calibration `json:"calibration,omitempty"` // of a sampler
}

// A suite is one run of the checks.
type suite struct {
	Subject
	Report

	data, scratch string // where an instrument's cases are, and the folder that was made for them
	process       *launch.Process
	concurrent    bool
	config        plugin.Config
	remote        *plugin.Remote
	examples      []plugin.Example
	known         bool // the examples are the suite's own, whose posterior is known
	probe         probe
	misfit        float64 // the relative error of a sampler's estimate when every action is measured
}

type check struct {
	name  string
	run   func(*suite, context.Context) (detail string, err error)
	vital bool // later checks depend on it
}

var checks = []check{
	{"handshake", (*suite).handshake, true},
	{"configuration", (*suite).configure, true},
	{"fit", (*suite).fit, true},
	{"shapes, types and finite values", (*suite).replies, true},
	{"same seed, same result", (*suite).repeatable, false},
	{"large arrays", (*suite).largeArrays, false},
	{"cancellation", (*suite).cancellation, false},
	{"methods of a domain", (*suite).domain, false},
	{"statistical calibration", (*suite).calibration, false},
	{"clean exit", (*suite).cleanExit, false},
}

// A remark is an error that does not fail its check.
type remark struct {
	status Status
	detail string
}

func (r remark) Error() string { return r.detail }

// errInapplicable leaves a check out of the report, because it concerns another kind.
var errInapplicable = errors.New("the check does not apply")

// Check runs the suite.
func Check(ctx context.Context, subject Subject) Report {
	s := &suite{Subject: subject}
	s.Patience = cmp.Or(s.Patience, 30*time.Minute)
	defer func() {
		if s.process != nil {
			s.process.Kill()
		}
		_ = os.RemoveAll(s.scratch)
	}()
	for _, c := range checks {
		result, applies := s.run(ctx, c)
		if !applies {
			continue
		}
		if s.Results = append(s.Results, result); s.Progress != nil {
			s.Progress(result)
		}
		if result.Status == Fail && (c.vital || s.process.Exited() || ctx.Err() != nil) {
			break
		}
	}
	s.Passed = !slices.ContainsFunc(s.Results, func(r Result) bool { return r.Status == Fail })
	return s.Report
}

func (s *suite) run(ctx context.Context, c check) (_ Result, applies bool) {
	ctx, cancel := context.WithTimeout(ctx, s.Patience)
	defer cancel()
	detail, err := c.run(s, ctx)
	if r, ok := errors.AsType[remark](err); ok {
		return Result{c.name, r.status, r.detail}, true
	}
	switch {
	case err == nil:
		return Result{c.name, Pass, detail}, true
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("there was no answer within %v; look for a deadlock or a wait for input, or allow more time", s.Patience)
		if s.process != nil {
			s.process.Kill()
		}
	case s.process != nil:
		err = s.process.Explain(err)
	}
	return Result{c.name, Fail, err.Error()}, !errors.Is(err, errInapplicable)
}
