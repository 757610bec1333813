package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A summary is all that predictors see of one round: these statistics of each metric's samples, then the features.
type summary []float64

const (
	statMean = iota
	statSD
	statLow  // the α-quantile
	statHigh // the (1−α)-quantile
	statCount
)

func summarise(o Observation, alpha float64) summary {
	s := make(summary, 0, statCount*len(o.Samples)+len(o.Features))
	var sorted []float64
	for _, samples := range o.Samples {
		sorted = append(sorted[:0], samples...)
		slices.Sort(sorted)
		mean, sd := stat.PopMeanStdDev(sorted, nil)
		if !finite(mean) || !finite(sd) {
			mean, sd = interpolate(sorted, 0.5), 0
		}
		s = append(s, mean, sd, interpolate(sorted, alpha), interpolate(sorted, 1-alpha))
	}
	return append(s, o.Features...)
}

// interpolate is the p-quantile of sorted values, as NumPy defines it. Next to an infinity it is the nearer value.
func interpolate(sorted []float64, p float64) float64 {
	at := p * float64(len(sorted)-1)
	low, high := sorted[int(at)], sorted[int(math.Ceil(at))]
	if !finite(high - low) {
		return sorted[int(math.Round(at))]
	}
	return low + (at-math.Floor(at))*(high-low)
}

// An example is a case as the mathematics sees it.
type example struct {
	*Case
	history []summary   // by round
	truth   [][]float64 // by round and target, in the metric's own sign
}

// A dataset is scores made ready for one spec. Subsets share their examples, which nothing changes.
type dataset struct {
	spec     Spec
	metrics  []int // the metric of each target
	examples []example
	groups   grouping
}

func newDataset(s Scores, spec Spec) (dataset, error) {
	metrics, err := s.locate(spec)
	if err != nil {
		return dataset{}, err
	}
	d := dataset{spec: spec.withDefaults(), metrics: metrics, examples: make([]example, len(s.Cases))}
	for i := range s.Cases {
		e := example{Case: &s.Cases[i], truth: grid(s.rounds(), len(metrics))}
		for r, o := range e.Rounds {
			e.history = append(e.history, summarise(o, spec.Alpha))
			for k, m := range metrics {
				e.truth[r][k] = e.Truth[r][m]
			}
		}
		d.examples[i] = e
	}
	d.groups = s.groups()
	if (spec.Predictor == ridgeName || spec.Predictor == scaledName) && !d.learnable() {
		return dataset{}, input.Errorf("%d rounds of %d metrics and %d features are too many for the predictor %s; use fewer, or the predictor %s",
			s.rounds(), len(s.Metrics), len(s.Features), spec.Predictor, quantileName)
	}
	return d, nil
}

func (d dataset) rounds() int { return len(d.examples[0].history) }

// join puts the cases of two sets with different groups together.
func (d dataset) join(other dataset) dataset {
	d.examples = slices.Concat(d.examples, other.examples)
	d.groups = groupBy(len(d.examples), func(i int) string { return d.examples[i].Group })
	return d
}

// meets reports whether the truth of a round meets every threshold.
func (e example) meets(round int, targets []Target) bool {
	for k, t := range targets {
		if !t.Met(e.truth[round][k]) {
			return false
		}
	}
	return true
}
