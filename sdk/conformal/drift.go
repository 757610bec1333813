package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// The drift test raises a false alarm within DriftHorizon runs with probability at most DriftFalseAlarm.
const (
	DriftFalseAlarm = 0.01
	DriftHorizon    = 1000
)

// A DriftState is the result of the test for drift.
type DriftState struct {
	Alarm bool `json:"alarm"`
	Runs  int  `json:"runs"`
	// At is the number of runs after which the alarm went off. It stays on.
	At int `json:"at,omitempty"`
	// Evidence runs from 0 to 1, where the alarm goes off.
	Evidence float64 `json:"evidence"`
}

// A driftTest bets that runs end further from the tuning cases than the calibration cases did.
type driftTest struct {
	Tails []tail `json:"tails"`
	Block int    `json:"block"` // the size of the largest group: runs further apart are taken as independent
}

// A tail is a distance, and an upper 97.5 % confidence limit on the share of ordinary runs that exceed it.
type tail struct {
	Distance float64 `json:"distance"`
	Share    float64 `json:"share"`
}

func newDriftTest(calibration []Result, groups grouping) driftTest {
	distances := make([]float64, len(calibration))
	for i, r := range calibration {
		distances[i] = r.Drift
	}
	slices.Sort(distances)
	t := driftTest{Block: len(slices.MaxFunc(groups, func(a, b []int) int { return len(a) - len(b) }))}
	for _, share := range []float64{0.5, 0.2, 0.05, 0} {
		distance := interpolate(distances, 1-share)
		most := groups.interval(func(i int) bool { return calibration[i].Drift > distance })[1]
		t.Tails = append(t.Tails, tail{distance, most + 2*unusualRate}) // no calibration case is unusual, but a run can be
	}
	return t
}

// stakes are the shares of its wealth that a bet risks on each block.
var stakes = []float64{0.3, 0.9}

// Drift tests whether runs still look like the calibration cases, and needs no truth. Give it the [Reading.Drift] of
// the round at which each run ended, in time order. That of an earlier round can only delay the alarm.
//
// It takes the runs in blocks the size of the largest calibration group. The share of a block that lies in a tail,
// over the tail's own share, has mean at most 1 however alike the runs are. Neighbouring blocks can share a group,
// so the odd and the even ones feed Shiryaev–Roberts statistics of their own, R ← (R + 1)·bet. After n blocks R has
// mean at most n, so by Doob's inequality it has reached n/p with probability at most p.
func (r *Rule) Drift(statistics []float64) DriftState { return r.stored.Drift.run(statistics) }

// Undercovers makes the same test of runs that were checked against the truth, in time order: whether more than α of
// them claimed something false. If no more do, it says yes as rarely as [Rule.Drift] raises a false alarm.
func (r *Rule) Undercovers(covered []bool) bool {
	misses := make([]float64, len(covered))
	for i, held := range covered {
		if !held {
			misses[i] = 1
		}
	}
	return driftTest{Tails: []tail{{Share: r.stored.Spec.Alpha}}, Block: r.stored.Drift.Block}.run(misses).Alarm
}

// Memory is how many of the latest runs those tests need.
func (r *Rule) Memory() int { return max(DriftHorizon, 40*r.stored.Drift.Block) }

func (t driftTest) run(statistics []float64) DriftState {
	state := DriftState{Runs: len(statistics)}
	limit := max(DriftHorizon/float64(t.Block), 1) / DriftFalseAlarm
	lanes := grid(min(t.Block, 2), len(t.Tails)*len(stakes))
	for b := 0; (b+1)*t.Block <= len(statistics); b++ {
		t.bet(lanes[b%len(lanes)], statistics[b*t.Block:(b+1)*t.Block])
		wealth := 1.0
		for _, lane := range lanes {
			wealth = max(wealth, stat.Mean(lane, nil))
		}
		if wealth >= limit {
			return DriftState{Alarm: true, Runs: len(statistics), At: (b + 1) * t.Block, Evidence: 1}
		}
		state.Evidence = math.Log(wealth) / math.Log(limit)
	}
	return state
}

// bet updates the statistic of every tail and stake with one block.
func (t driftTest) bet(wealth, block []float64) {
	for i, tail := range t.Tails {
		beyond := float64(floats.Count(func(d float64) bool { return d > tail.Distance }, block)) / float64(len(block))
		for j, stake := range stakes {
			at := i*len(stakes) + j
			wealth[at] = (wealth[at] + 1) * (1 - stake + stake*beyond/tail.Share)
		}
	}
}
