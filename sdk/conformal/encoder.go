package conformal

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A column is how one number of a summary enters a regression.
type column struct {
	Warp Warp    `json:"warp"`
	Low  float64 `json:"low"` // warped values are held within Low and High, so a wild one cannot throw a prediction
	High float64 `json:"high"`
	Kept bool    `json:"kept"` // later rounds see it too
}

func (c column) apply(x float64) float64 { return min(max(c.Warp.apply(x), c.Low), c.High) }

func newColumn(w Warp, sorted []float64) column {
	if len(sorted) == 0 {
		return column{}
	}
	low, high := w.apply(interpolate(sorted, 0.01)), w.apply(interpolate(sorted, 0.99))
	if low == high {
		low, high = w.apply(sorted[0]), w.apply(sorted[len(sorted)-1])
	}
	const huge = 1e100 // its square is finite
	low, high = min(max(low, -huge), huge), min(max(high, -huge), huge)
	return column{Warp: w, Low: low - (high-low)/2, High: high + (high-low)/2}
}

// sampleOf returns up to about a thousand finite values, sorted, from across the cases and rounds.
func (d dataset) sampleOf(value func(e example, round int) float64) []float64 {
	var values []float64
	stride := 1 + len(d.examples)*d.rounds()/500
	for i, e := range d.examples {
		for r := i % stride; r < d.rounds(); r += stride {
			values = append(values, value(e, r))
		}
	}
	return finiteSorted(values)
}

// newColumns gives a metric's mean and quantiles the warp of its truth, so that they lie on one scale.
func newColumns(d dataset) []column {
	metrics := len(d.examples[0].Truth[0])
	columns := make([]column, len(d.examples[0].history[0]))
	var truth Warp
	for c := range columns {
		metric, statistic := c/statCount, c%statCount
		values := d.sampleOf(func(e example, r int) float64 { return e.history[r][c] })
		warp := featureWarp(values)
		if metric < metrics && statistic == statMean {
			truth = metricWarp(d.sampleOf(func(e example, r int) float64 { return e.Truth[r][metric] }))
		}
		if metric < metrics && statistic != statSD {
			warp = truth
		}
		columns[c] = newColumn(warp, values)
		columns[c].Kept = metric >= metrics || statistic == statMean || statistic == statSD
	}
	return columns
}

// An encoder turns a history into the inputs of a regression: the round's own columns, then the kept columns of
// the round before, then their mean over all earlier rounds.
type encoder struct {
	Columns []column    `json:"columns"`
	Centres [][]float64 `json:"centres"` // by round and input
	Scales  []float64   `json:"scales"`  // by input: one over its standard deviation within rounds
}

func (e encoder) width() int {
	width := len(e.Columns)
	for _, c := range e.Columns {
		if c.Kept {
			width += 2
		}
	}
	return width
}

// expand fills in one row of inputs for each round, neither centred nor scaled.
func (e encoder) expand(history []summary, row func(round int) []float64) {
	n := len(e.Columns)
	for r, s := range history {
		x, at := row(r), n
		for c, column := range e.Columns {
			x[c] = column.apply(s[c])
			if column.Kept && r > 0 {
				before := row(r - 1)
				x[at], x[at+1] = before[c], before[at+1]+(before[c]-before[at+1])/float64(r)
				at += 2
			}
		}
	}
}

func (e encoder) standardise(round int, x []float64) {
	floats.Sub(x, e.Centres[round])
	floats.Mul(x, e.Scales)
}

func (e encoder) encode(history []summary) [][]float64 {
	inputs := grid(len(history), len(e.Scales))
	e.expand(history, func(r int) []float64 { return inputs[r] })
	for r, x := range inputs {
		e.standardise(r, x)
	}
	return inputs
}

// newEncoder also returns each round's inputs for the cases, in the given order.
func newEncoder(d dataset, order []int) (encoder, []*mat.Dense) {
	e := encoder{Columns: newColumns(d)}
	width, n := e.width(), float64(len(order))
	inputs := make([]*mat.Dense, d.rounds())
	for r := range inputs {
		inputs[r] = mat.NewDense(len(order), width, nil)
	}
	for at, i := range order {
		e.expand(d.examples[i].history, func(r int) []float64 { return inputs[r].RawRowView(at) })
	}
	e.Centres, e.Scales = grid(d.rounds(), width), make([]float64, width)
	variance, size := make([]float64, width), make([]float64, width)
	for r, x := range inputs {
		for at := range order {
			floats.AddScaled(e.Centres[r], 1/n, x.RawRowView(at))
		}
		for at := range order {
			for j, v := range x.RawRowView(at) {
				variance[j] += (v - e.Centres[r][j]) * (v - e.Centres[r][j])
				size[j] += v * v
			}
		}
	}
	for j := range variance {
		if variance[j] > 1e-16*size[j] { // otherwise it is a constant and its round-off
			e.Scales[j] = 1 / math.Sqrt(variance[j]/n/float64(len(inputs)))
		}
	}
	for r, x := range inputs {
		for at := range order {
			e.standardise(r, x.RawRowView(at))
		}
	}
	return e, inputs
}
