package conformal

// A column is how one number of a summary enters a regression.
type column struct {
	Warp Warp    `json:"warp"`
	Low  float64 `json:"low"` // warped values are held within Low and High, so a wild one cannot throw a prediction
	High float64 `json:"high"`
	Kept bool    `json:"kept"` // its square is an input too, and later rounds see it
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
	low, high = min(max(low, -huge), huge), min(max(high, -huge), huge) // a tiny unit can overflow
	return column{Warp: w, Low: low - (high-low)/2, High: high + (high-low)/2}
}

// sampleOf returns up to about 500 finite values, sorted, from across the cases and rounds.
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
