package conformal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Bundle lays the scores out as SCORES.npz, which docs/bounds.md describes. Where costs differ by case, `cost` and
// `full_cost` hold their means. It panics unless the scores are valid and all have the same number of samples.
func (s Scores) Bundle() array.Bundle {
	var samples, truth, features, cost, fullCost []float64
	var names, groups, strata []string
	n, rounds := len(s.Cases), s.rounds()
	tuning := make([]uint8, n)
	for i, c := range s.Cases {
		if c.Tuning {
			tuning[i] = 1
		}
		for r, o := range c.Rounds {
			samples = append(samples, slices.Concat(o.Samples...)...)
			features = append(features, o.Features...)
			truth = append(truth, c.Truth[r]...)
		}
		cost, fullCost = append(cost, c.Cost...), append(fullCost, c.FullCost)
		names, groups = append(names, c.Name), append(groups, c.Group)
		strata = append(strata, c.Stratum)
	}
	b := array.Bundle{
		"samples":   array.New(samples, n, rounds, len(s.Metrics), len(s.Cases[0].Rounds[0].Samples[0])),
		"truth":     array.New(truth, n, rounds, len(s.Metrics)),
		"metrics":   array.New(s.Metrics),
		"cost":      array.New(s.Cases[0].Cost),
		"full_cost": array.Scalar(fullCost[0]),
		"name":      array.New(names),
		"group":     array.New(groups),
		"tuning":    array.New(tuning),
	}
	if checks := s.checkArray(); !checks.IsZero() {
		b["checks"] = checks
	}
	if slices.Max(strata) != "" {
		b["stratum"] = array.New(strata)
	}
	if len(s.Features) > 0 {
		b["features"], b["feature_names"] = array.New(features, n, rounds, len(s.Features)), array.New(s.Features)
	}
	if slices.ContainsFunc(s.Cases, func(c Case) bool { return c.FullCost != fullCost[0] || !slices.Equal(c.Cost, cost[:rounds]) }) {
		b["case_cost"], b["case_full_cost"] = array.New(cost, n, rounds), array.New(fullCost)
		b["cost"], b["full_cost"] = array.New(columnMeans(cost, rounds)), array.Scalar(columnMeans(fullCost, 1)[0])
	}
	return b
}

func columnMeans(values []float64, width int) []float64 {
	means := make([]float64, width)
	for row := range slices.Chunk(values, width) {
		floats.Add(means, row)
	}
	for j := range means {
		means[j] /= float64(len(values) / width)
	}
	return means
}

// ParseScores reads and validates the arrays of a SCORES.npz. The scores may share memory with them.
func ParseScores(b array.Bundle) (Scores, error) {
	p := parser{bundle: b}
	samples := take[float64](&p, "samples", array.Any, array.Any, array.Any, array.Any)
	if p.err != nil || len(samples) == 0 {
		return Scores{}, input.Errorf("scores need an array \"samples\" with the axes (case, round, metric, sample), none empty; found %v among %q",
			b["samples"], b.Names())
	}
	shape := b["samples"].Shape()
	n, rounds, metrics := shape[0], shape[1], shape[2]
	s := Scores{Metrics: take[string](&p, "metrics", metrics), Cases: make([]Case, n)}
	truth := rows(take[float64](&p, "truth", n, rounds, metrics), n*rounds)
	cost, fullCost := p.perCase("cost", n, rounds), p.perCase("full_cost", n)
	names, groups, tuning := p.labels("name", n), p.labels("group", n), p.labels("tuning", n)
	strata, checks := p.labels("stratum", n), p.checks(n, rounds)
	var features [][]float64
	features, s.Features = p.features(n, rounds)
	p.checkNames(n)
	if p.err != nil {
		return Scores{}, input.Errorf("%w", p.err)
	}
	bySample := rows(rows(samples, n*rounds*metrics), n*rounds)
	for i := range s.Cases {
		c := Case{Name: names[i], Group: groups[i], Truth: truth[i*rounds : (i+1)*rounds], Cost: cost[i], FullCost: fullCost[i][0]}
		c.Tuning, c.Stratum, c.Checks = tuning[i] == "1", strata[i], checks[i]
		for at := i * rounds; at < (i+1)*rounds; at++ {
			c.Rounds = append(c.Rounds, Observation{bySample[at], features[at]})
		}
		s.Cases[i] = c
	}
	return s, s.Validate()
}

