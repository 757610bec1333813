package conformal

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A Target is a metric and the threshold that it must meet.
type Target struct {
	Metric    string
	Threshold float64
	AtMost    bool // lower is better
}

var targetPattern = regexp.MustCompile(`^([^<>=≥≤]*)([<>=≥≤]+)(.*)$`)

// ParseTarget reads a target such as "psnr >= 33" or "Distance≤300". The metric's name is put in lower case.
func ParseTarget(text string) (Target, error) {
	const form = `write a metric, >= or <=, and a number, as in "psnr >= 33"`
	parts := targetPattern.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return Target{}, input.Errorf("target %q has no comparison; %s (in a shell, put it in quotes)", text, form)
	}
	t := Target{Metric: strings.ToLower(strings.TrimSpace(parts[1]))}
	if t.Metric == "" {
		return Target{}, input.Errorf("target %q names no metric; %s", text, form)
	}
	switch parts[2] {
	case ">=", "≥":
	case "<=", "≤":
		t.AtMost = true
	default:
		return Target{}, input.Errorf("target %q compares with %q; %s", text, parts[2], form)
	}
	number := strings.TrimSpace(parts[3])
	var err error
	if t.Threshold, err = strconv.ParseFloat(strings.Replace(number, "−", "-", 1), 64); err != nil || !finite(t.Threshold) {
		return Target{}, input.Errorf("target %q: %q is not a finite number; write it with a decimal point and no unit", text, number)
	}
	return t, nil
}

// String writes the target as [ParseTarget] reads it.
func (t Target) String() string {
	comparison, format := " >= ", byte('g')
	if t.AtMost {
		comparison = " <= "
	}
	if size := math.Abs(t.Threshold); size >= 1 && size < 1e15 {
		format = 'f'
	}
	return t.Metric + comparison + strconv.FormatFloat(t.Threshold, format, -1, 64)
}

// MarshalText implements [encoding.TextMarshaler].
func (t Target) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Target) UnmarshalText(text []byte) (err error) {
	*t, err = ParseTarget(string(text))
	return err
}

// Met reports whether a value of the metric is at the threshold or better.
func (t Target) Met(value float64) bool { return t.sign()*value >= t.sign()*t.Threshold }

// sign is the factor that makes higher better.
func (t Target) sign() float64 {
	if t.AtMost {
		return -1
	}
	return 1
}
