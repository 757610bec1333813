package conformal

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// An Observation is what one round shows without the truth.
type Observation struct {
	Samples  [][]float64 // accuracy samples by metric and sample, as the metric gives them
	Features []float64   // the sampler's own numbers, such as its estimate of the noise
}

// A Case is one acquisition, taken through every round, with its truth.
type Case struct {
	Name, Group    string // a case with no Group is a group of its own
	Stratum        string // optional: the scanner, site or sensor set within which the promise is to hold
	Rounds         []Observation
	Truth          [][]float64 // by round and metric
	Cost           []float64   // the total by the end of each round
	Checks         []Check     // optional, by round
	FullCost       float64
	SecondsPerCost float64 // optional: how long a unit of cost takes. Stored scores leave it out.
	Widening       float64 // optional: the δ of [Rule.Widen] for a test case. Stored scores leave it out too.
	Tuning         bool    // marks, in stored scores, the cases that no calibration will use
	Unusual        bool    // marks a test case that is known to be unlike the calibration's, so that it falls back at once
}

// Scores are cases with the same rounds, metrics and features.
type Scores struct {
	Metrics, Features []string
	Cases             []Case
}

// maxNumbers limits the metrics, and the features, of a round.
const maxNumbers = 256

// Validate refuses uneven shapes, NaN and impossible costs, and names the place. Metrics may be infinite.
func (s Scores) Validate() error {
	if len(s.Cases) == 0 {
		return input.Errorf("there are no cases")
	}
	if len(s.Metrics) > maxNumbers || len(s.Features) > maxNumbers {
		return input.Errorf("there are %d metrics and %d features; keep at most %d of each", len(s.Metrics), len(s.Features), maxNumbers)
	}
	for i, name := range s.Metrics {
		if indexFold(s.Metrics, name) != i {
			return input.Errorf("two metrics are named %q; rename one", name)
		}
	}
	for i, c := range s.Cases {
		if err := s.checkCase(c); err != nil {
			if c.Name != "" {
				return input.Errorf("case %d (%s): %w", i, c.Name, err)
			}
			return input.Errorf("case %d: %w", i, err)
		}
	}
	return nil
}

func (s Scores) checkCase(c Case) error {
	if n := s.rounds(); n == 0 || len(c.Rounds) != n || len(c.Truth) != n || len(c.Cost) != n {
		return fmt.Errorf("it has %d rounds, %d truths and %d costs; every case needs the same number of each, at least one",
			len(c.Rounds), len(c.Truth), len(c.Cost))
	}
	if !(c.FullCost > 0 && finite(c.FullCost)) {
		return fmt.Errorf("the full cost is %v; it must be a positive number", c.FullCost)
	}
	spent := 0.0
	for r, o := range c.Rounds {
		if err := o.check(s.Metrics, s.Features); err != nil {
			return fmt.Errorf("round %d: %w", r+1, err)
		}
		if len(c.Truth[r]) != len(s.Metrics) {
			return fmt.Errorf("round %d: there are %d truths for %d metrics", r+1, len(c.Truth[r]), len(s.Metrics))
		}
		if m := slices.IndexFunc(c.Truth[r], math.IsNaN); m >= 0 {
			return fmt.Errorf("round %d: the truth of %s is NaN; correct the metric, or leave the case out", r+1, s.Metrics[m])
		}
		if !(c.Cost[r] >= spent && finite(c.Cost[r])) {
			return fmt.Errorf("round %d: the cost is %v after %v; give the total spent so far, in the order of the rounds", r+1, c.Cost[r], spent)
		}
		spent = c.Cost[r]
	}
	return nil
}

func (o Observation) check(metrics, features []string) error {
	if len(o.Samples) != len(metrics) || len(o.Features) != len(features) {
		return fmt.Errorf("there are %d metrics and %d features, where %d and %d are needed",
			len(o.Samples), len(o.Features), len(metrics), len(features))
	}
	for m, samples := range o.Samples {
		if len(samples) == 0 {
			return fmt.Errorf("%s has no samples", metrics[m])
		}
		if slices.ContainsFunc(samples, math.IsNaN) {
			return fmt.Errorf("a sample of %s is NaN; correct the sampler or the metric, or leave the case out", metrics[m])
		}
	}
	if f := slices.IndexFunc(o.Features, math.IsNaN); f >= 0 {
		return fmt.Errorf("feature %s is NaN; correct the sampler, or leave the case out", features[f])
	}
	return nil
}

// Marked returns the cases that are marked for tuning.
func (s Scores) Marked() Scores {
	s.Cases = slices.DeleteFunc(slices.Clone(s.Cases), func(c Case) bool { return !c.Tuning })
	return s
}

// Groups counts the groups.
func (s Scores) Groups() int { return len(s.groups()) }

func (s Scores) rounds() int { return len(s.Cases[0].Rounds) }

func (s Scores) groups() grouping {
	return groupBy(len(s.Cases), func(i int) string { return s.Cases[i].Group })
}

// locate validates the spec and the scores, and finds the metric of each target.
func (s Scores) locate(spec Spec) ([]int, error) {
	if err := cmp.Or(spec.Validate(), s.Validate()); err != nil {
		return nil, err
	}
	places := make([]int, len(spec.Targets))
	for k, t := range spec.Targets {
		if places[k] = indexFold(s.Metrics, t.Metric); places[k] < 0 {
			return nil, input.Unknown("metric", t.Metric, s.Metrics)
		}
	}
	return places, nil
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}
