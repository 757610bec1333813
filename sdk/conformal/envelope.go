package conformal

import (
	"fmt"
	"math"
	"slices"
)

// unusualRate is the share of ordinary groups that may have a case outside the envelope in some round, if all the
// watched numbers were independent. It leaves room, under 1 % of cases, for long tails that few groups do not reveal.
const unusualRate = 0.005

// An envelope holds the numbers that ordinary cases show. Outside it the calibration says little, so a run withholds
// its claim. Withholding never breaks the promise, so the envelope may learn from the calibration cases too.
type envelope []watch

// A watch is the range of one column of the summaries.
type watch struct {
	Name   string      `json:"name"`
	Column int         `json:"column"`
	Limits [][2]Number `json:"limits"` // by round; null is no limit
	Seen   [][2]Number `json:"seen"`   // by round: the range of the calibration data
}

// watched lists the columns that describe a case: the sampler's features, then the mean of each metric's samples.
func watched(metrics, features []string) (columns []int, names []string) {
	for f, name := range features {
		columns, names = append(columns, statCount*len(metrics)+f), append(names, name)
	}
	for m, name := range metrics {
		columns, names = append(columns, statCount*m+statMean), append(names, "the expected "+name)
	}
	return columns, names
}

func newEnvelope(d dataset, columns []int, names []string) envelope {
	warps := newColumns(d)
	e := make(envelope, len(columns))
	for w, c := range columns {
		e[w] = newWatch(d, c, warps[c].Warp, unusualRate/float64(2*len(columns)))
		e[w].Name = names[w]
	}
	return e
}

// newWatch standardises a column within each round, and sets one limit on each side for all the rounds, so that many
// rounds cost no more false alarms than one.
func newWatch(d dataset, column int, warp Warp, rate float64) watch {
	w := watch{Column: column}
	values := grid(d.rounds(), len(d.examples))
	centres, widths := make([]float64, d.rounds()), make([]float64, d.rounds())
	var usual average
	for r, row := range values {
		for i, e := range d.examples {
			row[i] = warp.apply(e.history[r][column])
		}
		w.Seen = append(w.Seen, [2]Number{Number(warp.invert(slices.Min(row))), Number(warp.invert(slices.Max(row)))})
		centres[r], widths[r] = centreAndWidth(row)
		usual.add(widths[r])
	}
	for r := range widths {
		widths[r] = max(widths[r], usual.value()/4, 1e-6*math.Abs(centres[r]), 1e-300)
	}
	w.Limits = make([][2]Number, d.rounds())
	for side, sign := range []float64{-1, 1} {
		extremes := slices.Repeat([]float64{math.Inf(-1)}, len(d.groups))
		for g, members := range d.groups {
			for _, i := range members {
				for r, row := range values {
					extremes[g] = max(extremes[g], sign*(row[i]-centres[r])/widths[r])
				}
			}
		}
		limit := tailLimit(extremes, rate)
		for r := range w.Limits {
			if w.Limits[r][side] = Number(warp.invert(centres[r] + sign*limit*widths[r])); !w.Limits[r][side].IsFinite() {
				w.Limits[r][side] = Number(math.NaN()) // as it will be once stored
			}
		}
	}
	return w
}

// centreAndWidth is the median of the finite values, and their mean distance from it.
func centreAndWidth(values []float64) (centre, width float64) {
	sorted := finiteSorted(slices.Clone(values))
	if len(sorted) == 0 {
		return 0, 0
	}
	centre = interpolate(sorted, 0.5)
	for _, v := range sorted {
		width += math.Abs(v-centre) / float64(len(sorted))
	}
	return centre, width
}

// outside says why a round lies outside the envelope, or returns "".
func (e envelope) outside(round int, s summary) string {
	for _, w := range e {
		value, limits, seen := Number(s[w.Column]), w.Limits[round], w.Seen[round]
		if value < limits[0] || value > limits[1] {
			return fmt.Sprintf("%s is %v in round %d, far outside the calibration data (%v to %v)", w.Name, value, round+1, seen[0], seen[1])
		}
	}
	return ""
}

// leftAt is the first round that lies outside, else the number of rounds.
func (e envelope) leftAt(history []summary) int {
	for r, s := range history {
		if e.outside(r, s) != "" {
			return r
		}
	}
	return len(history)
}
