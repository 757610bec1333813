package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The plotting area, in the units of graph.html.
const (
	left, right = 56.0, 468.0
	top, bottom = 14.0, 196.0
)

// A graph is drawn as SVG whose colours come from the style sheet, so that it follows the page's theme.
type graph struct {
	XLabel         string
	XTicks, YTicks []tick
	Lines          []line
	Level          *level

	x, y axis
}

type tick struct {
	At    float64
	Label string
}

type line struct {
	Class, Path string
	Dots        []dot
}

type dot struct {
	X, Y         float64
	Class, Title string
}

// A level is a threshold, and the zone on its good side.
type level struct {
	At, ZoneTop, ZoneHeight float64
}

// An axis maps values from low to high onto positions from start to end.
type axis struct{ low, high, start, end float64 }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// newAxis spans the finite values, with some room at both ends.
func newAxis(values []float64, room, start, end float64) axis {
	low, high := 0.0, 1.0
	if values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !finite(v) }); len(values) > 0 {
		low, high = slices.Min(values), slices.Max(values)
	}
	pad := room * (high - low)
	if size := max(math.Abs(low), math.Abs(high)); high-low <= max(1e-9*size, 1e-300) {
		pad = max(0.05*size, 1e-3)
	}
	return axis{low - pad, high + pad, start, end}
}

func (a axis) at(v float64) float64 {
	return math.Round(10*(a.start+(v-a.low)/(a.high-a.low)*(a.end-a.start))) / 10
}

// ticks are at most seven multiples of 1, 2 or 5 times a power of ten.
func (a axis) ticks() (ticks []tick) {
	const most = 7
	least := (a.high - a.low) / (most - 1)
	unit := math.Pow(10, math.Floor(math.Log10(least)))
	step := 10 * unit
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*unit >= least {
			step = multiple * unit
		}
	}
	for i := range most {
		if v := (math.Ceil(a.low/step) + float64(i)) * step; v <= a.high {
			ticks = append(ticks, tick{a.at(v), fmt.Sprintf("%.6g", v)})
		}
	}
	return ticks
}

// newGraph has room for the given values.
func newGraph(xLabel string, xs, ys []float64) *graph {
	g := &graph{XLabel: xLabel, x: newAxis(xs, 0.04, left, right), y: newAxis(ys, 0.12, bottom, top)}
	g.XTicks, g.YTicks = g.x.ticks(), g.y.ticks()
	return g
}

// line joins points, and leaves a gap at any that is not finite. If mark is not nil, it describes a dot for each.
func (g *graph) line(class string, xs, ys []float64, mark func(i int) (class, title string)) {
	var path strings.Builder
	var dots []dot
	pen := "M"
	for i, y := range ys {
		if !finite(y) {
			pen = "M"
			continue
		}
		d := dot{X: g.x.at(xs[i]), Y: g.y.at(y)}
		fmt.Fprintf(&path, "%s%g %g", pen, d.X, d.Y)
		if pen = "L"; mark != nil {
			d.Class, d.Title = mark(i)
			dots = append(dots, d)
		}
	}
	g.Lines = append(g.Lines, line{class, path.String(), dots})
}

func (g *graph) level(y float64, lowerIsBetter bool) {
	at := g.y.at(y)
	if g.Level = (&level{at, top, at - top}); lowerIsBetter {
		g.Level = &level{at, at, bottom - at}
	}
}
