package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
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

// A driftTest bets that runs lie further from the tuning cases than the calibration cases did.
type driftTest struct {
	Places    []int       `json:"places"`  // the columns of a summary that it looks at
	Columns   []column    `json:"columns"` // by place
	Centre    []float64   `json:"centre"`
	Whitening [][]float64 `json:"whitening"`
	Tails     []tail      `json:"tails"`
	Block     int         `json:"block"` // the size of the largest group: runs further apart are taken as independent
}

// A tail is a distance, and an upper 99 % confidence limit on the share of ordinary runs that exceed it.
type tail struct {
	Distance float64 `json:"distance"`
	Share    float64 `json:"share"`
}

func newDriftTest(tuning, calibration dataset, places []int) driftTest {
	t := driftTest{Places: places}
	all := newColumns(tuning)
	for _, place := range places {
		t.Columns = append(t.Columns, all[place])
	}
	x := mat.NewDense(len(tuning.examples), len(places), nil)
	for i, e := range tuning.examples {
		x.SetRow(i, t.warp(e.history[0]))
	}
	t.Centre = columnMeans(x.RawMatrix().Data, len(places))
	t.Whitening = whitening(x, t.Centre)

	distances := make([]float64, len(calibration.examples))
	for i, e := range calibration.examples {
		distances[i] = t.distance(e.history[0])
	}
	sorted, groups := slices.Sorted(slices.Values(distances)), float64(len(calibration.groups))
	for _, share := range []float64{0.5, 0.2, 0.05, 0} {
		t.Tails = append(t.Tails, tail{
			Distance: interpolate(sorted, 1-share),
			Share:    distuv.Beta{Alpha: share*groups + 1, Beta: (1 - share) * groups}.Quantile(0.99),
		})
	}
	t.Block = len(slices.MaxFunc(calibration.groups, func(a, b []int) int { return len(a) - len(b) }))
	return t
}

// whitening is W with WᵀW the inverse of the covariance, which is first drawn a tenth of the way to its diagonal.
func whitening(x *mat.Dense, centre []float64) [][]float64 {
	cases, n := x.Dims()
	scale, w := scales([]*mat.Dense{x}, [][]float64{centre}), grid(n, n)
	if cases < 2 {
		return w
	}
	x.Apply(func(_, j int, v float64) float64 { return (v - centre[j]) * scale[j] }, x)
	var correlation mat.SymDense
	var eigen mat.EigenSym
	var vectors mat.Dense
	stat.CovarianceMatrix(&correlation, x, nil)
	if !eigen.Factorize(&correlation, true) {
		return w
	}
	eigen.VectorsTo(&vectors)
	for i, value := range eigen.Values(nil) {
		for j := range n {
			w[i][j] = vectors.At(j, i) * scale[j] / math.Sqrt(0.9*max(value, 0)+0.1)
		}
	}
	return w
}

func (t driftTest) warp(s summary) []float64 {
	x := make([]float64, len(t.Places))
	for j, place := range t.Places {
		x[j] = t.Columns[j].apply(s[place])
	}
	return x
}

// distance is the Mahalanobis distance of a first round from those of the tuning cases.
func (t driftTest) distance(first summary) float64 {
	x, distance := t.warp(first), 0.0
	floats.Sub(x, t.Centre)
	for _, row := range t.Whitening {
		distance = math.Hypot(distance, floats.Dot(row, x))
	}
	return distance
}

// stakes are the shares of its wealth that a bet risks on each block.
var stakes = []float64{0.3, 0.9}

// Drift tests whether runs still look like the calibration cases, and needs no truth. Give it the [Reading.Drift] of
// each run's first round, in time order.
//
// It takes the runs in blocks the size of the largest calibration group. The share of a block that lies in a tail,
// over the tail's own share, has mean at most 1 however alike the runs are. Neighbouring blocks can share a group,
// so the odd and the even ones feed Shiryaev–Roberts statistics of their own, R ← (R + 1)·bet. After n blocks R has
// mean at most n, so by Doob's inequality it has reached n/p with probability at most p.
func (r *Rule) Drift(statistics []float64) DriftState {
	t, state := r.stored.Drift, DriftState{Runs: len(statistics)}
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
