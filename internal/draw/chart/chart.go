// Package chart draws the project's plots, in one style, on gonum/plot.
//
// No value is refused: an infinite one is drawn as a triangle on the edge that it lies beyond, and NaN leaves a gap.
package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Chart is one panel. Add other plotters, and set ranges and scales, through its Plot.
type Chart struct {
	*plot.Plot
	colours int // how many the series have taken
	// arrange, if not nil, prepares for a canvas, and returns the part of it that is left for the plot.
	arrange func(draw.Canvas) draw.Canvas
}

// Draw draws the chart on a canvas.
func (c *Chart) Draw(canvas draw.Canvas) {
	if c.arrange != nil {
		canvas = c.arrange(canvas)
	}
	c.Plot.Draw(canvas)
}

// palette is Okabe and Ito's, which readers with any common colour blindness can tell apart.
var palette = []color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}, {150, 150, 150, 255},
}

// Colour is the colour of the i-th series.
func Colour(i int) color.NRGBA { return palette[i%len(palette)] }

// New starts a chart with a title and the labels of its axes.
func New(title, x, y string) *Chart {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	sans := func(size vg.Length) font.Font { return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size} }
	p.Title.TextStyle.Font, p.Title.Padding = sans(12), 6
	p.Legend.TextStyle.Font, p.Legend.Top, p.Legend.Padding = sans(9), true, 2
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(10), sans(9)
		axis.Tick.Length, axis.Tick.Marker = 4, plot.TickerFunc(roundTicks)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{232}, color.Gray{232}
	p.Add(grid)
	return &Chart{Plot: p}
}

// Line joins points, in the next colour. An empty label, here and below, keeps a series out of the legend.
func (c *Chart) Line(label string, xs, ys []float64) {
	c.add(label, series{xs: xs, ys: ys, line: draw.LineStyle{Color: c.next(), Width: 1.5}})
}

// Points marks points, in the next colour. Many points are drawn small and translucent.
func (c *Chart) Points(label string, xs, ys []float64) {
	colour, radius := c.next(), vg.Length(3)
	if len(xs) > 100 {
		colour.A, radius = 130, 1.5
	}
	c.add(label, series{xs: xs, ys: ys, dot: draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}})
}

// Guide is a dashed grey line to compare with, such as a threshold or the diagonal.
func (c *Chart) Guide(label string, xs, ys []float64) {
	c.add(label, series{xs: xs, ys: ys, line: draw.LineStyle{Color: color.Gray{90}, Width: 1, Dashes: []vg.Length{4, 3}}})
}

// Level is a [Chart.Guide] across the whole chart at the height y.
func (c *Chart) Level(label string, y float64) {
	c.Guide(label, []float64{math.Inf(-1), math.Inf(1)}, []float64{y, y})
}

func (c *Chart) next() color.NRGBA {
	c.colours++
	return Colour(c.colours - 1)
}

func (c *Chart) add(label string, s series) {
	c.Add(s)
	if label != "" {
		c.Legend.Add(label, s)
	}
}
