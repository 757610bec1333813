package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A series is a line or a set of points. Unlike gonum's own plotters it accepts values that are not finite.
type series struct {
	xs, ys []float64
	line   draw.LineStyle
	dot    draw.GlyphStyle
}

// Plot implements [plot.Plotter].
func (s series) Plot(canvas draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&canvas)
	lines := [][]vg.Point{nil}
	for i, x := range s.xs {
		y := s.ys[i]
		if math.IsNaN(x) || math.IsNaN(y) {
			lines = append(lines, nil)
			continue
		}
		at := vg.Point{X: toX(onAxis(x, p.X)), Y: toY(onAxis(y, p.Y))}
		lines[len(lines)-1] = append(lines[len(lines)-1], at)
		switch {
		case s.dot.Shape != nil && (math.IsInf(x, 0) || math.IsInf(y, 0)):
			canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: s.dot.Color, Radius: 4, Shape: draw.TriangleGlyph{}}, at)
		case s.dot.Shape != nil:
			canvas.DrawGlyph(s.dot, at)
		case math.IsInf(y, 0):
			canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: s.line.Color, Radius: 4, Shape: draw.TriangleGlyph{}}, at)
		}
	}
	if s.line.Width > 0 {
		canvas.StrokeLines(s.line, canvas.ClipLinesXY(lines...)...)
	}
}

// onAxis moves an infinity to the end of the axis.
func onAxis(value float64, axis plot.Axis) float64 {
	if math.IsInf(value, 0) {
		return min(max(value, axis.Min), axis.Max)
	}
	return value
}

// DataRange implements [plot.DataRanger].
func (s series) DataRange() (xMin, xMax, yMin, yMax float64) {
	xMin, xMax = Range(s.xs)
	yMin, yMax = Range(s.ys)
	return xMin, xMax, yMin, yMax
}

// GlyphBoxes implements [plot.GlyphBoxer], so that marks in the corners have room.
func (series) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	room := draw.GlyphStyle{Radius: 5}.Rectangle()
	return []plot.GlyphBox{{X: 0, Y: 0, Rectangle: room}, {X: 1, Y: 1, Rectangle: room}}
}

// Thumbnail implements [plot.Thumbnailer].
func (s series) Thumbnail(canvas *draw.Canvas) {
	if s.dot.Shape != nil {
		canvas.DrawGlyph(s.dot, canvas.Center())
		return
	}
	canvas.StrokeLine2(s.line, canvas.Min.X, canvas.Center().Y, canvas.Max.X, canvas.Center().Y)
}

// Range is the least and the greatest of the finite values; +∞ and −∞ if there are none.
func Range(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if math.Abs(v) <= math.MaxFloat64 {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}
