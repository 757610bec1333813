// Package protocol reads the YAML file that names the plugins, rounds and targets of an acquisition.
package protocol

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// The limits of a protocol.
const (
	MaxBytes  = 1 << 20
	MaxRounds = 500
)

// A Protocol says how cases are acquired, and when they are good enough.
type Protocol struct {
	Name       string
	Instrument Use
	Sampler    Use
	Estimator  Use // optional
	Policy     Use
	Metrics    map[string]Use // metrics with settings, under the names that targets use
	Rounds     []float64      // the total cost by the end of each round
	Split      Split
	Outages    float64 // the greatest share of the actions that are down in a calibration's rehearsals
	Stratum    string  // of live cases, if their instrument names none
	Spec       conformal.Spec
	Oversight  Oversight

	// Resolve turns a path that the protocol gives into one to open. By default it is taken from the protocol's folder.
	Resolve func(path string) (string, error)

	file  string
	lines map[string]int // by dotted key
}

// A Use is a plugin as a protocol names it.
type Use struct {
	Name     string         // optionally with @version; empty if the protocol has none
	Queue    string         // the task queue of the workers that run it; empty for any worker
	Timeout  time.Duration  // for one call; 0 for the default
	Settings map[string]any // the plugin's own
}

// A Split gives the shares of the groups that are kept out of calibration. Zero stands for the default.
type Split struct {
	Training float64 `json:"training,omitempty"`
	Tuning   float64 `json:"tuning,omitempty"`
	// Pilots are the first digits of the digests of the cases whose results shaped the protocol.
	Pilots []string `json:"pilots,omitempty"`
	// Strata, if not empty, makes the promise hold within each stratum.
	Strata Strata `json:"strata,omitempty"`
}

// Strata says what tells the strata apart.
type Strata string

// The kinds of strata.
const (
	ByInstrument Strata = "instrument" // the name that the instrument gives, such as a scanner's
	ByGeometry   Strata = "geometry"   // the form of the case, such as its set of sensors
	ByFolder     Strata = "folder"     // the name of the folder that holds a recording
)

// Oversight is how a site supervises runs. None of it changes a bound.
type Oversight struct {
	// Approve makes each stop wait for a person.
	Approve bool `json:"approve,omitempty"`
	// Deadline limits the time from a measurement to the decision, approval included; 0 for no limit.
	Deadline time.Duration `json:"deadline,omitempty"`
	// Audit is the share of runs that acquire everything and check their bounds against the truth; 1 in shadow mode.
	Audit float64 `json:"audit,omitempty"`
	// LiveOnly spares replayed recordings from the audits, unless every run is audited.
	LiveOnly bool `json:"live_only,omitempty"`
}

// AuditChance is the probability with which a run is audited.
func (o Oversight) AuditChance(replayed bool) float64 {
	if replayed && o.LiveOnly && o.Audit < 1 {
		return 0
	}
	return o.Audit
}

// At turns err into an input error at the line of a key, such as "sampler.samples", or of its nearest parent.
func (p *Protocol) At(key string, err error) error {
	for ; key != ""; key = key[:max(strings.LastIndex(key, "."), 0)] {
		if line, ok := p.lines[key]; ok {
			return input.Errorf("%s:%d: %w", p.file, line, err)
		}
	}
	return input.Errorf("%s: %w", p.file, err)
}

// TargetKey is the key of the i-th target, for [Protocol.At].
func TargetKey(i int) string { return fmt.Sprintf("targets.%d", i) }

// File is the name that the protocol was read under.
func (p *Protocol) File() string { return p.file }

func besideFile(file string) func(string) (string, error) {
	return func(path string) (string, error) {
		if filepath.IsAbs(path) {
			return path, nil
		}
		return filepath.Abs(filepath.Join(filepath.Dir(file), path))
	}
}
