package plots

import (
	"gonum.org/v1/plot"

	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
)

// Overview is the usual plots of a result: the credible band, the variance map, and for the coordinate that mixed
// worst, its trace, its running mean, and its contours with a neighbour. Variances has one value for each unknown.
func Overview(p posterior.Problem, r posterior.Result, level float64, variances []float64) ([]*plot.Plot, error) {
	spread, err := VarianceMap(variances, p.Prior.Grid)
	if err != nil {
		return nil, err
	}
	var all []*plot.Plot
	if p.A.Shape().Complex {
		all = []*plot.Plot{Band(part(r.Draws, 0), level, nil), Band(part(r.Draws, 1), level, nil)}
		all[0].Title.Text, all[1].Title.Text = "Credible band, real part", "Credible band, imaginary part"
	} else {
		all = []*plot.Plot{Band(r.Draws, level, nil)}
	}
	worst := 0
	if r.Chains != nil {
		for j, s := range r.Chains.Coordinates {
			if s.BulkESS < r.Chains.Coordinates[worst].BulkESS {
				worst = j
			}
		}
	}
	all = append(all, spread, Trace(r.Draws, worst), RunningMean(r.Draws, worst))
	if n := r.Draws.Dimension; n > 1 {
		all = append(all, Contours(r.Draws, min(worst, n-2), min(worst, n-2)+1, nil))
	}
	if !r.Mixed() {
		for _, one := range all {
			one.Title.Text = "NOT MIXED: " + one.Title.Text
		}
	}
	return all, nil
}

// part is the real (0) or imaginary (1) parts of complex draws.
func part(set draws.Set, which int) draws.Set {
	half := draws.New(set.Chains, set.Length, set.Dimension/2)
	for i := range half.Values {
		half.Values[i] = set.Values[2*i+which]
	}
	return half
}
