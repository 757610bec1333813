package conformal

import (
	"cmp"
	"math"
	"slices"
)

// A step is a range of ζ over which a case stops at one round: from ≤ ζ < to. It goes wrong there if ζ < wrong.
type step struct {
	from, wrong, to float64
	cleared         bool // false for the bounds reported when no round clears
}

// A path is what one case does as ζ rises.
type path []step

// levels gives, for one round of one case, c = min F(raw − threshold), above which ζ keeps the round from clearing,
// and u, below which ζ makes a claim at that round false.
func (m model) levels(s Stop, thresholds []float64, round int, e example, estimates []Estimate) (c, u float64) {
	c, u = math.Inf(1), math.Inf(-1)
	for k, estimate := range estimates {
		f, threshold := m.maps[round][k], estimate.score(thresholds[k])
		c = min(c, f.apply(threshold))
		if s.Guarantee == Bounds {
			u = max(u, f.apply(s.Offsets[round][k].breaking(estimate.score(s.warped(k, e.truth[round][k])), threshold)))
		} else if !s.Targets[k].Met(e.truth[round][k]) {
			u = math.Inf(1)
		}
	}
	return c, u
}

func (m model) paths(s Stop, d dataset, forecasts []forecast) []path {
	paths, thresholds := make([]path, len(d.examples)), s.thresholds()
	for i, e := range d.examples {
		earlier := math.Inf(-1)
		for r, estimates := range forecasts[i] {
			c, u := m.levels(s, thresholds, r, e, estimates)
			if c > earlier {
				paths[i] = append(paths[i], step{earlier, min(c, u), c, true})
				earlier = c
			}
			if r == d.rounds()-1 && d.spec.reportsLast() {
				paths[i] = append(paths[i], step{earlier, u, math.Inf(1), false})
			}
		}
	}
	return paths
}

// worst is v, the least ζ from which the case never goes wrong; −∞ if it never does.
func (p path) worst() float64 {
	for _, s := range slices.Backward(p) {
		if s.wrong > s.from {
			return s.wrong
		}
	}
	return math.Inf(-1)
}

// safeguard raises ζ until at most α of the cases that clear are wrong, and reports whether any still clears.
// The promise is over all runs, so without this the few that clear could be the very ones that are wrong.
func safeguard(zeta, alpha float64, paths []path, groups grouping) (raised float64, anyClears bool) {
	type change struct{ at, cleared, wrong float64 }
	var changes []change
	var cleared, wrong float64
	span := func(from, to float64, c change) {
		if to <= max(from, zeta) {
			return
		}
		if from <= zeta {
			cleared, wrong = cleared+c.cleared, wrong+c.wrong
		} else {
			changes = append(changes, change{from, c.cleared, c.wrong})
		}
		changes = append(changes, change{to, -c.cleared, -c.wrong})
	}
	for _, members := range groups {
		weight := 1 / float64(len(members))
		for _, i := range members {
			for _, s := range paths[i] {
				if s.cleared {
					span(s.from, s.to, change{cleared: weight})
					span(s.from, s.wrong, change{wrong: weight})
				}
			}
		}
	}
	const roundOff = 1e-8
	safe := func() bool { return wrong <= alpha*cleared+roundOff }
	if !safe() {
		slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	}
	for _, c := range changes {
		if c.at > zeta && safe() {
			break
		}
		zeta, cleared, wrong = c.at, cleared+c.cleared, wrong+c.wrong
	}
	return zeta, cleared > roundOff
}
