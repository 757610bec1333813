// Package plots draws posteriors, chains and studies with gonum/plot.
package plots

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
	"github.com/suffice-acq/suffice/sdk/posterior/study"
)

// Save writes plots, side by side, to a .png or .svg file.
func Save(path string, plots ...*plot.Plot) error {
	charts := make([]*chart.Chart, len(plots))
	for i, p := range plots {
		charts[i] = &chart.Chart{Plot: p}
	}
	return chart.Save(path, charts...)
}

// mostPoints is how many points of a series are drawn.
const mostPoints = 1000

// spaced lists at most mostPoints indices, evenly spaced below n, and the same as numbers.
func spaced(n int) (indices []int, xs []float64) {
	for i := 0; i < n; i += (n + mostPoints - 1) / mostPoints {
		indices, xs = append(indices, i), append(xs, float64(i))
	}
	return indices, xs
}

// shade fills between two curves, in the colour of the first series.
func shade(c *chart.Chart, label string, xs, low, high []float64) {
	outline := make(plotter.XYs, 2*len(xs))
	for i, x := range xs {
		outline[i], outline[len(outline)-1-i] = plotter.XY{X: x, Y: low[i]}, plotter.XY{X: x, Y: high[i]}
	}
	colour := chart.Colour(0)
	colour.A = 60
	band := &plotter.Polygon{XYs: []plotter.XYs{outline}, Color: colour}
	c.Add(band)
	c.Legend.Add(label, band)
}

// Band shows the mean of each coordinate within its equal-tailed interval, and the truth unless that is nil.
func Band(set draws.Set, level float64, truth []float64) *plot.Plot {
	c, all := chart.New("Credible band", "unknown", "value"), set.Mean()
	indices, xs := spaced(set.Dimension)
	var low, mean, high, known []float64
	for _, j := range indices {
		interval := set.Marginal(j).EqualTailed(level)
		if low, mean, high = append(low, interval.Low), append(mean, all[j]), append(high, interval.High); truth != nil {
			known = append(known, truth[j])
		}
	}
	shade(c, fmt.Sprintf("%.4g%% interval", 100*level), xs, low, high)
	if c.Line("mean", xs, mean); truth != nil {
		c.Guide("truth", xs, known)
	}
	return c.Plot
}

// Trace shows one coordinate along each chain.
func Trace(set draws.Set, coordinate int) *plot.Plot {
	c := chart.New(fmt.Sprint("Trace of coordinate ", coordinate), "draw", "value")
	indices, xs := spaced(set.Length)
	for chain := range set.Chains {
		points := make(plotter.XYs, len(xs))
		for i, draw := range indices {
			points[i] = plotter.XY{X: xs[i], Y: set.Draw(chain*set.Length + draw)[coordinate]}
		}
		c.Add(thinLine(points, chain))
	}
	return c.Plot
}

func thinLine(points plotter.XYs, series int) *plotter.Line {
	colour := chart.Colour(series)
	colour.A = 170
	line := &plotter.Line{XYs: points}
	line.Color, line.Width = colour, 0.5
	return line
}

// RunningMean shows the mean of one coordinate over all chains as they grow, within two standard errors. Those come
// from the means of five batches of each chain, and so allow for autocorrelation and for chains that disagree.
func RunningMean(set draws.Set, coordinate int) *plot.Plot {
	const batches = 5
	c := chart.New(fmt.Sprint("Running mean of coordinate ", coordinate), "draws of each chain", "mean")
	sums := floats.CumSum(make([]float64, set.Count()+1), append([]float64{0}, set.Coordinate(coordinate)...))
	var xs, low, mean, high []float64
	for size := 1; size*batches <= set.Length; size += 1 + set.Length/mostPoints {
		means := make([]float64, 0, batches*set.Chains)
		for b := range cap(means) {
			first := b/batches*set.Length + b%batches*size
			means = append(means, (sums[first+size]-sums[first])/float64(size))
		}
		centre, sd := stat.MeanStdDev(means, nil)
		reach := 2 * sd / math.Sqrt(float64(len(means)))
		xs, low, mean, high = append(xs, float64(size*batches)), append(low, centre-reach), append(mean, centre), append(high, centre+reach)
	}
	if len(xs) > 0 {
		shade(c, "±2 standard errors", xs, low, high)
	}
	c.Line("mean", xs, mean)
	return c.Plot
}

// Calibration shows observed against nominal coverage, before and after the conformal correction.
func Calibration(r study.Report) *plot.Plot {
	c := chart.New("Calibration of "+string(r.Method), "nominal coverage", "observed coverage")
	var nominal, low, observed, high, corrected []float64
	for _, l := range r.Levels {
		nominal, observed, corrected = append(nominal, l.Nominal), append(observed, l.Observed), append(corrected, l.Conformal)
		low, high = append(low, l.Observed-2*l.Error), append(high, l.Observed+2*l.Error)
	}
	shade(c, "±2 standard errors", nominal, low, high)
	c.Line("credible intervals", nominal, observed)
	c.Line("with a conformal margin", nominal, corrected)
	c.Guide("calibrated", []float64{0, 1}, []float64{0, 1})
	c.Legend.Left = true
	return c.Plot
}

// Contraction shows the error against the noise level, beside the contraction rate.
func Contraction(r study.Report) *plot.Plot {
	c := chart.New("Error against noise", "log₂ of the factor on the noise", "log₂ of the RMS error")
	var factors, errors, rates []float64
	for _, n := range r.Noise {
		factors, errors, rates = append(factors, math.Log2(n.Factor)), append(errors, math.Log2(n.Error)), append(rates, math.Log2(n.Rate))
	}
	c.Line(fmt.Sprintf("observed: slope %.2f", r.Exponent), factors, errors)
	c.Guide(fmt.Sprintf("contraction rate: slope %.2f", r.RateExponent), factors, rates)
	c.Legend.Left = true
	return c.Plot
}
