package conformal

import (
	"math"
	"slices"
)

// The stopping rules that a study can measure. [Calibrate] only ever makes the first.
const (
	AtStop    = "at-stop"    // calibrate the stopping rule itself
	Even      = "even"       // the same with no [Offset.Reserve]: tighter bounds, later stops
	AllRounds = "all-rounds" // make the bounds of every round hold together
	PerRound  = "per-round"  // calibrate each round alone; not valid at the stop
	Fixed     = "fixed"      // end every run at one round
)

// Rules lists the stopping rules.
func Rules() []string { return []string{AtStop, Even, AllRounds, PerRound, Fixed} }

// A candidate is a calibrated rule in a study.
type candidate struct {
	stop    Stop
	spec    Spec
	rounds  int  // how many it uses
	refused bool // [Calibrate] would have refused the thresholds
}

func (m model) calibrateRule(rule string, tuning, d dataset, forecasts []forecast) candidate {
	c := candidate{stop: m.blankStop(d.spec), spec: d.spec, rounds: d.rounds()}
	if rule != AtStop {
		for _, offsets := range c.stop.Offsets {
			clear(offsets)
		}
	}
	never := func(int) float64 { return math.Inf(1) }
	switch rule {
	case AtStop, Even:
		if c.refused = !m.calibrate(c.stop, d, forecasts) && !d.spec.reportsLast(); c.refused {
			m.setOffsets(c.stop, never)
		}
	case AllRounds:
		zeta := m.together(c.stop, d, forecasts, 0, c.rounds)
		m.setOffsets(c.stop, func(int) float64 { return zeta })
	default:
		m.setOffsets(c.stop, func(r int) float64 { return m.together(c.stop, d, forecasts, r, r+1) })
	}
	if rule == Fixed {
		c.spec.Otherwise, c.rounds = Report, 1+m.fixedRound(c.stop, tuning)
		for _, offsets := range c.stop.Offsets[:c.rounds-1] {
			for k := range offsets {
				offsets[k].Lambda = math.Inf(1)
			}
		}
	}
	return c
}

// together is the ζ at which all the bounds of the rounds from one up to another hold.
func (m model) together(s Stop, d dataset, forecasts []forecast, from, to int) float64 {
	s.Guarantee = Bounds
	worst := slices.Repeat([]float64{math.Inf(-1)}, len(d.examples))
	thresholds := s.thresholds()
	for i, e := range d.examples {
		for r := from; r < to; r++ {
			_, u := m.levels(s, thresholds, r, e, forecasts[i][r])
			worst[i] = max(worst[i], u)
		}
	}
	return max(d.spec.level().quantile(worst, d.groups), lowestZeta(d.spec.Alpha))
}

// fixedRound is the first round that clears for 1 − α of the tuning cases, else the last. It asks the tuning cases'
// own ζ, so that the choice is independent of the offsets that are then used.
func (m model) fixedRound(like Stop, tuning dataset) int {
	s, last := m.blankStop(tuning.spec), tuning.rounds()-1
	tuning = tuning.ungrouped()
	m.setOffsets(s, func(r int) float64 { return m.together(like, tuning, m.forecasts, r, r+1) })
	for r := range last {
		if tuning.groups.rate(func(i int) bool { return !s.clears(r, m.forecasts[i][r]) }) <= tuning.spec.Alpha {
			return r
		}
	}
	return last
}

// ungrouped is for estimates that promise nothing: it lets few tuning groups stand in for many calibration groups.
func (d dataset) ungrouped() dataset {
	d.groups = groupBy(len(d.examples), func(int) string { return "" })
	d.spec.Confidence, d.spec.Alpha = 0, max(d.spec.Alpha, 1.001/float64(len(d.examples)+1))
	return d
}

func (c candidate) evaluate(test dataset, forecasts []forecast) Evaluation {
	results := make([]Result, len(test.examples))
	for i, e := range test.examples {
		results[i] = c.stop.run(c.spec, e, forecasts[i][:c.rounds], c.rounds)
	}
	return evaluate(test, results)
}
