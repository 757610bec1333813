package chart

import (
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Map draws a scene's layers, with both axes at one scale and the legend beneath. Points that have values are
// coloured by them, on one scale for each unit.
func Map(title string, scene plugin.Scene) *Chart {
	c := New(title, axisLabel(scene.Axes[0]), axisLabel(scene.Axes[1]))
	scales := valueScales(scene.Layers)
	var legend mapLegend
	for _, l := range scene.Layers {
		drawn := newLayer(l, scales[l.Unit], c.Legend.TextStyle)
		if len(drawn.xs) > 0 {
			c.Add(drawn)
			legend.add(drawn)
		}
	}
	c.Pad(0.06, 0.06)
	c.arrange = func(canvas draw.Canvas) draw.Canvas {
		canvas = legend.draw(canvas, c.Legend.TextStyle)
		for range 3 { // the ranges change the tick labels, and so the room that is left
			equalise(c.Plot, canvas)
		}
		return canvas
	}
	return c
}

func axisLabel(axis plugin.Component) string {
	if axis.Unit == "" {
		return axis.Name
	}
	return strings.TrimSpace(axis.Name + " (" + axis.Unit + ")")
}

// equalise widens one axis until a unit is as long on both.
func equalise(p *plot.Plot, canvas draw.Canvas) {
	size := p.DataCanvas(canvas).Size()
	width, height := float64(size.X), float64(size.Y)
	perPoint := max((p.X.Max-p.X.Min)/width, (p.Y.Max-p.Y.Min)/height)
	x, y := (p.X.Min+p.X.Max)/2, (p.Y.Min+p.Y.Max)/2
	p.X.Min, p.X.Max = x-perPoint*width/2, x+perPoint*width/2
	p.Y.Min, p.Y.Max = y-perPoint*height/2, y+perPoint*height/2
}

// A layer is a scene's, with all its areas as polygons.
type layer struct {
	plugin.Layer
	areas  [][]plugin.Point
	look   draw.GlyphStyle
	scale  *valueScale // nil if no point has a value
	text   draw.TextStyle
	xs, ys []float64 // of everything in it
}

var looks = map[plugin.Role]draw.GlyphStyle{
	plugin.RoleSample:      {Color: faded(Main, 90), Radius: 1.3, Shape: draw.CircleGlyph{}},
	plugin.RoleEstimate:    {Color: Main, Radius: 3.5, Shape: draw.CircleGlyph{}},
	plugin.RoleTruth:       {Color: Bad, Radius: 4, Shape: cross{}},
	plugin.RoleRegion:      {Color: Good, Radius: 3, Shape: draw.CircleGlyph{}},
	plugin.RoleMeasured:    {Color: palette[6], Radius: 5, Shape: draw.PyramidGlyph{}},
	plugin.RoleUnmeasured:  {Color: palette[7], Radius: 3.5, Shape: draw.RingGlyph{}},
	plugin.RoleUnavailable: {Color: palette[7], Radius: 2.5, Shape: cross{}},
	plugin.RoleLandmark:    {Color: palette[7], Radius: 2, Shape: draw.BoxGlyph{}},
}

func newLayer(given plugin.Layer, scale *valueScale, text draw.TextStyle) layer {
	l := layer{Layer: given, look: looks[given.Role], text: text}
	l.areas = append(l.areas, given.Polygons...)
	for _, c := range given.Circles {
		l.areas = append(l.areas, arc(c.X, c.Y, c.Radius, 0, 360))
	}
	for _, s := range given.Sectors {
		l.areas = append(l.areas, append(arc(s.X, s.Y, s.Outer, s.Start, s.End), arc(s.X, s.Y, s.Inner, s.End, s.Start)...))
	}
	for _, points := range append([][]plugin.Point{given.Points}, l.areas...) {
		for _, p := range points {
			l.xs, l.ys = append(l.xs, p.X), append(l.ys, p.Y)
			if p.Value != nil {
				l.scale = scale
			}
		}
	}
	return l
}

// arc runs from one angle to another, in degrees.
func arc(x, y, radius, from, to float64) []plugin.Point {
	const pieces = 72
	points := make([]plugin.Point, pieces+1)
	for i := range points {
		sin, cos := math.Sincos((from + (to-from)*float64(i)/pieces) * math.Pi / 180)
		points[i] = plugin.Point{X: x + radius*cos, Y: y + radius*sin}
	}
	return points
}

// DataRange implements [plot.DataRanger].
func (l layer) DataRange() (xMin, xMax, yMin, yMax float64) {
	return series{xs: l.xs, ys: l.ys}.DataRange()
}

// Plot implements [plot.Plotter].
func (l layer) Plot(canvas draw.Canvas, p *plot.Plot) {
	const mostNames = 16 // more would hide each other
	toX, toY := p.Transforms(&canvas)
	for _, area := range l.areas {
		outline := make([]vg.Point, len(area))
		for i, corner := range area {
			outline[i] = vg.Point{X: toX(corner.X), Y: toY(corner.Y)}
		}
		l.drawArea(canvas, outline)
	}
	for _, point := range l.Points {
		at := vg.Point{X: toX(point.X), Y: toY(point.Y)}
		l.drawPoint(canvas, at, point.Value)
		if len(l.Points) <= mostNames && l.Role != plugin.RoleUnmeasured {
			l.drawName(canvas, at, point.Name)
		}
	}
}

func (l layer) drawArea(canvas draw.Canvas, outline []vg.Point) {
	if len(outline) == 0 {
		return
	}
	canvas.FillPolygon(faded(nrgba(l.look.Color), 40), outline)
	canvas.StrokeLines(draw.LineStyle{Color: l.look.Color, Width: 1.3}, append(outline, outline[0]))
}

// drawPoint keeps the role's shape for a point with a value, and fills it with the value's colour.
func (l layer) drawPoint(canvas draw.Canvas, at vg.Point, value *float64) {
	if value == nil {
		canvas.DrawGlyphNoClip(l.look, at)
		return
	}
	border := draw.GlyphStyle{Color: palette[7], Radius: 4.2, Shape: draw.CircleGlyph{}}
	filling := draw.GlyphStyle{Color: l.scale.colour(*value), Radius: 3.6, Shape: draw.CircleGlyph{}}
	if l.Role == plugin.RoleMeasured {
		border.Color, border.Radius, border.Shape = l.look.Color, 8.5, l.look.Shape
		filling.Radius, filling.Shape = 6.2, l.look.Shape
	}
	canvas.DrawGlyphNoClip(border, at)
	canvas.DrawGlyphNoClip(filling, at)
}

// drawName writes on the side of the point that has more room.
func (l layer) drawName(canvas draw.Canvas, at vg.Point, name string) {
	text, gap := l.text, vg.Length(10)
	text.Font.Size, text.YAlign = 7.5, draw.YCenter
	if at.X > canvas.Center().X {
		text.XAlign, gap = draw.XRight, -gap
	}
	canvas.FillText(text, vg.Point{X: at.X + gap, Y: at.Y}, name)
}
