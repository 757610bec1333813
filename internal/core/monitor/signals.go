package monitor

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// Signals are the numbers that a run shows without its truth. Each rises with the change that names it.
type Signals map[api.Cause]float64

var further = api.Cause{Subject: "runs", Change: "are not like the calibration's cases"}

const silent = "is silent more often"

// A Trace is a run's rounds, up to the one at which its rule would stop with no correction. A correction only adds
// rounds, and the alarm must not take those for a change.
type Trace struct {
	Metrics, Features []string
	Rounds            []conformal.Observation
	Levels            [][]round.Level // by round
	// Drift is the [conformal.Reading.Drift] of the last.
	Drift float64
}

// TraceOf cuts a played case down to the rounds of its result under the uncorrected rule.
func TraceOf(metrics, features []string, c conformal.Case, levels [][]round.Level, uncorrected conformal.Result) Trace {
	rounds := uncorrected.Round + 1
	return Trace{metrics, features, c.Rounds[:rounds], levels[:min(rounds, len(levels))], uncorrected.Drift}
}

// Signals are how far the whole run lies from the tuning cases, what its first round expected of each metric, the
// sampler's features at its last, and each sensor that it asked.
func (t Trace) Signals() Signals {
	s := Signals{further: t.Drift}
	for m, name := range t.Metrics {
		s.both(api.Cause{Subject: "the expected " + name}, "is %s", stat.Mean(t.Rounds[0].Samples[m], nil))
	}
	for f, name := range t.Features {
		s.both(api.Cause{Subject: name}, "is %s", t.Rounds[len(t.Rounds)-1].Features[f])
	}
	for _, levels := range t.Levels {
		for _, level := range levels {
			s.sensor(level)
		}
	}
	return s
}

func (s Signals) sensor(level round.Level) {
	if level.Residual != 0 { // that of a later round takes its place
		s[api.Cause{Subject: level.Name, Change: gainHigher, Sensor: true}] = level.Residual
		s[api.Cause{Subject: level.Name, Change: gainLower, Sensor: true}] = -level.Residual
	}
	if level.Earlier {
		return
	}
	silence := api.Cause{Subject: level.Name, Change: silent, Sensor: true}
	if level.Missing {
		s[silence] = 1
		return
	}
	s[silence] = 0
	s[api.Cause{Subject: level.Name, Change: reading, Sensor: true}] = level.Value
	// A surprise allows for what the other sensors said of the case, so it tells a changed sensor from a changed case.
	sensor := api.Cause{Subject: level.Name, Sensor: true}
	if level.Surprise != 0 {
		s.both(sensor, "reads %s than predicted", level.Surprise)
	} else {
		s.both(sensor, "reads %s", level.Value)
	}
}

// both watches a number in both directions.
func (s Signals) both(c api.Cause, change string, value float64) {
	c.Change = fmt.Sprintf(change, "higher")
	s[c] = value
	c.Change = fmt.Sprintf(change, "lower")
	s[c] = -value
}
