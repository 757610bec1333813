package conformal

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A Study is how one stopping rule did over random splits, without the fall-back for unusual cases.
//
// The figures are means over the splits, so an interval is that of one test set. Cases and Groups count the whole
// of the scores, and Results are those of the first split.
type Study struct {
	Rule  string `json:"rule"`
	Valid bool   `json:"valid"` // the rule has a finite-sample guarantee
	Evaluation
	Splits        int            `json:"splits"`
	CoverageError Number         `json:"coverage_error"` // the standard error of Coverage over the splits
	Predictors    map[string]int `json:"predictors"`     // how many splits used each
	Refused       int            `json:"refused"`        // splits in which no calibration case cleared; they claim nothing
}

// StudyRules measures some of the [Rules] on the same splits, with the same predictor.
// Like [Calibrate] it refuses thresholds that cannot be reached, if that is so in every split for the first rule.
func StudyRules(ctx context.Context, scores Scores, spec Spec, splits Splits, rules ...string) ([]Study, error) {
	for _, rule := range rules {
		if !slices.Contains(Rules(), rule) {
			return nil, input.Unknown("rule", rule, Rules())
		}
	}
	d, err := newDataset(scores, spec)
	if err != nil {
		return nil, err
	}
	if err := splits.check(len(d.groups), spec.level(), true); err != nil {
		return nil, err
	}
	trials, err := overSplits(ctx, splits, len(d.groups), func(i int, s split) trial { return d.try(s, rules, i == 0) })
	if err != nil {
		return nil, err
	}
	studies := make([]Study, len(rules))
	for j, rule := range rules {
		studies[j] = newStudy(rule, trials, j)
		studies[j].Cases, studies[j].Groups = len(d.examples), len(d.groups)
	}
	if len(rules) > 0 && studies[0].Refused == splits.Count {
		return nil, trials[0].refusal
	}
	return studies, nil
}

// A trial is one split's results, by rule.
type trial struct {
	predictor   string
	evaluations []Evaluation
	refused     []bool
	refusal     error
}

// try keeps what is bulky only for the first split.
func (d dataset) try(s split, rules []string, first bool) trial {
	tuning, calibration, test := d.subset(s.tuning), d.subset(s.calibration), d.subset(s.test)
	m := fit(tuning)
	forCalibration, forTest := m.predictAll(calibration), m.predictAll(test)
	t := trial{predictor: m.Name}
	for _, rule := range rules {
		c := m.calibrateRule(rule, tuning, calibration, forCalibration)
		e := c.evaluate(test, forTest)
		if !first {
			e.Results = nil
		} else if c.refused {
			t.refusal = m.unreachable(tuning)
		}
		t.evaluations, t.refused = append(t.evaluations, e), append(t.refused, c.refused)
	}
	return t
}

func newStudy(rule string, trials []trial, j int) Study {
	s := Study{Rule: rule, Valid: rule != PerRound, Splits: len(trials), Predictors: map[string]int{}}
	figures, coverages := make([][]*float64, len(trials)), make([]float64, len(trials))
	var cleared, wrong float64
	for i, t := range trials {
		e := &t.evaluations[j]
		figures[i], coverages[i] = e.figures(), e.Coverage
		cleared, wrong = cleared+e.ClearedRate, wrong+e.ClearedRate*e.ErrorAmongCleared
		s.Predictors[t.predictor]++
		if t.refused[j] {
			s.Refused++
		}
	}
	averageIntoFirst(figures)
	s.Evaluation, s.CoverageError = trials[0].evaluations[j], standardError(coverages)
	s.Acceleration = Number(s.FullCost / s.MeanCost)
	if cleared > 0 {
		s.ErrorAmongCleared = wrong / cleared
	}
	return s
}

// figures points at what is averaged over splits.
func (e *Evaluation) figures() []*float64 {
	all := []*float64{
		&e.Coverage, &e.CoverageInterval[0], &e.CoverageInterval[1], &e.GroupCoverage, &e.FalseStopRate, &e.ClearedRate,
		&e.MeanCost, &e.FullCost, &e.FixedCost, &e.OracleCost,
	}
	for k := range e.Targets {
		t := &e.Targets[k]
		all = append(all, &t.Coverage, &t.CoverageInterval[0], &t.CoverageInterval[1], (*float64)(&t.MeanBound), (*float64)(&t.MeanWidth))
	}
	for r := range e.Stops {
		all = append(all, &e.Stops[r].Cost, &e.Stops[r].Rate)
	}
	return all
}

// averageIntoFirst replaces each figure of the first split by its mean over the splits in which it is finite.
func averageIntoFirst(figures [][]*float64) {
	for j, first := range figures[0] {
		var a average
		for _, split := range figures {
			a.add(*split[j])
		}
		*first = a.value()
	}
}

func standardError(values []float64) Number {
	return Number(stat.StdDev(values, nil) / math.Sqrt(float64(len(values))))
}
