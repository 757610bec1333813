package storyboard

import (
	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// mapFrames is how many rounds are mapped at most.
const mapFrames = 8

// maps draws the scenes of some rounds in one frame, and then a chart for each target.
func maps(run service.Run, scenes []plugin.Scene) chart.Figure {
	var charts []*chart.Chart
	for _, round := range pick(len(scenes), mapFrames) {
		charts = append(charts, chart.Map(title(run, round, len(scenes)), scenes[round]))
	}
	x, y := charts[0].X, charts[0].Y
	for _, c := range charts {
		x.Min, x.Max, y.Min, y.Max = min(x.Min, c.X.Min), max(x.Max, c.X.Max), min(y.Min, c.Y.Min), max(y.Max, c.Y.Max)
	}
	for _, c := range charts {
		c.X.Min, c.X.Max, c.Y.Min, c.Y.Max = x.Min, x.Max, y.Min, y.Max
	}
	if run.Guarantee == conformal.Bounds {
		charts = append(charts, climbs(run)...)
	}
	return chart.Figure{Charts: charts, Columns: min(len(charts), 4), Width: 260, Height: 300}
}
