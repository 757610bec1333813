// Package storyboard draws a run, round by round: how its images sharpen or its map narrows, and how the bounds move.
package storyboard

import (
	"context"
	"errors"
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
	"github.com/suffice-acq/suffice/sdk/input"
)

// frames is how many rounds are pictured, the first and the last among them.
const frames = 4

// Save draws a run: as its instrument's maps, or else as its estimates if they are images, and the bounds on its targets.
func Save(ctx context.Context, s *service.Service, id, path string) error {
	run, err := s.Run(ctx, id)
	if err != nil {
		return err
	}
	if run.Certificate == nil {
		return input.Errorf("the run %s has not ended, so it has no map yet", id)
	}
	run.Rounds = slices.DeleteFunc(run.Rounds, func(r service.Round) bool { return r.Estimate == "" })
	if len(run.Rounds) == 0 {
		return input.Errorf("the run %s assessed no round, so it has no map", id)
	}
	scenes, err := s.Scenes(ctx, id)
	if err != nil {
		return err
	}
	if len(scenes) > 0 {
		return maps(run, scenes).Save(path)
	}
	figure, err := images(ctx, s.Records, run)
	if err != nil {
		return err
	}
	return figure.Save(path)
}

// images draws a row of estimates over a row of their uncertainty maps. Each row ends in the chart of one target.
// For estimates that are no images there are only those charts.
func images(ctx context.Context, records record.Records, run service.Run) (chart.Figure, error) {
	var estimates, maps []*chart.Chart
	grey, heat := picture.Style{Side: 384}, picture.Style{Heat: true, Side: 384}
	for _, i := range pick(len(run.Rounds), frames) {
		result, err := records.Bundle(ctx, run.Rounds[i].Estimate)
		if err != nil {
			return chart.Figure{}, err
		}
		if axes := len(result["estimate"].Shape()); axes != 2 && axes != 3 {
			return chart.Figure{Charts: climbs(run), Columns: min(len(run.Targets), 4), Width: 260, Height: 220}, nil
		}
		estimate, errEstimate := frame(title(run, i, len(run.Rounds)), result["estimate"], &grey)
		sd, errSD := frame("uncertainty", result["sd"], &heat)
		if err := errors.Join(errEstimate, errSD); err != nil {
			return chart.Figure{}, err
		}
		estimates, maps = append(estimates, estimate), append(maps, sd)
	}
	estimates, maps = append(estimates, climb(run, run.Targets[0])), append(maps, climb(run, run.Targets[len(run.Targets)-1]))
	return chart.Figure{Charts: slices.Concat(estimates, maps), Columns: len(estimates), Width: 180, Height: 190}, nil
}

// title heads one of so many rounds.
func title(run service.Run, round, rounds int) string {
	spent := fmt.Sprintf("%s of %s %s", record.Figure(run.Rounds[round].Cost), record.Figure(run.FullCost), run.Unit)
	if round == rounds-1 {
		return spent + ": " + run.Outcome
	}
	return spent
}

func climbs(run service.Run) (charts []*chart.Chart) {
	for _, target := range run.Targets {
		charts = append(charts, climb(run, target))
	}
	return charts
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
	if elements, err := array.Values[float64](values); err == nil && style.High == 0 {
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
