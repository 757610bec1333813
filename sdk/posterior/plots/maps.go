package plots

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/internal/draw/picture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
)

// VarianceMap shows the root of each unknown's variance: as an image if the grid has two axes, and else as a curve.
func VarianceMap(variances []float64, grid []int) (*plot.Plot, error) {
	sd := make([]float64, len(variances))
	for j, v := range variances {
		sd[j] = math.Sqrt(v)
	}
	if len(grid) != 2 {
		c := chart.New("Posterior sd", "unknown", "sd")
		indices, xs := spaced(len(sd))
		for i, j := range indices {
			sd[i] = sd[j]
		}
		c.Line("", xs, sd[:len(xs)])
		c.Y.Min = 0
		return c.Plot, nil
	}
	shaped, err := array.New(sd).Reshape(grid...)
	if err != nil {
		return nil, input.Errorf("the variance map: %w", err)
	}
	low, high := chart.Range(sd)
	pixels, err := picture.Render(shaped, picture.Style{Heat: true, Low: low, High: high, Side: 512})
	if err != nil {
		return nil, err
	}
	c := chart.New(fmt.Sprintf("Posterior sd, from %.3g (black) to %.3g (white)", low, high), "column", "−row")
	c.Add(plotter.NewImage(pixels, 0, -float64(grid[0]), float64(grid[1]), 0))
	return c.Plot, nil
}

// Contours shows the first steps of the first chain in two coordinates, over the contours that hold 50, 80 and 95% of
// a density. If logDensity is nil, the density is a kernel estimate from the draws.
func Contours(set draws.Set, first, second int, logDensity func(a, b float64) float64) *plot.Plot {
	const steps = 60
	c := chart.New("Contours, and the start of a chain", fmt.Sprint("coordinate ", first), fmt.Sprint("coordinate ", second))
	if logDensity == nil {
		few := set.Spaced(min(set.Count(), 4000))
		logDensity = kernelEstimate(few.Coordinate(first), few.Coordinate(second))
	}
	if f := newField(set.Marginal(first), set.Marginal(second), logDensity); f.Min() < f.Max() {
		contours := plotter.NewContour(f, f.levels(0.5, 0.8, 0.95), nil)
		contours.LineStyles[0].Color = color.Gray{70}
		c.Add(contours)
	}
	path := make(plotter.XYs, min(set.Length, steps))
	for i := range path {
		path[i] = plotter.XY{X: set.Draw(i)[first], Y: set.Draw(i)[second]}
	}
	c.Add(thinLine(path, 0))
	c.Points("", set.Coordinate(first)[:len(path)], set.Coordinate(second)[:len(path)])
	return c.Plot
}

// kernelEstimate uses a Gaussian kernel with the points' own correlation.
func kernelEstimate(xs, ys []float64) func(x, y float64) float64 {
	width := 1.3 * math.Pow(float64(len(xs)), -1.0/6)
	xWidth, yWidth, r := width*stat.StdDev(xs, nil), width*stat.StdDev(ys, nil), 0.999*stat.Correlation(xs, ys, nil)
	return func(x, y float64) float64 {
		sum := 0.0
		for i := range xs {
			a, b := (x-xs[i])/xWidth, (y-ys[i])/yWidth
			if distance := (a*a - 2*r*a*b + b*b) / (1 - r*r); distance < 25 {
				sum += math.Exp(-distance / 2)
			}
		}
		return math.Log(sum)
	}
}

// A field is a density on a grid, with 1 as its greatest value. It implements [plotter.GridXYZ].
type field struct {
	xs, ys []float64
	values *mat.Dense
}

func newField(x, y draws.Marginal, logDensity func(x, y float64) float64) field {
	const side = 61
	axis := func(m draws.Marginal) []float64 {
		i := m.EqualTailed(0.99)
		return floats.Span(make([]float64, side), i.Low-(i.High-i.Low)/8, i.High+(i.High-i.Low)/8)
	}
	f := field{axis(x), axis(y), mat.NewDense(side, side, nil)}
	f.values.Apply(func(i, j int, _ float64) float64 { return logDensity(f.xs[i], f.ys[j]) }, f.values)
	peak := mat.Max(f.values)
	f.values.Apply(func(_, _ int, v float64) float64 {
		if math.IsNaN(v - peak) {
			return 0
		}
		return math.Exp(v - peak)
	}, f.values)
	return f
}

func (f field) Dims() (int, int)   { return f.values.Dims() }
func (f field) X(i int) float64    { return f.xs[i] }
func (f field) Y(j int) float64    { return f.ys[j] }
func (f field) Z(i, j int) float64 { return f.values.At(i, j) }
func (f field) Min() float64       { return mat.Min(f.values) }
func (f field) Max() float64       { return mat.Max(f.values) }

// levels are the heights above which the given shares of the mass lie.
func (f field) levels(shares ...float64) []float64 {
	sorted := slices.Sorted(slices.Values(f.values.RawMatrix().Data))
	heights := make([]float64, len(shares))
	for i, share := range shares {
		heights[i] = 0.999 * stat.Quantile(1-share, stat.Empirical, sorted, sorted) // just off the grid's own values
	}
	return heights
}
