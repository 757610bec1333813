package conformal

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Difference is the mean, over the same cases, of one figure minus another.
type Difference struct {
	Mean float64 `json:"mean"`
	// Interval is at 95 %, and allows for the cases of one group being alike. One group gives none.
	Interval [2]Number `json:"interval"`
}

// IsClear reports whether the interval leaves out zero.
func (d Difference) IsClear() bool { return d.Interval[0] > 0 || d.Interval[1] < 0 }

// PairedMean summarises one difference for each case. A case whose group is "" is a group of its own.
//
// With n cases in G groups, and s the sum of a group's deviations from the mean, the variance of the mean is
// G/(G−1) · Σs²/n², and the interval is Student's with G − 1 degrees of freedom.
func PairedMean(differences []float64, groups []string) Difference {
	return groupBy(len(groups), func(i int) string { return groups[i] }).paired(differences)
}

// PairedRate is [PairedMean] for differences between two yes-or-no outcomes, each −1, 0 or 1.
//
// Where few cases differ, their variance understates the doubt, and where none does it is zero. So the interval
// reaches at least to the rate at which groups could differ and yet none be seen to.
func PairedRate(differences []float64, groups []string) Difference {
	grouped := groupBy(len(groups), func(i int) string { return groups[i] })
	d := grouped.paired(differences)
	unseen := RateInterval(0, float64(len(grouped)))[1]
	d.Interval[0] = max(min(d.Interval[0], Number(d.Mean-unseen)), -1)
	d.Interval[1] = min(max(d.Interval[1], Number(d.Mean+unseen)), 1)
	return d
}

func (g grouping) paired(differences []float64) Difference {
	mean := stat.Mean(differences, nil)
	if len(g) < 2 {
		return Difference{mean, [2]Number{Number(math.Inf(-1)), Number(math.Inf(1))}}
	}
	squares := 0.0
	for _, members := range g {
		sum := 0.0
		for _, i := range members {
			sum += differences[i] - mean
		}
		squares += sum * sum
	}
	groups := float64(len(g))
	standardError := math.Sqrt(squares*groups/(groups-1)) / float64(len(differences))
	reach := standardError * distuv.StudentsT{Sigma: 1, Nu: groups - 1}.Quantile(0.975)
	return Difference{mean, [2]Number{Number(mean - reach), Number(mean + reach)}}
}
