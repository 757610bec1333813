package conformal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A Guarantee is what is promised with probability at least 1 − α.
type Guarantee string

// The guarantees.
const (
	Bounds     Guarantee = "bounds"     // every bound reported at the stop is true
	Thresholds Guarantee = "thresholds" // the run is not declared cleared while a threshold is missed
)

// Otherwise is what a run does when no round clears.
type Otherwise string

// The choices.
const (
	Complete Otherwise = "complete" // acquire everything and claim nothing
	Report   Otherwise = "report"   // end after the last round and, under [Bounds], claim its bounds
)

// A Spec says what to calibrate. The zero values of all but Targets and Alpha are the defaults.
type Spec struct {
	Targets []Target `json:"targets"`
	Alpha   float64  `json:"alpha"`
	// Confidence, if not 0, is the probability over the draw of the calibration set that the promise holds for
	// that very set. Without it the promise holds on average over calibration sets.
	Confidence float64 `json:"confidence,omitempty"`
	// ClearedConfidence, if not 0, asks for a proof with this confidence that at most α of the runs that clear are
	// wrong. It is given where the groups suffice; see [Stop.ClearedConfidence].
	ClearedConfidence float64   `json:"cleared_confidence,omitempty"`
	Guarantee         Guarantee `json:"guarantee"`
	Otherwise         Otherwise `json:"otherwise"`
	// Predictor is one of [Predictors]. "" is "auto", which picks on the tuning data.
	Predictor string `json:"predictor"`
}

// DefaultClearedConfidence is the [Spec.ClearedConfidence] of a protocol that gives none.
const DefaultClearedConfidence = 0.9

// minAlpha is far below any α that could be calibrated: it takes a million groups.
const minAlpha = 1e-6

// Validate reports the first thing that is wrong with s, as an input error.
func (s Spec) Validate() error {
	s = s.withDefaults()
	switch {
	case !(s.Alpha >= minAlpha && s.Alpha < 1):
		return input.Errorf("alpha is %v; it is the share of runs that may be wrong, from %f to below 1, such as 0.05", s.Alpha, minAlpha)
	case !(s.Confidence >= 0 && s.Confidence < 1):
		return input.Errorf("confidence is %v; it is a probability below 1, such as 0.9", s.Confidence)
	case !(s.ClearedConfidence >= 0 && s.ClearedConfidence < 1):
		return input.Errorf("cleared_confidence is %v; it is a probability below 1, such as 0.9", s.ClearedConfidence)
	case s.Guarantee != Bounds && s.Guarantee != Thresholds:
		return input.Unknown("guarantee", string(s.Guarantee), []string{string(Bounds), string(Thresholds)})
	case s.Otherwise != Complete && s.Otherwise != Report:
		return input.Unknown("value of otherwise", string(s.Otherwise), []string{string(Complete), string(Report)})
	case !slices.Contains(Predictors(), s.Predictor):
		return input.Unknown("predictor", s.Predictor, Predictors())
	case len(s.Targets) == 0:
		return input.Errorf(`there is no target; give at least one, such as "psnr >= 33"`)
	}
	for i, t := range s.Targets {
		if _, err := ParseTarget(t.String()); err != nil {
			return err
		}
		if slices.ContainsFunc(s.Targets[:i], func(u Target) bool { return strings.EqualFold(u.Metric, t.Metric) }) {
			return input.Errorf("metric %q has two targets; keep one", t.Metric)
		}
	}
	return nil
}

func (s Spec) withDefaults() Spec {
	s.Guarantee = cmp.Or(s.Guarantee, Bounds)
	s.Otherwise = cmp.Or(s.Otherwise, Complete)
	s.Predictor = cmp.Or(s.Predictor, auto)
	return s
}

// reportsLast is whether a run that never clears still claims the bounds of its last round.
func (s Spec) reportsLast() bool { return s.Guarantee == Bounds && s.Otherwise == Report }
