package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A Study is how one stopping rule did over random splits, without the fall-back for unusual cases.
//
// The figures are means over the splits, so an interval is that of one test set. Cases and Groups count the whole
// of the scores, and Results are those of the first split.
type Study struct {
	Rule  string `json:"rule"`
	Valid bool   `json:"valid"` // the rule has a finite-sample guarantee
	conformal.Evaluation
	Splits        int              `json:"splits"`
	CoverageError conformal.Number `json:"coverage_error"` // the standard error of Coverage over the splits
	Predictors    map[string]int   `json:"predictors"`     // how many splits used each
	Refused       int              `json:"refused"`        // splits in which no calibration case cleared; they claim nothing
}

// CompareRules measures some of the [Rules] on the same splits, with the same predictor.
// Like [conformal.Calibrate] it refuses thresholds that cannot be reached, if that is so in every split for the first rule.
func CompareRules(ctx context.Context, scores conformal.Scores, spec conformal.Spec, splits Splits, rules ...string) ([]Study, error) {
	for _, rule := range rules {
		if !slices.Contains(Rules(), rule) {
			return nil, input.Unknown("rule", rule, Rules())
		}
	}
	d, err := conformal.NewDataset(scores, spec)
	if err != nil {
		return nil, err
	}
	if err := splits.check(d.Groups(), spec.CheckGroups, true); err != nil {
		return nil, err
	}
	whole := candidate{rounds: len(scores.Cases[0].Rounds), otherwise: cmp.Or(spec.Otherwise, conformal.Complete)}
	trials, err := overSplits(ctx, splits, d.Groups(), func(i int, s split) (trial, error) { return whole.try(d, s, rules, i == 0) })
	if err != nil {
		return nil, err
	}
	studies := make([]Study, len(rules))
	for j, rule := range rules {
		studies[j] = newStudy(rule, trials, j)
		studies[j].Cases, studies[j].Groups = len(scores.Cases), d.Groups()
	}
	if len(rules) > 0 && studies[0].Refused == splits.Count {
		return nil, trials[0].refusal
	}
	return studies, nil
}

// A trial is one split's results, by rule.
type trial struct {
	predictor   string
	evaluations []conformal.Evaluation
	refused     []bool
	refusal     error
}

// try keeps what is bulky only for the first split.
func (c candidate) try(d conformal.Dataset, s split, rules []string, first bool) (trial, error) {
	m := conformal.Fit(d.Subset(s.tuning))
	calibration, test := m.Predict(d.Subset(s.calibration)), m.Predict(d.Subset(s.test))
	t := trial{predictor: m.Predictor()}
	for _, rule := range rules {
		calibrated, err := c.calibrate(rule, m, calibration)
		if err != nil {
			return t, err
		}
		e := test.Evaluate(calibrated.stop, calibrated.rounds, calibrated.otherwise)
		e.Strata = nil // they are not averaged
		if !first {
			e.Results = nil
		} else if !calibrated.reachable {
			t.refusal = m.Unreachable()
		}
		t.evaluations, t.refused = append(t.evaluations, e), append(t.refused, !calibrated.reachable)
	}
	return t, nil
}

func newStudy(rule string, trials []trial, j int) Study {
	s := Study{Rule: rule, Valid: rule != PerRound, Splits: len(trials), Predictors: map[string]int{}}
	figures, coverages := make([][]*float64, len(trials)), make([]float64, len(trials))
	var cleared, wrong float64
	for i, t := range trials {
		e := &t.evaluations[j]
		figures[i], coverages[i] = figuresOf(e), e.Coverage
		cleared, wrong = cleared+e.ClearedRate, wrong+e.ClearedRate*e.ErrorAmongCleared
		s.Predictors[t.predictor]++
		if t.refused[j] {
			s.Refused++
		}
	}
	averageIntoFirst(figures)
	s.Evaluation, s.CoverageError = trials[0].evaluations[j], standardError(coverages)
	s.Acceleration = conformal.Number(s.FullCost / s.MeanCost)
	if cleared > 0 {
		s.ErrorAmongCleared = wrong / cleared
	}
	return s
}

// figuresOf points at what is averaged over splits.
func figuresOf(e *conformal.Evaluation) []*float64 {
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
