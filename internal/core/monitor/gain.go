package monitor

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/api"
)

// A changed gain moves all of a sensor's readings a little, and puts few of them in a tail. So each sensor also keeps
// Page's CUSUM of its residual z in either direction, in standard deviations:
//
//	sum ← max(0, sum + min(z, 2) − 1).
//
// Claims pause when that is well beyond the most that any sensor reached over the calibration's cases. A model that is
// wrong about one place or one week shifts residuals too, so while runs resemble the one before, the shift must also
// outlast two blocks. This has no stated rate, and so raises no alarm.
const (
	allowance    = 1   // a mean residual below this adds up to nothing
	mostResidual = 2   // so that no run adds more than 1
	gainMargin   = 1.5 // over the calibration's greatest sum
	leastGainSum = 16
	gainBlocks   = 2
	// A bet on a gain scores 1 at the pause, and no more than this, so that it soon fades after a repair.
	mostGainScore = 2

	// The novelty of independent runs is about 0.5, and that of a route or of daily weather about 0.2.
	unrelated   = 0.4
	noveltyRuns = 20 // over which it is averaged
)

// The changes of the signals that only the watch on gains reads.
const (
	gainHigher = "reads higher than the other sensors imply"
	gainLower  = "reads lower than the other sensors imply"
	reading    = "reads"
)

func isGain(c api.Cause) bool { return c.Change == gainHigher || c.Change == gainLower }

// A gainWatch is what the calibration showed of its sensors. The zero one watches nothing.
type gainWatch struct {
	// Limit is the sum at which claims pause.
	Limit float64 `json:"limit"`
	// Spreads are the standard deviations of the sensors' readings.
	Spreads map[string]float64 `json:"spreads"`
}

func gainStep(residual float64) float64 {
	return max(-mostResidual, min(residual, mostResidual)) - allowance
}

// takeGains makes the watch from its signals, and removes those from the series.
func takeGains(series map[api.Cause][]point) gainWatch {
	g := gainWatch{Spreads: map[string]float64{}}
	for cause, points := range series {
		switch {
		case isGain(cause):
			sum := 0.0
			for _, p := range points {
				sum = max(0, sum+gainStep(p.value))
				g.Limit = max(g.Limit, leastGainSum, gainMargin*sum)
			}
		case cause.Change == reading:
			values := make([]float64, len(points))
			for i, p := range points {
				values[i] = p.value
			}
			if spread := stat.PopStdDev(values, nil); spread > 0 && !math.IsInf(spread, 0) {
				g.Spreads[cause.Subject] = spread
			}
		default:
			continue
		}
		delete(series, cause)
	}
	return g
}

// A novelty says how far the latest runs' readings lay from those of the run before each, from 0 to 1.
type novelty struct {
	Mean float64            `json:"mean"`
	Last map[string]float64 `json:"last"` // the latest run's readings, in spreads
}

func (n *novelty) add(spreads map[string]float64, signals Signals) {
	latest := map[string]float64{}
	for cause, value := range signals {
		if spread := spreads[cause.Subject]; cause.Change == reading && math.Abs(value/spread) < math.MaxFloat64 {
			latest[cause.Subject] = value / spread
		}
	}
	var distances []float64
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		if last, both := n.Last[name]; both {
			step := latest[name] - last
			distances = append(distances, min(step*step/2, 1))
		}
	}
	distance := 1.0
	if len(distances) > 0 {
		distance = stat.Mean(distances, nil)
	}
	n.Mean, n.Last = n.Mean+(distance-n.Mean)/noveltyRuns, latest
}

// watchGains adds a run's residuals to the bets on gains.
func (s *State) watchGains(b *Baseline, signals Signals, run api.Mark) {
	if b.Gains.Limit == 0 {
		return
	}
	s.Novelty.add(b.Gains.Spreads, signals)
	pauseAt := b.Gains.Limit
	if s.Novelty.Mean < unrelated {
		pauseAt = max(pauseAt, float64(gainBlocks*b.Block))
	}
	for _, cause := range slices.SortedFunc(maps.Keys(signals), compareCauses) {
		if isGain(cause) {
			s.settle(betKey{Cause: cause}, gainStep(signals[cause])/pauseAt, mostGainScore, run)
		}
	}
}
