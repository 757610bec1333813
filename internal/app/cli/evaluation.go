package cli

import (
	"fmt"
	"io"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

func printEvaluation(w io.Writer, e conformal.Evaluation) {
	table := newColumns(w)
	fmt.Fprintf(table, "Cases\t%d in %d groups\n", e.Cases, e.Groups)
	fmt.Fprintf(table, "Coverage\t%s; the %s guarantee promises %.4g\n", withInterval(e.Coverage, e.CoverageInterval), e.Guarantee, 1-e.Alpha)
	fmt.Fprintf(table, "Cleared\t%s, of which %s wrongly\n", asPercent(e.ClearedRate), asPercent(e.ErrorAmongCleared))
	fmt.Fprintf(table, "False stops\t%s\n", asPercent(e.FalseStopRate))
	if e.UnusualRate > 0 {
		fmt.Fprintf(table, "Unusual\t%s, acquired completely\n", asPercent(e.UnusualRate))
	}
	fmt.Fprintf(table, "Mean cost\t%v of %v%s, an acceleration of %.2f\n",
		conformal.Number(e.MeanCost), conformal.Number(e.FullCost), record.InSeconds(e.MeanSeconds, e.FullSeconds), e.Acceleration)
	if e.OracleCost > 0 {
		fmt.Fprintf(table, "Knowing the truth\t%v for one fixed round, %v for an oracle\n", conformal.Number(e.FixedCost), conformal.Number(e.OracleCost))
	}
	if len(e.Strata) > 0 {
		fmt.Fprintln(table, "\nStratum\tCoverage\tCleared\tMean cost")
	}
	for _, s := range e.Strata {
		fmt.Fprintf(table, "%.60s\t%s\t%s\t%v\n", plain(s.Stratum), withInterval(s.Coverage, s.CoverageInterval), asPercent(s.ClearedRate), conformal.Number(s.MeanCost))
	}

	fmt.Fprintln(table, "\nTarget\tCoverage\tMean bound\tMean width")
	for _, t := range e.Targets {
		fmt.Fprintf(table, "%v\t%s\t%v\t%v\n", t.Target, withInterval(t.Coverage, t.CoverageInterval), t.MeanBound, t.MeanWidth)
	}

	fmt.Fprintln(table, "\nRound\tCost\tCleared there")
	for r, stop := range e.Stops {
		fmt.Fprintf(table, "%d\t%v\t%s\n", r+1, conformal.Number(stop.Cost), asPercent(stop.Rate))
	}
	table.Flush()
}
