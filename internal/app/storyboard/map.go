package storyboard

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Map shows the search for a transmitter, by a run that has ended.
type Map struct {
	Run        service.Run
	Ground     Ground
	Posteriors []plugin.Posterior // by round
	Truth      plugin.Truth       // if it is known
	Receivers  []rss.Point        // by action, if their places are known
}

// mapFrames is how many rounds a map pictures at most.
const mapFrames = 8

var (
	certified   = draw.LineStyle{Color: chart.Colour(2), Width: 2}
	provisional = draw.LineStyle{Color: color.Gray{120}, Width: 1, Dashes: []vg.Length{4, 3}}
)

// Save draws the posterior of each round within the region that its bounds enclose, and then a chart for each target.
func (m Map) Save(path string) error {
	var charts []*chart.Chart
	var legend *chart.Chart
	var shown []rss.Point
	for _, round := range pick(len(m.Posteriors), mapFrames) {
		s, err := m.draw(round)
		if err != nil {
			return err
		}
		charts, legend, shown = append(charts, s.ground), s.legend, append(shown, s.marked...)
	}
	frameAll(charts, shown)
	if m.Run.Guarantee == conformal.Bounds {
		legend.Legend.Add("provisional region", &plotter.Line{LineStyle: provisional})
		for _, target := range m.Run.Targets {
			charts = append(charts, climb(m.Run, target))
		}
	}
	legend.HideAxes()
	legend.Legend.Left = true
	return chart.Figure{Charts: append(charts, legend), Columns: min(len(charts)+1, 4), Width: 225, Height: 240}.Save(path)
}

func (m Map) draw(round int) (*sheet, error) {
	samples, errSamples := m.points(m.Posteriors[round].Samples)
	estimate, errEstimate := m.points(m.Posteriors[round].Estimate)
	transmitter, errTruth := m.points(m.Truth.Value)
	if err := errors.Join(errSamples, errEstimate, errTruth); err != nil {
		return nil, err
	}
	title := fmt.Sprintf("%s of %s %s", record.Figure(m.Run.Rounds[round].Cost), record.Figure(m.Run.FullCost), m.Run.Unit)
	s := &sheet{ground: chart.New(title, m.Ground.axes[0], m.Ground.axes[1]), legend: chart.New("", "", "")}
	s.mark("posterior sample", samples, color.NRGBA{0, 114, 178, 110}, 1.6, draw.CircleGlyph{})
	s.mark("antenna array", m.Ground.array, color.Black, 3.5, draw.BoxGlyph{})
	asked, idle := m.receivers(round)
	s.mark("receiver asked", asked, color.Black, 3.5, draw.BoxGlyph{})
	s.mark("receiver not asked", idle, color.Gray{150}, 3.5, draw.SquareGlyph{})
	s.mark("transmitter", transmitter, chart.Colour(1), 4, draw.PyramidGlyph{})
	s.mark("estimate", estimate, color.Black, 3, draw.PlusGlyph{})
	if round == len(m.Posteriors)-1 {
		s.ground.Title.Text += ": " + m.Run.Outcome
	}
	if claims := m.claims(); round == len(m.Posteriors)-1 && len(claims) > 0 {
		s.outline("certified region", m.Ground.region(estimate[0], claims), certified)
	} else {
		s.outline("", m.Ground.region(estimate[0], m.Run.Rounds[round].Provisional), provisional)
	}
	return s, nil
}

// claims are the limits that the certificate sets on the errors: its bounds, or the thresholds that it cleared.
func (m Map) claims() map[string]conformal.Number {
	if m.Run.Guarantee == conformal.Bounds || m.Run.Outcome != record.Cleared {
		return m.Run.Certificate.Bounds
	}
	claims := map[string]conformal.Number{}
	for _, target := range m.Run.Targets {
		claims[target.Metric] = conformal.Number(target.Threshold)
	}
	return claims
}

func (m Map) points(a array.Array) (points []rss.Point, err error) {
	if a.IsZero() {
		return nil, nil
	}
	positions, err := rss.Positions(a)
	for _, position := range positions {
		points = append(points, m.Ground.plane.Point(position))
	}
	return points, err
}

func (m Map) receivers(round int) (asked, idle []rss.Point) {
	for id, at := range m.Receivers {
		if slices.ContainsFunc(m.Run.Rounds[:round+1], func(r service.Round) bool { return slices.Contains(r.Actions, id) }) {
			asked = append(asked, at)
		} else {
			idle = append(idle, at)
		}
	}
	return asked, idle
}

// frameAll gives the charts one square around some points, so that a circle looks round.
func frameAll(charts []*chart.Chart, points []rss.Point) {
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = rss.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, rss.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	half := 0.55 * max(high.X-low.X, high.Y-low.Y)
	for _, c := range charts {
		c.X.Min, c.X.Max = (low.X+high.X)/2-half, (low.X+high.X)/2+half
		c.Y.Min, c.Y.Max = (low.Y+high.Y)/2-half, (low.Y+high.Y)/2+half
	}
}

// A sheet is the map of one round, and a panel for its legend.
type sheet struct {
	ground, legend *chart.Chart
	marked         []rss.Point // what the frame must hold
}

func (s *sheet) mark(label string, points []rss.Point, colour color.Color, radius vg.Length, shape draw.GlyphDrawer) {
	if len(points) > 0 {
		marks := &plotter.Scatter{XYs: xys(points), GlyphStyle: draw.GlyphStyle{Color: colour, Radius: radius, Shape: shape}}
		s.ground.Add(marks)
		s.legend.Legend.Add(label, marks)
		s.marked = append(s.marked, points...)
	}
}

// outline draws nothing for an infinite region.
func (s *sheet) outline(label string, points []rss.Point, style draw.LineStyle) {
	if len(points) == 0 || slices.ContainsFunc(points, func(p rss.Point) bool { return math.IsNaN(p.X*0 + p.Y*0) }) {
		return
	}
	line := &plotter.Line{XYs: xys(points), LineStyle: style}
	if s.ground.Add(line); label != "" {
		s.legend.Legend.Add(label, line)
		s.marked = append(s.marked, points...)
	}
}

func xys(points []rss.Point) (all plotter.XYs) {
	for _, p := range points {
		all = append(all, plotter.XY(p))
	}
	return all
}
