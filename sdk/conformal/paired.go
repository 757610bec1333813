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
// The variance is the jackknife's, with one group left out at a time. The interval is Student's, with one degree of
// freedom fewer than the effective number of groups. For groups of one size that is the t-test of their means; where a
// few groups hold most of the cases, the usual clustered variance would be far too small.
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
	unseen := RateInterval(0, grouped.effective())[1]
	d.Interval[0] = max(min(d.Interval[0], Number(d.Mean-unseen)), -1)
	d.Interval[1] = min(max(d.Interval[1], Number(d.Mean+unseen)), 1)
	return d
}

func (g grouping) paired(differences []float64) Difference {
	mean := stat.Mean(differences, nil)
	if len(g) < 2 {
		return Difference{mean, [2]Number{Number(math.Inf(-1)), Number(math.Inf(1))}}
	}
	cases, groups, squares := g.cases(), float64(len(g)), 0.0
	for _, members := range g {
		sum := 0.0
		for _, i := range members {
			sum += differences[i] - mean
		}
		shift := sum / float64(cases-len(members)) // of the mean, when the group is left out
		squares += shift * shift
	}
	standardError := math.Sqrt(squares * (groups - 1) / groups)
	reach := standardError * distuv.StudentsT{Sigma: 1, Nu: max(g.effective()-1, 1)}.Quantile(0.975)
	return Difference{mean, [2]Number{Number(mean - reach), Number(mean + reach)}}
}

// effective is how many groups of one size would give as precise a mean, if the cases of each were alike.
func (g grouping) effective() float64 {
	cases, squares := float64(g.cases()), 0.0
	for _, members := range g {
		size := float64(len(members))
		squares += size * size
	}
	return cases * cases / squares
}
