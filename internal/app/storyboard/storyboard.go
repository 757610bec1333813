// Package storyboard draws a run, round by round: how its images sharpen or its map narrows, and how the bounds move.
package storyboard

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/internal/draw/picture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// frames is how many rounds are pictured, the first and the last among them.
const frames = 4

// Save draws a row of estimates over a row of their uncertainty maps. Each row ends in the chart of one target.
func Save(ctx context.Context, records record.Records, run service.Run, path string) error {
	var estimates, maps []*chart.Chart
	grey, heat := picture.Style{Side: 384}, picture.Style{Heat: true, Side: 384}
	for _, i := range pick(len(run.Rounds), frames) {
		round := run.Rounds[i]
		result, err := records.Bundle(ctx, round.Estimate)
		if err != nil {
			return err
		}
		title := fmt.Sprintf("%s of %s %s", record.Figure(round.Cost), record.Figure(run.FullCost), run.Unit)
		if i == len(run.Rounds)-1 {
			title += ": " + run.Outcome
		}
		estimate, err := frame(title, result["estimate"], &grey)
		if err != nil {
			return err
		}
		sd, err := frame("uncertainty", result["sd"], &heat)
		if err != nil {
			return err
		}
		estimates, maps = append(estimates, estimate), append(maps, sd)
	}
	estimates, maps = append(estimates, climb(run, run.Targets[0])), append(maps, climb(run, run.Targets[len(run.Targets)-1]))
	return chart.Figure{Charts: slices.Concat(estimates, maps), Columns: len(estimates), Width: 180, Height: 190}.Save(path)
}

// pick spreads at most so many frames over the rounds.
func pick(rounds, frames int) []int {
	picked := make([]int, frames)
	for i := range picked {
		picked[i] = int(math.Round(float64(i*(rounds-1)) / float64(frames-1)))
	}
	return slices.Compact(picked)
}

// frame draws an image. The first frame of a row sets the scale for the rest.
func frame(title string, values array.Array, style *picture.Style) (*chart.Chart, error) {
	elements, err := array.Values[float64](values)
	if err != nil {
		return nil, err
	}
	if style.High == 0 {
		_, style.High = chart.Range(elements)
	}
	image, err := picture.Render(values, *style)
	if err != nil {
		return nil, err
	}
	c := chart.New(title, "", "")
	c.HideAxes()
	c.Add(plotter.NewImage(image, 0, 0, 1, 1))
	return c, nil
}

func climb(run service.Run, target conformal.Target) *chart.Chart {
	var costs, bounds []float64
	for _, round := range run.Rounds {
		if bound, ok := round.Provisional[target.Metric]; ok {
			costs, bounds = append(costs, round.Cost), append(bounds, float64(bound))
		}
	}
	c := chart.New("bound on "+target.Metric, run.Unit, "")
	c.Line("", costs, bounds)
	c.Points("", costs, bounds)
	c.Level("", target.Threshold)
	return c
}
