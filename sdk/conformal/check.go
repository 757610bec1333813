package conformal

import (
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A Check holds what can withhold the claim of one round, besides an unusual summary.
type Check struct {
	Down float64 // the share of the actions that are known to be unavailable by then
	Testimony
}

// A Testimony is what came of measuring a witness. The zero value stands for none.
type Testimony struct {
	Cost        float64
	Contradicts bool
}

func (c *Case) check(round int) Check {
	if round < len(c.Checks) {
		return c.Checks[round]
	}
	return Check{}
}

// mostDown is the greatest outage that any case had.
func (d dataset) mostDown() (most float64) {
	for _, e := range d.examples {
		for _, check := range e.Checks {
			most = max(most, check.Down)
		}
	}
	return most
}

// Outage says why a run makes no claim when this share of its actions is unavailable, or returns "".
// A calibration says nothing of outages greater than those of its own cases.
func (r *Rule) Outage(down float64) string {
	if down <= r.stored.MostDown {
		return ""
	}
	return fmt.Sprintf(`%.3g %% of the actions are unavailable, and at most %.3g %% were in the calibration; calibrate with a higher "outages" to allow for more`,
		100*down, 100*r.stored.MostDown)
}

// outageAt is the first round with a greater outage than the calibration had, else the number of rounds.
func (s stored) outageAt(e example) int {
	if at := slices.IndexFunc(e.Checks, func(c Check) bool { return c.Down > s.MostDown }); at >= 0 {
		return at
	}
	return len(e.history)
}

const checkColumns = 3

// checkArray has the axes (case, round, column). It is zero if no check holds anything.
func (s Scores) checkArray() array.Array {
	var values []float64
	for _, c := range s.Cases {
		for r := range c.Rounds {
			check, contradicts := c.check(r), 0.0
			if check.Contradicts {
				contradicts = 1
			}
			values = append(values, check.Down, check.Cost, contradicts)
		}
	}
	if slices.Max(values) == 0 {
		return array.Array{}
	}
	return array.New(values, len(s.Cases), s.rounds(), checkColumns)
}

// checks is the inverse of [Scores.checkArray], by case.
func (p *parser) checks(n, rounds int) [][]Check {
	if !p.has("checks") {
		return make([][]Check, n)
	}
	var checks []Check
	for row := range slices.Chunk(take[float64](p, "checks", n, rounds, checkColumns), checkColumns) {
		checks = append(checks, Check{row[0], Testimony{row[1], row[2] != 0}})
	}
	return rows(checks, n)
}
