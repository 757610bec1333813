package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// costCurves is the result of the thresholds command.
type costCurves struct {
	Cases    int               `json:"cases"`
	FullCost float64           `json:"full_cost"`
	Curves   []conformal.Curve `json:"curves"` // by target, then by rising α
	alphas   int
}

func (a *app) thresholdsCommand() *cobra.Command {
	var promise promiseFlags
	var plot string
	cmd := &cobra.Command{
		Use:   "thresholds PROTOCOL|SCORES.npz",
		Short: "Show what each threshold and alpha would cost",
		Long: "Estimate the mean cost of each threshold and alpha from stored scores, with no sampling.\n" +
			"Only tuning groups are used: a threshold picked on calibration groups would void the guarantee.",
		Example: "  suffice thresholds brain.yaml --plot cost.png\n  suffice thresholds knee.npz --target 'dists<=0.16'",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := chart.CheckPath(cmp.Or(plot, "none.png")); err != nil {
				return err
			}
			c, err := a.costCurves(cmd.Context(), args[0], &promise)
			if err == nil && plot != "" {
				err = chart.Save(plot, c.charts()...)
			}
			if err != nil {
				return err
			}
			return a.print(c, c.write)
		},
	}
	promise.register(cmd.Flags())
	cmd.Flags().StringVar(&plot, "plot", "", "draw the curves to this .png or .svg file")
	return cmd
}

func (a *app) costCurves(ctx context.Context, path string, promise *promiseFlags) (c costCurves, err error) {
	tuning, spec := conformal.Scores{}, promise.given
	var groups int // that would calibrate
	if strings.EqualFold(filepath.Ext(path), ".npz") {
		tuning, groups, err = a.tuningInFile(path)
	} else {
		tuning, spec, groups, err = a.tuningScores(ctx, path)
	}
	if err != nil {
		return c, err
	}
	if spec, err = promise.over(spec); err != nil {
		return c, err
	}
	alphas := slices.Compact(slices.Sorted(slices.Values([]float64{0.02, 0.05, 0.1, 0.2, spec.Alpha})))
	alphas = slices.DeleteFunc(alphas, func(alpha float64) bool {
		other := spec
		other.Alpha = alpha
		return other.CheckGroups(groups) != nil
	})
	if !slices.Contains(alphas, spec.Alpha) && (len(alphas) == 0 || promise.set.Changed("alpha")) {
		return c, spec.CheckGroups(groups)
	}
	c = costCurves{Cases: len(tuning.Cases), alphas: len(alphas)}
	for _, one := range tuning.Cases {
		c.FullCost += one.FullCost
	}
	c.FullCost /= float64(c.Cases)
	c.Curves, err = conformal.Curves(tuning, spec, alphas)
	return c, err
}

// tuningInFile gives the cases from which thresholds may be chosen, and counts the groups that are left to calibrate.
func (a *app) tuningInFile(path string) (tuning conformal.Scores, groups int, err error) {
	scores, err := readScores(path)
	if err != nil {
		return scores, 0, err
	}
	tuning = scores.Marked()
	if len(tuning.Cases) == 0 {
		fmt.Fprintf(a.log, "%s marks no case as tuning, so all are used. Calibrate the thresholds that you pick on other groups.\n", path)
		return scores, math.MaxInt32, nil
	}
	if len(tuning.Cases) == len(scores.Cases) { // those groups are elsewhere
		return tuning, math.MaxInt32, nil
	}
	return tuning, scores.Groups() - tuning.Groups(), nil
}

func (c costCurves) write(w io.Writer) {
	fmt.Fprintf(w, "Mean cost out of %v, and the share of runs that clear. Estimated from %d tuning cases; nothing here is promised.\n",
		conformal.Number(c.FullCost), c.Cases)
	table := newColumns(w)
	for curves := range slices.Chunk(c.Curves, c.alphas) {
		fmt.Fprint(table, "\nTarget")
		for _, curve := range curves {
			fmt.Fprintf(table, "\talpha %v", curve.Alpha)
		}
		fmt.Fprintln(table, "\tOracle")
		for i, point := range curves[0].Points {
			fmt.Fprint(table, point.Target)
			for _, curve := range curves {
				fmt.Fprintf(table, "\t%v (%.0f %%)", conformal.Number(curve.Points[i].MeanCost), 100*curve.Points[i].ClearedRate)
			}
			fmt.Fprintf(table, "\t%v\n", conformal.Number(point.OracleCost))
		}
	}
	fmt.Fprint(table, "\nCalibration groups needed")
	for _, curve := range c.Curves[:c.alphas] {
		fmt.Fprintf(table, "\t%d at alpha %v", curve.GroupsNeeded, curve.Alpha)
	}
	fmt.Fprintln(table)
	table.Flush()
}

func (c costCurves) charts() (charts []*chart.Chart) {
	for curves := range slices.Chunk(c.Curves, c.alphas) {
		panel := chart.New(curves[0].Metric, "threshold", "mean cost")
		var thresholds, oracle []float64
		for _, point := range curves[0].Points {
			thresholds, oracle = append(thresholds, point.Target.Threshold), append(oracle, point.OracleCost)
		}
		for _, curve := range curves {
			var costs []float64
			for _, point := range curve.Points {
				costs = append(costs, point.MeanCost)
			}
			panel.Line(fmt.Sprint("α = ", curve.Alpha), thresholds, costs)
		}
		panel.Guide("oracle", thresholds, oracle)
		panel.Y.Min, panel.Legend.Left = 0, !curves[0].Points[0].Target.AtMost
		charts = append(charts, panel)
	}
	return charts
}