// A parser keeps the first error.
type parser struct {
	bundle array.Bundle
	err    error
}

func take[T array.Element](p *parser, name string, shape ...int) (values []T) {
	if p.err == nil {
		values, p.err = array.Get[T](p.bundle, name, shape...)
	}
	return values
}

func (p *parser) has(name string) bool { return !p.bundle[name].IsZero() }

// checkNames refuses an array that seems meant to be an optional one, since to leave that out changes the result.
// Without its groups, a subject would be on both sides of a split.
func (p *parser) checkNames(cases int) {
	known := []string{"samples", "truth", "metrics", "cost", "full_cost", "case_cost", "case_full_cost", "name", "group", "tuning", "stratum", "checks", "features", "feature_names"}
	for _, name := range p.bundle.Names() {
		if p.err != nil || slices.Contains(known, name) {
			continue
		}
		for start, meant := range map[string]string{"group": "group", "strata": "stratum", "stratu": "stratum", "tun": "tuning", "feat": "features"} {
			if strings.HasPrefix(strings.ToLower(name), start) && !p.has(meant) {
				p.err = input.Unknown("array", name, []string{meant})
			}
		}
		other := parser{bundle: p.bundle}
		labels := other.labels(name, cases)
		repeats := other.err == nil && len(slices.Compact(slices.Sorted(slices.Values(labels)))) < cases
		if p.err == nil && repeats && !p.has("group") {
			p.err = fmt.Errorf(`the array %q labels the cases, and there is no array "group"; give it that name if it tells subjects apart, or else leave it out`, name)
		}
	}
}

// perCase reads case_NAME if it is there, and otherwise gives NAME to every case.
func (p *parser) perCase(name string, shape ...int) [][]float64 {
	if p.has("case_" + name) {
		return rows(take[float64](p, "case_"+name, shape...), shape[0])
	}
	shared := take[float64](p, name, shape[1:]...)
	if p.err == nil && len(shape) == 1 && len(shared) != 1 {
		p.err = fmt.Errorf("array %q has %d numbers, where one is needed; name it %q if it has one for each case", name, len(shared), "case_"+name)
	}
	return slices.Repeat([][]float64{shared}, shape[0])
}

// labels reads an optional array of text or whole numbers.
func (p *parser) labels(name string, n int) []string {
	if p.bundle[name].DType() == array.Text {
		return take[string](p, name, n)
	}
	labels := make([]string, n)
	if p.has(name) {
		for i, number := range take[int64](p, name, n) {
			labels[i] = strconv.FormatInt(number, 10)
		}
	}
	return labels
}

func (p *parser) features(n, rounds int) (values [][]float64, names []string) {
	if !p.has("features") {
		return make([][]float64, n*rounds), nil
	}
	values = rows(take[float64](p, "features", n, rounds, array.Any), n*rounds)
	if p.has("feature_names") {
		return values, take[string](p, "feature_names", len(values[0]))
	}
	for f := range values[0] {
		names = append(names, fmt.Sprint("feature ", f))
	}
	return values, names
}

// rows cuts values into n equal parts, without copying.
func rows[T any](values []T, n int) [][]T {
	parts := make([][]T, n)
	for i := range parts {
		from, to := i*(len(values)/n), (i+1)*(len(values)/n)
		parts[i] = values[from:to:to]
	}
	return parts
}

// grid is a table of zeros in one allocation.
func grid(n, width int) [][]float64 { return rows(make([]float64, n*width), n) }
