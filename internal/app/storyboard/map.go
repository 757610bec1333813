package storyboard

import (
	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// mapFrames is how many rounds are mapped at most.
const mapFrames = 7

// maps draws the scenes of some rounds, each at its own scale, and then a chart for each target.
func maps(run service.Run, scenes []plugin.Scene) chart.Figure {
	var charts []*chart.Chart
	for _, round := range pick(len(scenes), mapFrames) {
		charts = append(charts, chart.Map(title(run, round, len(scenes)), scenes[round]))
	}
	if run.Guarantee == conformal.Bounds {
		charts = append(charts, climbs(run)...)
	}
	return chart.Figure{Charts: charts, Columns: min(len(charts), 4), Width: 300, Height: 360}
}
