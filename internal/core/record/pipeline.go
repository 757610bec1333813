package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A Plugin is a plugin as a pipeline runs it: exactly which, with which settings, and what it learned.
type Plugin struct {
	registry.Entry
	Settings map[string]any `json:"settings,omitempty"` // a file is given by the digest of its arrays
	Arrays   Blob           `json:"arrays,omitempty"`
	Learned  Blob           `json:"learned,omitempty"`
	Queue    string         `json:"queue,omitempty"`
	Timeout  time.Duration  `json:"timeout,omitempty"`
}

// A Metric is a metric plugin under the name that targets use.
type Metric struct {
	Name string `json:"name"`
	Plugin
}

// A Pipeline is the part of a protocol that shapes its scores, with every plugin looked up.
type Pipeline struct {
	Model      string `json:"model"`
	Instrument Plugin `json:"instrument"`
	// Replay plays recordings: it is Instrument, or stands in for a live one.
	Replay Plugin `json:"replay"`
	// Asks says that a program measures on request, in place of Instrument, which then only describes cases.
	Asks      bool           `json:"asks,omitempty"`
	Sampler   Plugin         `json:"sampler"`
	Estimator *Plugin        `json:"estimator,omitempty"`
	Policy    Plugin         `json:"policy"`
	Metrics   []Metric       `json:"metrics"`
	Rounds    []float64      `json:"rounds"`
	Split     protocol.Split `json:"split,omitzero"`
	Outages   float64        `json:"outages,omitempty"`
	// Stratum is that of live cases.
	Stratum string `json:"stratum,omitempty"`
	// Probe is that of the calibration, if the pipeline has added plugins.
	Probe *Probe `json:"probe,omitempty"`
	// Geometries names those of the calibration in use; none while calibrating.
	Geometries []string `json:"geometries,omitempty"`
}

// Replaying is the pipeline with its replay instrument.
func (p *Pipeline) Replaying() *Pipeline {
	replaying := *p
	replaying.Instrument, replaying.Asks = p.Replay, false
	return &replaying
}

// StratumOf names the stratum of a case. It is empty if the protocol has no strata, or nothing names one.
func (p *Pipeline) StratumOf(source plugin.Source, c plugin.Case) string {
	switch {
	case p.Split.Strata == "":
		return ""
	case p.Split.Strata == protocol.ByGeometry:
		return c.Geometry
	case p.Asks: // its case is only one of the same geometry
		return p.Stratum
	case source.Path == "":
		return cmp.Or(p.Stratum, c.Stratum)
	case p.Split.Strata == protocol.ByFolder:
		return filepath.Base(filepath.Dir(source.Path))
	}
	return c.Stratum
}

// Fitters are the plugins that may learn from training cases.
func (p *Pipeline) Fitters() []*Plugin {
	if p.Estimator == nil {
		return []*Plugin{&p.Sampler, &p.Policy}
	}
	return []*Plugin{&p.Sampler, &p.Policy, p.Estimator}
}

// IsLight reports whether a case is played again sooner than its rollout is cached.
func (p *Pipeline) IsLight() bool {
	heavyFitter := slices.ContainsFunc(p.Fitters(), func(f *Plugin) bool { return !f.InProcess() })
	return !heavyFitter && !slices.ContainsFunc(p.Metrics, func(m Metric) bool { return !m.InProcess() })
}

// MetricNames lists the metrics in the order of the scores.
func (p *Pipeline) MetricNames() []string {
	names := make([]string, len(p.Metrics))
	for i, m := range p.Metrics {
		names[i] = m.Name
	}
	return names
}

// A Fingerprint is what a calibration must share with a protocol, as named facts.
type Fingerprint map[string]string

// Fingerprint leaves out the metrics, of which a calibration may have more than a protocol needs, and which instrument
// measures, since a calibration made by replay serves a live one. What was learned is the calibration's own.
func (p *Pipeline) Fingerprint() Fingerprint {
	f := Fingerprint{"model": p.Model, "rounds": fact(p.Rounds)}
	if split := fact(p.Split); split != fact(protocol.Split{}) {
		f["split"] = split
	}
	if p.Outages > 0 {
		f["outages"] = fact(p.Outages)
	}
	for _, s := range p.Instrument.Info.Settings {
		if value, ok := p.Instrument.Settings[s.Name]; ok && !s.Operational && fact(value) != fact(s.Default) {
			f["instrument."+s.Name] = fact(value)
		}
	}
	for _, fitter := range p.Fitters() {
		maps.Copy(f, fitter.Fingerprint(string(fitter.Info.Kind)))
	}
	return f
}

// Fingerprint gives the plugin's facts, under a label.
func (p Plugin) Fingerprint(label string) Fingerprint {
	f := Fingerprint{label: fmt.Sprintf("%s@%s (digest %.40s)", p.Info.Name, p.Info.Version, p.Digest)}
	for _, s := range p.Info.Settings {
		if value, ok := p.Settings[s.Name]; ok && !s.Operational {
			f[label+"."+s.Name] = fact(value)
		}
	}
	return f
}

func fact(value any) string {
	encoded, _ := json.Marshal(value) // settings have passed through JSON before
	return string(encoded)
}

// String is a digest of the facts.
func (f Fingerprint) String() string { return Digest(map[string]string(f))[:32] }

// Differences says, fact by fact, how f departs from what was calibrated.
func (f Fingerprint) Differences(calibrated Fingerprint) []string {
	all := maps.Clone(f)
	maps.Copy(all, calibrated)
	describe := func(value string) string {
		if value == "" {
			return "not set"
		}
		return fmt.Sprintf("%.200s", value)
	}
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if change := listChange(f[name], calibrated[name]); change != "" {
			differences = append(differences, name+" "+change)
		} else if f[name] != calibrated[name] {
			differences = append(differences, fmt.Sprintf("%s is %s, but was %s", name, describe(f[name]), describe(calibrated[name])))
		}
	}
	return differences
}
