package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/conformal/study"
)

func (c comparison) write(w io.Writer) {
	if len(c.Rules) > 0 {
		writeStudy(w, c.Rules[0])
	}
	if len(c.Rules) > 1 {
		fmt.Fprintln(w)
		writeRules(w, c.Rules)
		fmt.Fprintln(w)
	}
	if len(c.Methods) > 0 {
		writeMethods(w, c.Methods)
	}
}

func writeStudy(w io.Writer, s study.Study) {
	var predictors []string
	for _, name := range slices.Sorted(maps.Keys(s.Predictors)) {
		predictors = append(predictors, fmt.Sprintf("%s in %d", name, s.Predictors[name]))
	}
	fmt.Fprintf(w, "Rule %s, mean of %d splits (predictor %s). An interval is that of one test set.\n", s.Rule, s.Splits, strings.Join(predictors, ", "))
	if !s.Valid {
		fmt.Fprintln(w, "This rule does not keep the promise. It is here to be compared with.")
	}
	if s.Refused > 0 {
		fmt.Fprintf(w, "In %d splits no calibration case cleared; those claim nothing.\n", s.Refused)
	}
	fmt.Fprintln(w)
	printEvaluation(w, s.Evaluation)
}

func writeRules(w io.Writer, studies []study.Study) {
	table := newColumns(w)
	fmt.Fprintln(table, "Rule\tGuaranteed\tCoverage\tFalse stops\tCleared\tMean cost\tAcceleration")
	for _, s := range studies {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%v\t%.2f\n", s.Rule, guaranteed(s.Valid), withError(s.Coverage, s.CoverageError),
			asPercent(s.FalseStopRate), asPercent(s.ClearedRate), conformal.Number(s.MeanCost), s.Acceleration)
	}
	table.Flush()
}

func writeMethods(w io.Writer, studies []study.IntervalStudy) {
	first := studies[0]
	fmt.Fprintf(w, "Round %d alone, alpha %v, mean of %d splits. For each metric: coverage, width.\n\n", first.Round, first.Alpha, first.Splits)
	table := newColumns(w)
	fmt.Fprint(table, "Method\tGuaranteed\tJoint coverage")
	for _, e := range first.Extents {
		fmt.Fprintf(table, "\t%s (%s)", e.Metric, e.Side)
	}
	for _, s := range studies {
		fmt.Fprintf(table, "\n%s\t%s\t%s", s.Method, guaranteed(s.Valid), withError(s.Coverage, s.CoverageError))
		for _, e := range s.Extents {
			fmt.Fprintf(table, "\t%.3f, %v", e.Coverage, e.MeanWidth)
			if e.Unbounded > 0 {
				fmt.Fprintf(table, " (%s unbounded)", asPercent(e.Unbounded))
			}
		}
	}
	fmt.Fprintln(table)
	table.Flush()
}

func guaranteed(valid bool) string {
	if valid {
		return "yes"
	}
	return "no"
}

func withError(mean float64, standardError conformal.Number) string {
	if !standardError.IsFinite() {
		return fmt.Sprintf("%.4f", mean)
	}
	return fmt.Sprintf("%.4f ± %.4f", mean, standardError)
}
