package plugin

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A Kind is one of the five jobs that a plugin can do.
type Kind string

// The kinds, each with an interface of the same name.
const (
	KindInstrument Kind = "instrument"
	KindSampler    Kind = "sampler"
	KindEstimator  Kind = "estimator"
	KindMetric     Kind = "metric"
	KindPolicy     Kind = "policy"
)

// A Definition is a plugin: what it declares, and how to make it.
type Definition struct {
	Info Info
	// New returns a value that implements the interface of Info.Kind. It may take minutes, as to load a model.
	New func(ctx context.Context, config Config) (any, error)
}

// Info is what a plugin declares about itself, so that a protocol can be checked before anything runs.
type Info struct {
	Name string `json:"name"`
	// Version changes whenever results do.
	Version string `json:"version"`
	Kind    Kind   `json:"kind"`
	Summary string `json:"summary,omitempty"`
	// Models lists the layouts that the plugin accepts; none means all. An instrument names exactly one.
	Models   []string  `json:"models,omitempty"`
	Settings []Setting `json:"settings,omitempty"`
	// Training is the share of the groups that a [Fitter] would like to learn from, below 1; 0 for other plugins.
	Training float64 `json:"training,omitempty"`
	// Replay, for a live instrument, names the instrument that plays recordings of it for calibration.
	Replay string `json:"replay,omitempty"`
	// Streams is set for a live instrument whose device measures on while a round is assessed. After Finish it is asked,
	// with Completing set, for what arrived since the last round; that is stored beside the run, outside any claim.
	Streams bool `json:"streams,omitempty"`
	// Lookup is set for an instrument whose cases are small, and whose answers do not depend on what else is asked, or
	// when. A calibration then reads each case at once.
	Lookup bool `json:"lookup,omitempty"`
	// Direct is set for an instrument whose truth is a list of numbers, each read by the action that has its index as ID.
	// A complete run is then its own truth, and an action that gives no reading is unavailable.
	Direct bool `json:"direct,omitempty"`
	// Rehearses is set for a sampler that can make its model as wrong as it expects it to become in use. In a calibration,
	// and nowhere else, the State of its first round then holds the array [Rehearsal].
	Rehearses bool `json:"rehearses,omitempty"`
	// Light is set for a plugin whose calls take less time than sending them to a process does, and little memory.
	// If it is built in, it is called in process, as built-in metrics and policies are, and its rollouts are not cached.
	Light bool `json:"light,omitempty"`
	// LowerIsBetter is set for a metric that measures an error.
	LowerIsBetter bool `json:"lower_is_better,omitempty"`
	// Unit is that of a metric's scores, such as "dB". [UnitOfEstimate] stands for that of the case's components.
	Unit string `json:"unit,omitempty"`
	// Task is set for a metric that is a [Valuer]. It needs LowerIsBetter.
	Task bool `json:"task,omitempty"`
	// Domain, for an instrument that replays, is a short name by which init and demo know it too, such as "mri".
	Domain string `json:"domain,omitempty"`
	// TrainedOn lists what the plugin learned from outside Fit, as the groups, names or digests of recordings.
	// Their groups never calibrate. An empty list declares that there is nothing, and nil declares nothing.
	TrainedOn []string `json:"trained_on,omitzero"`
}

// Rehearsal names an int64 array with one element, a seed that differs from case to case. See [Info.Rehearses].
const Rehearsal = "rehearsal"

// UnitOfEstimate is the [Info.Unit] of a metric whose scores are in the unit of the estimate, whatever that is.
const UnitOfEstimate = "estimate"

// UnitIn is the unit of a metric's scores in a case. It is empty if there is none.
func (i Info) UnitIn(c Case) string {
	if i.Unit != UnitOfEstimate {
		return i.Unit
	}
	if len(c.Components) == 0 {
		return ""
	}
	unit := c.Components[0].Unit
	if slices.ContainsFunc(c.Components, func(other Component) bool { return other.Unit != unit }) {
		return ""
	}
	return unit
}

// Accepts reports whether the plugin works with a model.
func (i Info) Accepts(model string) bool {
	return len(i.Models) == 0 || slices.Contains(i.Models, model)
}

// A SettingType says which values a setting takes.
type SettingType string

// The types of setting.
const (
	Int     SettingType = "int"
	Float   SettingType = "float"
	Bool    SettingType = "bool"
	String  SettingType = "string"
	Ints    SettingType = "ints"
	Floats  SettingType = "floats"
	Strings SettingType = "strings"
	// Arrays is written as the path of a .npy or .npz file. Its content arrives in [Config.Arrays].
	Arrays SettingType = "arrays"
	// File is written as the path of any file. Its bytes arrive in [Config.Arrays], as an array of uint8.
	File SettingType = "file"
)

// A Setting is a key that a protocol may give next to the plugin's name.
type Setting struct {
	Name     string      `json:"name"`
	Type     SettingType `json:"type"`
	Summary  string      `json:"summary,omitempty"`
	Default  any         `json:"default,omitempty"`
	Required bool        `json:"required,omitempty"`
	Choices  []string    `json:"choices,omitempty"`
	Min      *float64    `json:"min,omitempty"`
	Max      *float64    `json:"max,omitempty"`
	// Operational is set if the setting cannot change a result, like an address to listen on.
	// All other settings are part of a calibration's fingerprint.
	Operational bool `json:"operational,omitempty"`
}

// IsFile reports whether the setting is written as a path, and stands for that file's content.
func (s Setting) IsFile() bool { return s.Type == Arrays || s.Type == File }

// A Config is what a plugin is made from.
type Config struct {
	// Settings have been checked against the declared ones, and have their defaults filled in.
	Settings map[string]any
	// Arrays holds the settings of type [Arrays]: a .npy file under the setting's name, and each array of a .npz file
	// under "setting.array".
	Arrays array.Bundle
	// Learned is the result of Fit. It is empty while fitting, and when a file is reconstructed with no calibration.
	Learned array.Bundle
}

// Decode stores the settings in the struct that into points to, by its JSON field names.
func (c Config) Decode(into any) error {
	encoded, err := json.Marshal(c.Settings)
	if err == nil {
		err = json.Unmarshal(encoded, into)
	}
	if err != nil {
		return input.Errorf("reading the settings: %w", err)
	}
	return nil
}
