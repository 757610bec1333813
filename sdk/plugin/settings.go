package plugin

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A SettingError says which setting is wrong, so that a protocol can point at its line.
type SettingError struct {
	Name string
	Err  error
}

func (e SettingError) Error() string { return e.Err.Error() }
func (e SettingError) Unwrap() error { return e.Err }

// CheckSettings checks given settings against the declared ones, and returns them with the defaults filled in.
// Values come back as encoding/json would decode them. Its errors are of type [SettingError].
func (i Info) CheckSettings(given map[string]any) (map[string]any, error) {
	names := make([]string, len(i.Settings))
	for n, s := range i.Settings {
		names[n] = s.Name
	}
	values := make([]any, len(names))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		n := slices.IndexFunc(names, func(declared string) bool { return strings.EqualFold(declared, name) })
		if n < 0 {
			return nil, SettingError{name, input.Unknown("setting of "+i.Name, name, names)}
		}
		values[n] = given[name]
	}
	checked := map[string]any{}
	for n, s := range i.Settings {
		value := values[n]
		if value == nil {
			value = s.Default
		}
		if value == nil && s.Required {
			return nil, SettingError{s.Name, input.Errorf("%s needs the setting %q: %s", i.Name, s.Name, s.Summary)}
		}
		if value == nil {
			continue
		}
		var err error
		if checked[s.Name], err = s.check(value); err != nil {
			return nil, SettingError{s.Name, err}
		}
	}
	return checked, nil
}

// Declares reports whether the plugin has a setting of this name, in any case.
func (i Info) Declares(name string) bool {
	return slices.ContainsFunc(i.Settings, func(s Setting) bool { return strings.EqualFold(s.Name, name) })
}

// Configure checks settings, and reads the files that they name.
func (i Info) Configure(given map[string]any) (Config, error) {
	settings, err := i.CheckSettings(given)
	if err != nil {
		return Config{}, err
	}
	config := Config{Settings: settings, Arrays: array.Bundle{}}
	for _, s := range i.Settings {
		if path, named := settings[s.Name].(string); named && s.IsFile() {
			loaded, err := s.Load(path)
			if err != nil {
				return Config{}, err
			}
			maps.Copy(config.Arrays, loaded)
		}
	}
	return config, nil
}

// Load reads the file of a setting of type [Arrays] or [File], under the names that [Config.Arrays] promises.
func (s Setting) Load(path string) (array.Bundle, error) {
	if s.Type == File {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, input.Errorf("reading the file of %s: %w", s.Name, err)
		}
		return array.Bundle{s.Name: array.New(content)}, nil
	}
	if !strings.EqualFold(filepath.Ext(path), ".npz") {
		a, err := array.Load(path)
		return array.Bundle{s.Name: a}, err
	}
	members, err := array.LoadBundle(path)
	named := array.Bundle{}
	for name, a := range members {
		named[s.Name+"."+name] = a
	}
	return named, err
}

func (s Setting) check(given any) (value any, err error) {
	encoded, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(encoded, &value)
	}
	if err != nil {
		return nil, input.Errorf("%s cannot be %v", s.Name, given)
	}
	item, isList := map[SettingType]SettingType{Ints: Int, Floats: Float, Strings: String}[s.Type]
	if !isList {
		return s.checkItem(s.Type, value)
	}
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	for n := range items {
		if items[n], err = s.checkItem(item, items[n]); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (s Setting) checkItem(want SettingType, value any) (any, error) {
	switch v := value.(type) {
	case bool:
		if want == Bool {
			return v, nil
		}
	case float64:
		switch {
		case want != Float && (want != Int || v != math.Trunc(v)):
		case s.Min != nil && v < *s.Min:
			return nil, input.Errorf("%s must be at least %v, not %v", s.Name, *s.Min, v)
		case s.Max != nil && v > *s.Max:
			return nil, input.Errorf("%s must be at most %v, not %v", s.Name, *s.Max, v)
		default:
			return v, nil
		}
	case string:
		// YAML leaves a number such as 1e-3 as text.
		if n, err := strconv.ParseFloat(v, 64); (want == Float || want == Int) && err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return s.checkItem(want, n)
		}
		if n := slices.IndexFunc(s.Choices, func(c string) bool { return strings.EqualFold(c, v) }); n >= 0 {
			return s.Choices[n], nil
		}
		if len(s.Choices) > 0 {
			return nil, input.Unknown(s.Name, v, s.Choices)
		}
		if want == String || s.IsFile() {
			return v, nil
		}
	}
	needed := map[SettingType]string{
		Int: "a whole number", Float: "a number", Bool: "true or false", String: "text", Arrays: "the path of a .npy or .npz file",
		File: "the path of a file",
	}
	return nil, input.Errorf("%s must be %s, not %#v", s.Name, needed[want], value)
}
