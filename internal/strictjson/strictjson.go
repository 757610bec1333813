// Package strictjson reads and compares JSON so that no other reader could take it differently.
//
// Package encoding/json ignores unknown keys, matches known ones in any case, and lets the last of a repeated key win.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// ErrRepeated says that an object has a key twice.
var ErrRepeated = errors.New("a key is given twice")

// Parse gives what [json.Unmarshal] would store in an any. It refuses a repeated key, and passes over a byte-order mark.
func Parse(text []byte) (value any, err error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, err
	}
	return value, checkKeys(json.NewDecoder(bytes.NewReader(text)))
}

// checkKeys reads one value of valid JSON.
func checkKeys(d *json.Decoder) error {
	opening, err := d.Token()
	if _, nests := opening.(json.Delim); !nests {
		return err
	}
	seen := map[json.Token]bool{}
	for d.More() {
		if opening == json.Delim('{') {
			key, _ := d.Token()
			if seen[key] {
				return fmt.Errorf("%w: %.60q", ErrRepeated, key)
			}
			seen[key] = true
		}
		if err := checkKeys(d); err != nil {
			return err
		}
	}
	_, err = d.Token()
	return err
}

// A Difference is a place where two values disagree.
type Difference struct {
	Path      string // such as "rounds[2].cost"
	Got, Want string // as JSON, or "absent"
}

type absent struct{}

// Compare lists where two parsed values differ. Numbers may differ by a relative tolerance.
func Compare(got, want any, tolerance float64) []Difference { return compare("", got, want, tolerance) }

func compare(path string, got, want any, tolerance float64) (differences []Difference) {
	switch got := got.(type) {
	case map[string]any:
		if want, ok := want.(map[string]any); ok {
			all := maps.Clone(got)
			maps.Copy(all, want)
			for _, key := range slices.Sorted(maps.Keys(all)) {
				differences = append(differences, compare(path+"."+key, field(got, key), field(want, key), tolerance)...)
			}
			return differences
		}
	case []any:
		if want, ok := want.([]any); ok && len(got) == len(want) {
			for i := range got {
				differences = append(differences, compare(fmt.Sprintf("%s[%d]", path, i), got[i], want[i], tolerance)...)
			}
			return differences
		}
	case float64:
		if want, ok := want.(float64); ok && math.Abs(got-want) <= tolerance*math.Abs(want) {
			return nil
		}
	default:
		if got == want {
			return nil
		}
	}
	return []Difference{{strings.TrimPrefix(path, "."), describe(got), describe(want)}}
}

func field(object map[string]any, key string) any {
	if value, ok := object[key]; ok {
		return value
	}
	return absent{}
}

func describe(value any) string {
	if value == (absent{}) {
		return "absent"
	}
	text, _ := json.Marshal(value) // it came from JSON
	return fmt.Sprintf("%.200s", text)
}
