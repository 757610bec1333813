package study

import (
	"math"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// The stopping rules that a study can measure. [conformal.Calibrate] only ever makes the first.
const (
	AtStop    = "at-stop"    // calibrate the stopping rule itself
	Even      = "even"       // the same with no [conformal.Offset.Reserve]: tighter bounds, later stops
	AllRounds = "all-rounds" // make the bounds of every round hold together
	PerRound  = "per-round"  // calibrate each round alone; not valid at the stop
	Fixed     = "fixed"      // end every run at one round
)

// Rules lists the stopping rules.
func Rules() []string { return []string{AtStop, Even, AllRounds, PerRound, Fixed} }

// A candidate is a calibrated rule in a study.
type candidate struct {
	stop      conformal.Stop
	rounds    int // how many it uses
	otherwise conformal.Otherwise
	reachable bool // [conformal.Calibrate] would have accepted the thresholds
}

// calibrate turns a candidate that has every round, and the spec's ending, into one of the rules.
func (c candidate) calibrate(rule string, m conformal.Model, calibration conformal.Predictions) (_ candidate, err error) {
	c.reachable = true
	even := m.Even()
	alone := func(round int) float64 { return even.Together(calibration, round, round+1) }
	switch rule {
	case AtStop:
		c.stop, c.reachable, err = m.Calibrate(calibration)
	case Even:
		c.stop, c.reachable, err = even.Calibrate(calibration)
	case AllRounds:
		zeta := even.Together(calibration, 0, c.rounds)
		c.stop = even.Stop(func(int) float64 { return zeta })
	case PerRound:
		c.stop = even.Stop(alone)
	case Fixed:
		last := fixedRound(even, c.rounds)
		c.otherwise, c.rounds = conformal.Report, last+1
		c.stop = even.Stop(func(round int) float64 {
			if round < last {
				return math.Inf(1)
			}
			return alone(round)
		})
	}
	return c, err
}

// fixedRound is the first round that clears for 1 − α of the tuning cases, else the last. It asks the tuning cases'
// own ζ, so that the choice is independent of the offsets that are then used.
func fixedRound(m conformal.Model, rounds int) int {
	tuning := m.HeldOut()
	stop := m.Stop(func(round int) float64 { return m.Together(tuning, round, round+1) })
	for round := range rounds - 1 {
		if tuning.NearlyAllClear(stop, round) {
			return round
		}
	}
	return rounds - 1
}
