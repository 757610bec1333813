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

	"github.com/suffice-acq/suffice/internal/chart"
	"github.com/suffice-acq/suffice/internal/record"
	"github.com/suffice-acq/suffice/internal/service"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// SaveMap draws the search for a transmitter on a campus: a map of the posterior for each round, with the circle that
// bounds the distance, and then the chart of that bound.
func SaveMap(campus survey.Campus, run service.Run, posteriors []plugin.Posterior, truth plugin.Truth, path string) error {
	var charts []*chart.Chart
	var used []int
	target, legend := run.Targets[0], chart.New("", "", "")
	for i, posterior := range posteriors {
		round := run.Rounds[i]
		used = append(used, round.Actions...)
		s := sheet{chart.New(fmt.Sprintf("%s of %s %s", record.Figure(round.Cost), record.Figure(run.FullCost), run.Unit), "", ""), chart.New("", "", "")}
		samples, errSamples := rss.Positions(posterior.Samples)
		estimate, errEstimate := rss.Positions(posterior.Estimate)
		transmitter, errTruth := rss.Positions(truth.Value)
		if err := errors.Join(errSamples, errEstimate, errTruth); err != nil {
			return err
		}
		s.mark("posterior sample", samples, color.NRGBA{0, 114, 178, 110}, 1.6, draw.CircleGlyph{})
		s.receivers(campus, used)
		s.mark("transmitter", transmitter, chart.Colour(1), 4, draw.PyramidGlyph{})
		if bound, ok := run.Certificate.Bounds[target.Metric]; ok && i == len(posteriors)-1 {
			s.ground.Title.Text += fmt.Sprintf(": within %.0f m", math.Ceil(float64(bound)))
			s.circle("certified circle", estimate[0], float64(bound), certified)
		} else if bound, ok := round.Provisional[target.Metric]; ok {
			s.circle("", estimate[0], float64(bound), provisional)
		}
		// The ranges are equal, so that a circle looks round.
		s.ground.X.Min, s.ground.X.Max = 0, campus.Width
		s.ground.Y.Min, s.ground.Y.Max = (campus.Height-campus.Width)/2, (campus.Height+campus.Width)/2
		charts, legend = append(charts, s.ground), s.legend
	}
	legend.HideAxes()
	legend.Legend.Left = true
	legend.Legend.Add("provisional circle", &plotter.Line{LineStyle: provisional})
	charts = append(charts, climb(run, target), legend)
	return chart.Figure{Charts: charts, Columns: min(len(charts), 4), Width: 215, Height: 225}.Save(path)
}

var (
	certified   = draw.LineStyle{Color: chart.Colour(2), Width: 2}
	provisional = draw.LineStyle{Color: color.Gray{120}, Width: 1, Dashes: []vg.Length{4, 3}}
)

// A sheet is a map, and a panel for its legend.
type sheet struct{ ground, legend *chart.Chart }

func (s sheet) receivers(campus survey.Campus, used []int) {
	var asked, idle [][2]float64
	for id, r := range campus.Receivers {
		if at := [2]float64{r.At.X, r.At.Y}; slices.Contains(used, id) {
			asked = append(asked, at)
		} else {
			idle = append(idle, at)
		}
	}
	s.mark("receiver asked", asked, color.Black, 3.5, draw.BoxGlyph{})
	s.mark("receiver not asked", idle, color.Gray{150}, 3.5, draw.SquareGlyph{})
}

func (s sheet) mark(label string, positions [][2]float64, colour color.Color, radius vg.Length, shape draw.GlyphDrawer) {
	marks := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: colour, Radius: radius, Shape: shape}}
	for _, p := range positions {
		marks.XYs = append(marks.XYs, plotter.XY{X: p[0], Y: p[1]})
	}
	s.ground.Add(marks)
	s.legend.Legend.Add(label, marks)
}

func (s sheet) circle(label string, centre [2]float64, radius float64, style draw.LineStyle) {
	if math.IsNaN(radius) || math.IsInf(radius, 0) {
		return
	}
	line := &plotter.Line{LineStyle: style}
	for degrees := 0.0; degrees <= 360; degrees += 3 {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		line.XYs = append(line.XYs, plotter.XY{X: centre[0] + radius*cos, Y: centre[1] + radius*sin})
	}
	s.ground.Add(line)
	if label != "" {
		s.legend.Legend.Add(label, line)
	}
}
