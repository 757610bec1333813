package chart

import (
	"fmt"
	"html"
	"html/template"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Inline draws a chart as an element of a web page, with a description for those who cannot see it. The page's style
// sheet can set the colour of its classes: "ink", "paper", "grid", "guide", and "series-N" for each of the palette.
func (c *Chart) Inline(description string, width, height vg.Length) template.HTML {
	canvas := &inlineCanvas{size: vg.Point{X: width, Y: height}, states: []pen{{}}}
	c.BackgroundColor = nil
	c.Draw(draw.Crop(draw.New(canvas), 2, -8, 2, -4))
	canvas.Pop()
	// In a chart y runs up, and in SVG down.
	return template.HTML(fmt.Sprintf(`<svg class="chart" viewBox="0 0 %g %g" role="img" aria-label="%s"><g transform="matrix(1 0 0 -1 0 %[2]g)">%[4]s</g></svg>`,
		width, height, html.EscapeString(description), &canvas.svg))
}

// An inlineCanvas is a [vg.Canvas] that writes no style attribute, which a page's content security policy would refuse.
type inlineCanvas struct {
	svg    strings.Builder
	size   vg.Point
	states []pen
}

type pen struct {
	colour color.Color
	width  vg.Length
	dashes []vg.Length
	groups int // that were opened since the last Push
}

func (c *inlineCanvas) pen() *pen                                   { return &c.states[len(c.states)-1] }
func (c *inlineCanvas) Size() (x, y vg.Length)                      { return c.size.X, c.size.Y }
func (c *inlineCanvas) SetLineWidth(width vg.Length)                { c.pen().width = width }
func (c *inlineCanvas) SetLineDash(dashes []vg.Length, _ vg.Length) { c.pen().dashes = dashes }
func (c *inlineCanvas) SetColor(colour color.Color)                 { c.pen().colour = colour }
func (c *inlineCanvas) Rotate(radians float64)                      { c.transform("rotate(%.1f)", radians*180/math.Pi) }
func (c *inlineCanvas) Translate(by vg.Point)                       { c.transform("translate(%.1f %.1f)", by.X, by.Y) }
func (c *inlineCanvas) Scale(x, y float64)                          { c.transform("scale(%g %g)", x, y) }

// DrawImage draws nothing: a page shows pictures as elements of their own.
func (c *inlineCanvas) DrawImage(vg.Rectangle, image.Image) {}

func (c *inlineCanvas) transform(format string, args ...any) {
	fmt.Fprintf(&c.svg, `<g transform="%s">`, fmt.Sprintf(format, args...))
	c.pen().groups++
}

func (c *inlineCanvas) Push() {
	c.states = append(c.states, *c.pen())
	c.pen().groups = 0
}

func (c *inlineCanvas) Pop() {
	c.svg.WriteString(strings.Repeat("</g>", c.pen().groups))
	c.states = c.states[:len(c.states)-1]
}

func (c *inlineCanvas) Stroke(path vg.Path) {
	p := c.pen()
	if p.width <= 0 {
		return
	}
	fmt.Fprintf(&c.svg, `<path %s d="%s" fill="none" stroke="currentColor" stroke-width="%g"`, paint(p.colour), pathData(path), p.width)
	if len(p.dashes) > 0 {
		fmt.Fprintf(&c.svg, ` stroke-dasharray="%s"`, strings.Trim(fmt.Sprint(p.dashes), "[]"))
	}
	c.svg.WriteString("/>")
}

func (c *inlineCanvas) Fill(path vg.Path) {
	fmt.Fprintf(&c.svg, `<path %s d="%s" fill="currentColor"/>`, paint(c.pen().colour), pathData(path))
}

// FillString fixes the text's length, since the reader may lack the font that the chart was laid out with.
func (c *inlineCanvas) FillString(face font.Face, at vg.Point, text string) {
	fmt.Fprintf(&c.svg, `<text %s x="%.1f" y="%.1f" transform="scale(1 -1)" font-size="%g" textLength="%.1f" lengthAdjust="spacingAndGlyphs" fill="currentColor">%s</text>`,
		paint(c.pen().colour), at.X, -at.Y, face.Font.Size, face.Width(text), html.EscapeString(text))
}

var greyClasses = map[uint8]string{0: "ink", 90: "guide", 232: "grid", 255: "paper"}

// paint gives the attributes for a colour.
func paint(colour color.Color) string {
	if colour == nil {
		colour = color.Black
	}
	c := nrgba(colour)
	attributes := fmt.Sprintf(`color="#%02x%02x%02x"`, c.R, c.G, c.B)
	if c.A < 255 {
		attributes += fmt.Sprintf(` opacity="%.2f"`, float64(c.A)/255)
	}
	isGrey := c.R == c.G && c.G == c.B
	if class := greyClasses[c.R]; isGrey && class != "" {
		return attributes + ` class="` + class + `"`
	}
	if i := slices.Index(palette, faded(c, 255)); i >= 0 {
		return attributes + fmt.Sprintf(` class="series-%d"`, i)
	}
	return attributes
}

// pathData has no curves, since charts draw none.
func pathData(path vg.Path) string {
	var data strings.Builder
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			fmt.Fprintf(&data, "M%.1f %.1f", part.Pos.X, part.Pos.Y)
		case vg.LineComp:
			fmt.Fprintf(&data, "L%.1f %.1f", part.Pos.X, part.Pos.Y)
		case vg.ArcComp:
			writeArc(&data, part)
		case vg.CloseComp:
			data.WriteString("Z")
		}
	}
	return data.String()
}

// writeArc writes two halves, since one arc of SVG cannot close a circle.
func writeArc(data *strings.Builder, arc vg.PathComp) {
	at := func(share float64) string {
		sin, cos := math.Sincos(arc.Start + share*arc.Angle)
		return fmt.Sprintf("%.1f %.1f", arc.Pos.X+arc.Radius*vg.Length(cos), arc.Pos.Y+arc.Radius*vg.Length(sin))
	}
	sweep := 0
	if arc.Angle > 0 {
		sweep = 1
	}
	half := fmt.Sprintf("A%.1f %.1f 0 0 %d ", arc.Radius, arc.Radius, sweep)
	data.WriteString("L" + at(0) + half + at(0.5) + half + at(1))
}
