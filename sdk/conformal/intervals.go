package conformal

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A Side says which ends of an interval are bounded.
type Side string

// The sides.
const (
	Lower Side = "lower"
	Upper Side = "upper"
	Both  Side = "both"
)

// An Extent names a metric and the side on which to bound it.
type Extent struct {
	Metric string `json:"metric"`
	Side   Side   `json:"side"`
}

// An IntervalSpec asks for bounds on several metrics that hold together at one round, fixed in advance.
// They are the samples' own quantiles, each moved outwards by a calibrated offset.
type IntervalSpec struct {
	Extents           []Extent
	Round             int
	Alpha, Confidence float64
}

// An Interval has an infinite end on a side that is not bounded. Low is never above High.
type Interval struct {
	Low  Number `json:"low"`
	High Number `json:"high"`
}

// Contains reports whether the value lies within the interval, ends included.
func (i Interval) Contains(value float64) bool {
	return !(Number(value) < i.Low || Number(value) > i.High)
}

// Intervals are calibrated bounds for one round.
type Intervals struct {
	spec              IntervalSpec
	metrics, features []string
	places            []int
	offsets           []float64
}

// CalibrateIntervals uses the minimax method. The tuning cases, which must come from other groups than the
// calibration cases, put the metrics on one scale; with none, they share one offset.
func CalibrateIntervals(tuning, calibration Scores, spec IntervalSpec) (*Intervals, error) {
	calibrate, err := newBands(calibration, spec)
	if err != nil {
		return nil, err
	}
	if err := spec.CheckGroups(len(calibrate.groups)); err != nil {
		return nil, err
	}
	tune := bands{spec: spec}
	if len(tuning.Cases) > 0 {
		if tune, err = newBands(tuning, spec); err != nil {
			return nil, err
		}
		if err := checkApart(tuning, calibration); err != nil {
			return nil, err
		}
	}
	return &Intervals{spec, calibration.Metrics, calibration.Features, calibrate.places, minimax(tune, calibrate)}, nil
}

// Bound gives an interval for each extent.
func (c *Intervals) Bound(o Observation) ([]Interval, error) {
	if err := o.check(c.metrics, c.features); err != nil {
		return nil, input.Errorf("%w", err)
	}
	intervals := make([]Interval, len(c.places))
	for k, m := range c.places {
		b := newBand(o.Samples[m], c.spec.Extents[k].Side, c.spec.Alpha)
		intervals[k] = b.interval(c.offsets[k])
	}
	return intervals, nil
}

func (s IntervalSpec) level() level { return level{s.Alpha, s.Confidence} }

// CheckGroups refuses too few calibration groups, and says how many are needed.
func (s IntervalSpec) CheckGroups(groups int) error { return s.strictest().checkGroups(groups) }

// strictest asks for enough groups to place each end of a two-sided interval at α/2.
func (s IntervalSpec) strictest() level {
	if slices.ContainsFunc(s.Extents, func(e Extent) bool { return e.Side == Both }) {
		return level{s.Alpha / 2, s.Confidence}
	}
	return s.level()
}
