package monitor

import (
	"cmp"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A Baseline is what ordinary runs show under one rule.
type Baseline struct {
	// Block is how far apart runs must be to count as independent. See [blockOf].
	Block   int       `json:"block"`
	Watches []watch   `json:"watches"`
	Gains   gainWatch `json:"gains,omitzero"`
}

// A watch is the tails of one signal.
type watch struct {
	api.Cause
	Tails []tail `json:"tails"`
	// Limit is the score at which independent runs would raise the alarm.
	Limit float64 `json:"limit"`
	// Dependence is how many consecutive cases of the calibration were worth one independent case.
	Dependence float64 `json:"dependence"`
}

// A tail is a value, and an upper 97.5 % confidence limit on the share of ordinary runs that exceed it.
type tail struct {
	Limit float64 `json:"limit"`
	Share float64 `json:"share"`
}

// pauseAt is the score at which a watch pauses claims. Cases that come in blocks are somewhat alike from day to day,
// even where the calibration is too small to show it. Along a route they are so alike that a faulty sensor would go
// unheeded for a thousand runs, and a needless pause costs less than that.
func (b *Baseline) pauseAt(w *watch) float64 {
	const somewhat, mostForSensor = 3, 12
	dependence := max(w.Dependence, min(math.Sqrt(float64(b.Block)), somewhat))
	if w.Sensor {
		dependence = min(dependence, mostForSensor)
	}
	return dependence * w.Limit
}

// An Ordinary case is one of a calibration's.
type Ordinary struct {
	Signals
	Group    string
	Position int // in the data
	Tuning   bool
	// Holed says that it was played with a fit that lacked the ground around it, which no run is.
	Holed bool
	// Rehearsed says that its sampler made its own model stale, which no run's does.
	Rehearsed bool
}

// A point is one case's value of a signal.
type point struct {
	value            float64
	group            string
	position         int
	holed, rehearsed bool
}

// NewBaseline takes the tuning and calibration cases in the order of the data.
func NewBaseline(cases []Ordinary) *Baseline {
	series := map[api.Cause][]point{}
	for _, c := range cases {
		for cause, value := range c.Signals {
			// The distance is measured from the tuning cases, so theirs is too small.
			if !math.IsNaN(value) && (cause != further || !c.Tuning) {
				series[cause] = append(series[cause], point{value, c.Group, c.Position, c.Holed, c.Rehearsed})
			}
		}
	}

	gains := takeGains(series)
	longest, dependences := 1, map[api.Cause]float64{}
	for cause, points := range series {
		var reach int
		reach, dependences[cause] = serialCorrelation(points)
		if !cause.Sensor { // there are so many sensors that one would show a correlation by chance
			longest = max(longest, reach)
		}
	}
	largest, stretch := groupSizes(cases)
	b := &Baseline{Block: blockOf(largest, stretch, longest), Gains: gains}
	for cause, points := range series {
		if b.Block > largest {
			regroup(points, b.Block)
		}
		dependence := min(max(dependences[cause], dependences[further]), float64(b.Block))
		if tails := tailsOf(cause, points); len(tails) > 0 {
			b.Watches = append(b.Watches, watch{Cause: cause, Tails: tails, Dependence: dependence})
		}
	}
	slices.SortFunc(b.Watches, func(x, y watch) int { return compareCauses(x.Cause, y.Cause) })
	b.setLimits()
	return b
}

func compareCauses(x, y api.Cause) int {
	return cmp.Or(cmp.Compare(x.Subject, y.Subject), cmp.Compare(x.Change, y.Change))
}

// setLimits gives half of the false alarms to the whole run, and shares the other half among its parts.
func (b *Baseline) setLimits() {
	parts := 0
	for _, w := range b.Watches {
		if w.Cause != further {
			parts += len(w.Tails)
		}
	}
	for i, w := range b.Watches {
		tails := parts
		if w.Cause == further {
			tails = len(w.Tails)
		}
		b.Watches[i].Limit = limit(tails*len(stakes), 0.5)
	}
}

// tailsOf picks the tails to bet on. A sensor's or a feature's are far ones only: they vary from day to day, and
// from one part of the population to another, without harm.
func tailsOf(cause api.Cause, points []point) (tails []tail) {
	const (
		useless = 0.8  // a bet on a larger share can hardly win
		unusual = 0.01 // the share of ordinary runs that are found unusual, which no case of the calibration is
	)
	sorted := make([]float64, len(points))
	for i, p := range points {
		sorted[i] = p.value
	}
	slices.Sort(sorted)
	beyond := func(share float64) float64 { return sorted[len(sorted)-1-int(share*float64(len(sorted)))] }
	limits := []float64{beyond(0.1), beyond(0)}
	switch {
	case cause == further:
		limits = []float64{beyond(0.5), beyond(0.2), beyond(0.05), beyond(0)}
	case cause.Change == silent:
		limits = []float64{0}
	case points[0].rehearsed && !cause.Sensor: // a stale model shifts a feature, so ordinary runs crowd into its nearer tail
		limits = []float64{beyond(0)}
	}
	// Runs on surveyed ground are like the cases with no hole alone, and may crowd into what is a tail of all the cases.
	whole := slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.holed })
	for _, limit := range slices.Compact(limits) {
		share := max(shareAbove(points, limit), shareAbove(whole, limit))
		if cause == further {
			share += unusual
		}
		if share < useless && math.Abs(limit) < math.MaxFloat64 {
			tails = append(tails, tail{limit, share})
		}
	}
	return tails
}

// shareAbove is an upper 97.5 % confidence limit on the share of cases like these that exceed a value.
func shareAbove(points []point, limit float64) float64 {
	if len(points) == 0 {
		return 1
	}
	groups := make([]string, len(points))
	for i, p := range points {
		groups[i] = p.group
	}
	// A tail that few cases reached may belong to whole groups that the calibration happens to lack.
	least := conformal.ShareInterval(groups, func(int) bool { return false })[1]
	return max(conformal.ShareInterval(groups, func(i int) bool { return points[i].value > limit })[1], least)
}
