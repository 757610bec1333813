package conformal

import (
	"math"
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
	if err := spec.strictest().checkGroups(len(calibrate.groups)); err != nil {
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
		intervals[k] = newBand(o.Samples[m], c.spec.Extents[k].Side, c.spec.Alpha).interval(c.offsets[k])
	}
	return intervals, nil
}

func (s IntervalSpec) level() level { return level{s.Alpha, s.Confidence} }

// strictest asks for enough groups to place each end of a two-sided interval at α/2.
func (s IntervalSpec) strictest() level {
	if slices.ContainsFunc(s.Extents, func(e Extent) bool { return e.Side == Both }) {
		return level{s.Alpha / 2, s.Confidence}
	}
	return s.level()
}

// A band is one metric of one case: the quantiles of its samples, and its truth.
type band struct {
	side      Side
	low, high float64 // the quantiles, held finite
	truth     float64
}

func newBand(samples []float64, side Side, alpha float64) band {
	if side == Both {
		alpha /= 2
	}
	sorted := slices.Sorted(slices.Values(samples))
	held := func(p float64) float64 { return min(max(interpolate(sorted, p), hopeless), -hopeless) }
	return band{side: side, low: held(alpha), high: held(1 - alpha)}
}

// score is the least offset at which the interval holds the truth.
func (b band) score() float64 {
	switch b.side {
	case Lower:
		return b.low - b.truth
	case Upper:
		return b.truth - b.high
	}
	return max(b.low-b.truth, b.truth-b.high)
}

// interval rounds outwards. A negative offset can make the ends cross, and then they meet in the middle.
func (b band) interval(offset float64) Interval {
	low := b.low - offset - 1e-15*(math.Abs(b.low)+math.Abs(offset))
	high := b.high + offset + 1e-15*(math.Abs(b.high)+math.Abs(offset))
	switch {
	case math.IsInf(offset, 0):
		low, high = math.Inf(-1), math.Inf(1)
	case b.side == Lower:
		high = math.Inf(1)
	case b.side == Upper:
		low = math.Inf(-1)
	case low > high:
		low = (b.low + b.high) / 2
		high = low
	}
	return Interval{Number(low), Number(high)}
}

// bands are scores made ready for one interval spec.
type bands struct {
	spec   IntervalSpec
	places []int    // the metric of each extent
	cases  [][]band // by case and extent
	groups grouping
}

func newBands(s Scores, spec IntervalSpec) (bands, error) {
	like := Spec{Alpha: spec.Alpha, Confidence: spec.Confidence}
	for _, e := range spec.Extents {
		if e.Side != Lower && e.Side != Upper && e.Side != Both {
			return bands{}, input.Unknown("side", string(e.Side), []string{string(Lower), string(Upper), string(Both)})
		}
		like.Targets = append(like.Targets, Target{Metric: e.Metric})
	}
	places, err := s.locate(like)
	if err != nil {
		return bands{}, err
	}
	if spec.Round < 0 || spec.Round >= s.rounds() {
		return bands{}, input.Errorf("there is no round %d; the scores have rounds 1 to %d", spec.Round+1, s.rounds())
	}
	b := bands{spec, places, rows(make([]band, len(s.Cases)*len(places)), len(s.Cases)), s.groups()}
	for i, c := range s.Cases {
		for k, m := range places {
			b.cases[i][k] = newBand(c.Rounds[spec.Round].Samples[m], spec.Extents[k].Side, spec.Alpha)
			b.cases[i][k].truth = c.Truth[spec.Round][m]
		}
	}
	return b, nil
}

func (b bands) subset(groups []int) bands {
	b.cases, b.groups = subset(b.cases, b.groups, groups)
	return b
}

// scores are those of one extent, by case.
func (b bands) scores(k int) []float64 {
	scores := make([]float64, len(b.cases))
	for i, c := range b.cases {
		scores[i] = c[k].score()
	}
	return scores
}
