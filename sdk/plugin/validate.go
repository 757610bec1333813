package plugin

import (
	"regexp"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// Kinds lists the kinds.
var Kinds = []Kind{KindInstrument, KindSampler, KindEstimator, KindMetric, KindPolicy}

// Names and versions are in lower case because they become file names, which some systems compare without case.
var (
	namePattern    = regexp.MustCompile(`^[a-z]([a-z0-9_-]{0,62}[a-z0-9])?$`)
	versionPattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9._-]{0,30}[a-z0-9])?$`)
	settingPattern = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
)

// Validate returns an input error, which says what to change, unless the declaration is one that suffice can use.
func (i Info) Validate() error {
	switch {
	case !namePattern.MatchString(i.Name):
		return input.Errorf(`%q cannot name a plugin; use up to 64 lower-case letters, digits, "-" and "_", starting with a letter`, i.Name)
	case i.Name == "ask":
		return input.Errorf(`a protocol reads "ask" as ask and tell; give the plugin another name`)
	case !versionPattern.MatchString(i.Version):
		return input.Errorf(`%q cannot be the version of %s; declare one such as "1" or "1.2.0"`, i.Version, i.Name)
	case !slices.Contains(Kinds, i.Kind):
		return input.Unknown("kind", string(i.Kind), texts(Kinds))
	case i.Kind == KindInstrument && len(i.Models) != 1:
		return input.Errorf("the instrument %s declares the models %q; declare exactly one", i.Name, i.Models)
	case i.Task && !i.LowerIsBetter:
		return input.Errorf("the task metric %s is scored by its error; declare that lower is better", i.Name)
	case !(i.Training >= 0 && i.Training < 1):
		return input.Errorf("%s asks for a training share of %v; declare one from 0 to below 1", i.Name, i.Training)
	}
	for n, s := range i.Settings {
		if slices.ContainsFunc(i.Settings[:n], func(other Setting) bool { return other.Name == s.Name }) {
			return input.Errorf("%s declares the setting %q twice", i.Name, s.Name)
		}
		if err := s.validate(); err != nil {
			return input.Errorf("the settings of %s: %w", i.Name, err)
		}
	}
	return nil
}

// ValidateAll is [Info.Validate] for the plugins of one process.
func ValidateAll(infos []Info) error {
	for n, info := range infos {
		if err := info.Validate(); err != nil {
			return err
		}
		if slices.ContainsFunc(infos[:n], func(other Info) bool { return other.Name == info.Name }) {
			return input.Errorf("two plugins are called %s; give each its own name", info.Name)
		}
	}
	return nil
}

func (s Setting) validate() error {
	if !settingPattern.MatchString(s.Name) || slices.Contains([]string{"use", "queue", "timeout"}, s.Name) {
		return input.Errorf(`%q cannot name a setting; use letters, digits, "-" and "_", and not a protocol's own keys use, queue and timeout`, s.Name)
	}
	if types := []SettingType{Int, Float, Bool, String, Ints, Floats, Strings, Arrays, File}; !slices.Contains(types, s.Type) {
		return input.Unknown("type of "+s.Name, string(s.Type), texts(types))
	}
	if s.Default == nil {
		return nil
	}
	_, err := s.check(s.Default)
	return err
}

func texts[S ~string](values []S) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = string(v)
	}
	return out
}
