package conformal

import (
	"cmp"
	"math"
	"slices"
)

// Calibration chooses one number, ζ (zeta). Each round and target has a map F, learned from the tuning cases, that
// puts its scores on a common scale, where they are roughly standard normal. ζ is a point on that scale, and sets
// every offset at once: λ = F⁻¹(ζ). A higher ζ gives weaker bounds, so a run stops later and is wrong less often.
//
// For a case whose truth is known, two numbers on that scale say what a round does at any ζ:
//
//	c = min over targets of F(score of the threshold)    the round clears if ζ < c
//	u = max over targets of F(score of the truth)        a claim at that round is false if ζ < u
//
// A run stops at the first round that clears. So it stops at a round exactly when ζ is at least the c of every
// earlier round, and below that round's own.

// A step is a range of ζ over which a case stops at one round: from ≤ ζ < to. It goes wrong there if ζ < wrong.
type step struct {
	from, wrong, to float64
	cleared         bool // false for the bounds reported when no round clears
}

// A path is what one case does as ζ rises.
type path []step

// levels gives c and u for one round of one case. Under [Thresholds] u is infinite: +∞ if a threshold is missed.
func (m model) levels(s Stop, thresholds []float64, round int, e example, estimates []Estimate) (c, u float64) {
	c, u = math.Inf(1), math.Inf(-1)
	for k, estimate := range estimates {
		f, threshold := m.maps[round][k], estimate.score(thresholds[k])
		c = min(c, f.apply(threshold))
		if s.Guarantee == Bounds {
			truth := estimate.score(s.warped(k, e.truth[round][k]))
			u = max(u, f.apply(s.Offsets[round][k].breaking(truth, threshold)))
		} else if !s.Targets[k].Met(e.truth[round][k]) {
			u = math.Inf(1)
		}
	}
	return c, u
}

func (m model) paths(s Stop, d dataset, forecasts []forecast) []path {
	paths, thresholds := make([]path, len(d.examples)), s.thresholds()
	for i, e := range d.examples {
		earlier := math.Inf(-1) // the greatest c so far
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

// worst is the case's conformal score, v: the least ζ from which it never goes wrong, or −∞ if it never does.
// A run can make a false claim only if its v is above ζ.
func (p path) worst() float64 {
	for _, s := range slices.Backward(p) {
		if s.wrong > s.from {
			return s.wrong
		}
	}
	return math.Inf(-1)
}

// at says whether the case clears at one ζ, and whether it clears with a false claim.
func (p path) at(zeta float64) (cleared, wrong bool) {
	for _, s := range p {
		if s.cleared && zeta < s.to {
			return true, zeta < s.wrong
		}
	}
	return false, false
}

// safeguard raises ζ until at most α of the cases that clear are wrong, and reports whether any still clears.
// The promise is over all runs, so without this the few that clear could be the very ones that are wrong.
// It proves nothing, and serves where the groups are too few for [proveCleared].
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
