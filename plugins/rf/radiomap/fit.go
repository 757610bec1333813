package radiomap

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A Row is one transmission from a known place.
type Row struct {
	Point  rss.Point
	Group  int       // counted from 0
	Levels []float64 // by sensor; NaN where there is no reading
}

// A fold is some groups held out, and the survey without them.
type fold struct {
	held  []Row
	sites []site
}

const (
	foldCount = 8
	maxTrials = 4000 // more held-out rows would not change the error model
)

// Fit learns the map of a survey, whose rows all have the same sensors.
func Fit(ctx context.Context, rows []Row) (*Map, error) {
	groups := 0
	for _, row := range rows {
		groups = max(groups, row.Group+1)
	}
	if groups < 2 {
		return nil, input.Errorf("a radio map needs at least 2 training groups, and has %d: survey more places, or make the groups smaller", groups)
	}
	sensors := len(rows[0].Levels)
	extent, reach := scales(rows)
	l := learned{grid: newGrid(rows, extent, reach)}
	sites, folds := gather(rows, &l.grid, sensors), split(rows, &l.grid, min(groups, foldCount))
	l.bandwidth, l.kriging = chooseBandwidth(folds, l.step), chooseKriging(sites, folds, extent)

	var trials []trial
	for _, f := range folds {
		for _, row := range thin(f.held, maxTrials/len(folds)) {
			trials = append(trials, trial{row.Levels, l.predict(nearest(f.sites, row.Point), row.Point, upTo(sensors))})
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	l.errors = fitErrors(trials, sensors)
	m := l.draw(sites)
	m.overlap = chooseOverlap(l.draw(folds[0].sites), folds[0].held)
	return m, ctx.Err()
}

func split(rows []Row, g *grid, count int) []fold {
	folds := make([]fold, count)
	for i := range folds {
		var rest []Row
		for _, row := range rows {
			if row.Group%count == i {
				folds[i].held = append(folds[i].held, row)
			} else {
				rest = append(rest, row)
			}
		}
		folds[i].sites = gather(rest, g, len(rows[0].Levels))
	}
	return folds
}

// learned is all that turns sites into a map.
type learned struct {
	grid
	kriging
	errors    errorModel
	bandwidth float64
}

func (l learned) draw(sites []site) *Map {
	sensors, cells := len(l.level), len(l.points)
	m := &Map{
		grid: l.grid, sensors: sensors, prior: l.logPrior(sites, l.bandwidth), blur: min(l.step/2, l.bandwidth),
		mean: make([]float32, sensors*cells), spread: make([]float32, sensors*cells), heard: make([]float32, sensors*cells),
		correlation: l.errors.correlation, freedom: l.errors.freedom,
	}
	const doubt = 0.003 // any sensor may drop a reading, or pick one up
	for cell, point := range l.points {
		for j, p := range l.predict(nearest(sites, point), point, upTo(sensors)) {
			i := j*cells + cell
			m.mean[i], m.spread[i] = float32(p.level), float32(l.errors.spread(j, p))
			m.heard[i] = float32(doubt + (1-2*doubt)*l.errors.heard[j].at(p.heard))
		}
	}
	m.prepare()
	return m
}

// chooseOverlap returns the least overlaps under which a map does nearly its best at giving probability to the cells of
// rows that it has not seen. More would only blur the posterior: calibration is what makes the bounds hold.
func chooseOverlap(m *Map, held []Row) [2]float64 {
	rng := rand.New(rand.NewPCG(1, 1))
	var evidences []evidence
	held = thin(held, 150)
	for _, row := range held {
		var readings []rss.Reading
		for _, j := range rng.Perm(m.sensors)[:(m.sensors+1)/2] {
			readings = append(readings, rss.Reading{Sensor: j, Level: row.Levels[j], Missing: math.IsNaN(row.Levels[j])})
		}
		evidences = append(evidences, m.weigh(readings))
	}
	var overlap [2]float64
	candidates, scores := []float64{0, 0.02, 0.05, 0.1, 0.2, 0.5, 1}, make([]float64, 7)
	for _, which := range []int{1, 0} {
		clear(scores)
		for c, candidate := range candidates {
			overlap[which] = candidate
			for i, e := range evidences {
				// The floor keeps a few rows with a wrong position from deciding.
				scores[c] += math.Log(m.posterior(e, overlap).Weights[m.Cell(held[i].Point)] + 0.01/float64(len(m.points)))
			}
		}
		const tolerance = 0.2 // nats a row
		enough := floats.Max(scores) - tolerance*float64(len(held))
		overlap[which] = candidates[slices.IndexFunc(scores, func(score float64) bool { return score >= enough })]
	}
	return overlap
}
