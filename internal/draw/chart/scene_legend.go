package chart

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A valueScale colours the values of one unit.
type valueScale struct {
	low, high float64
	unit      string
}

func valueScales(layers []plugin.Layer) map[string]*valueScale {
	scales := map[string]*valueScale{}
	for _, l := range layers {
		if scales[l.Unit] == nil {
			scales[l.Unit] = &valueScale{math.Inf(1), math.Inf(-1), l.Unit}
		}
		scale := scales[l.Unit]
		for _, p := range l.Points {
			if p.Value != nil {
				scale.low, scale.high = min(scale.low, *p.Value), max(scale.high, *p.Value)
			}
		}
	}
	return scales
}

func (s *valueScale) colour(value float64) color.Color {
	if s.high == s.low {
		return shade(0.5)
	}
	return shade((value - s.low) / (s.high - s.low))
}

// shade leaves out both ends of its colours, which would vanish on a dark or a light page.
func shade(share float64) color.Color {
	colours := moreland.ExtendedBlackBody()
	colours.SetMax(1)
	colour, _ := colours.At(0.15 + 0.75*share) // which is within its range
	return colour
}

func nrgba(colour color.Color) color.NRGBA { return color.NRGBAModel.Convert(colour).(color.NRGBA) }

// A mapLegend is written beneath its map like a paragraph, so that it hides nothing.
type mapLegend struct {
	entries []legendEntry
	scales  []*valueScale
}

// A legendEntry is a symbol, perhaps with text before it, and with text after it.
type legendEntry struct {
	before, after string
	width         vg.Length // of the symbol
	symbol        func(canvas draw.Canvas, box vg.Rectangle)
}

func (m *mapLegend) add(l layer) {
	m.entries = append(m.entries, legendEntry{after: l.Label, width: 12, symbol: l.drawSymbol})
	if s := l.scale; s != nil && !slices.Contains(m.scales, s) {
		m.scales = append(m.scales, s)
	}
}

func (l layer) drawSymbol(canvas draw.Canvas, box vg.Rectangle) {
	if len(l.areas) > 0 {
		l.drawArea(canvas, corners(box))
		return
	}
	var value *float64
	if l.scale != nil {
		value = new((l.scale.low + l.scale.high) / 2)
	}
	l.drawPoint(canvas, box.Min.Add(box.Max).Scale(0.5), value)
}

func corners(box vg.Rectangle) []vg.Point {
	return []vg.Point{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
}

func drawShades(canvas draw.Canvas, box vg.Rectangle) {
	const steps = 24
	width := box.Size().X
	for i := range steps {
		canvas.FillPolygon(shade(float64(i)/(steps-1)), corners(box)) // each covers all but the start of the one before
		box.Min.X += width / steps
	}
}

// draw writes the legend at the foot of canvas, and returns the rest.
func (m *mapLegend) draw(canvas draw.Canvas, text draw.TextStyle) draw.Canvas {
	const lineHeight, gap = 15, 5
	entries := slices.Clone(m.entries)
	for _, s := range m.scales {
		high := strings.TrimSpace(conformal.Number(s.high).String() + " " + s.unit)
		entries = append(entries, legendEntry{conformal.Number(s.low).String(), high, 72, drawShades})
	}
	places := make([]vg.Point, len(entries)) // from the left, and down from the first line
	var next vg.Point
	for i, e := range entries {
		width := text.Width(e.before) + e.width + text.Width(e.after) + 4*gap
		if next.X > 0 && next.X+width > canvas.Size().X {
			next = vg.Point{Y: next.Y + lineHeight}
		}
		places[i] = next
		next.X += width
	}
	text.YAlign = draw.YCenter
	for i, e := range entries {
		at := vg.Point{X: canvas.Min.X + places[i].X, Y: canvas.Min.Y + next.Y - places[i].Y + lineHeight/2}
		canvas.FillText(text, at, e.before)
		at.X += text.Width(e.before) + gap
		e.symbol(canvas, vg.Rectangle{Min: vg.Point{X: at.X, Y: at.Y - 4}, Max: vg.Point{X: at.X + e.width, Y: at.Y + 4}})
		at.X += e.width + gap
		canvas.FillText(text, at, e.after)
	}
	return draw.Crop(canvas, 0, 0, next.Y+lineHeight+gap, 0)
}
