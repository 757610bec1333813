package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The colours that carry a meaning.
var (
	Main = palette[0]
	Bad  = palette[1]
	Good = palette[2]
)

// Curve is a [Chart.Line] in a given colour.
func (c *Chart) Curve(colour color.NRGBA, xs, ys []float64) {
	c.Add(series{xs: xs, ys: ys, line: draw.LineStyle{Color: colour, Width: 1.5}})
}

// Dots marks points in a given colour. Those that are [Bad] are crosses, so that they stand out without colour too.
func (c *Chart) Dots(colour color.NRGBA, radius vg.Length, xs, ys []float64) {
	style := draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}
	if colour == Bad {
		style.Shape = cross{}
	}
	c.Add(series{xs: xs, ys: ys, dot: style})
}

// A cross is bolder than gonum's.
type cross struct{}

// DrawGlyph implements [draw.GlyphDrawer].
func (cross) DrawGlyph(canvas *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	line, r := draw.LineStyle{Color: style.Color, Width: 1.6}, style.Radius
	canvas.StrokeLine2(line, at.X-r, at.Y-r, at.X+r, at.Y+r)
	canvas.StrokeLine2(line, at.X-r, at.Y+r, at.X+r, at.Y-r)
}

// Threshold is a [Chart.Level] whose good side is shaded.
func (c *Chart) Threshold(y float64, lowerIsBetter bool) {
	c.Add(zone{y, lowerIsBetter})
	c.Level("", y)
}

type zone struct {
	y     float64
	below bool
}

// Plot implements [plot.Plotter].
func (z zone) Plot(canvas draw.Canvas, p *plot.Plot) {
	_, toY := p.Transforms(&canvas)
	area := canvas.Rectangle
	if z.below {
		area.Max.Y = toY(z.y)
	} else {
		area.Min.Y = toY(z.y)
	}
	canvas.SetColor(faded(Good, 28))
	canvas.Fill(area.Path())
}

func faded(colour color.NRGBA, alpha uint8) color.NRGBA {
	colour.A = alpha
	return colour
}
