package radiomap

import (
	"cmp"
	"context"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Fit learns the map of a survey, whose rows all have the same sensors. Its work is linear in their number.
func Fit(ctx context.Context, rows []Row, ground rss.Ground) (array.Bundle, error) {
	groups := 0
	for _, row := range rows {
		groups = max(groups, row.Group+1)
	}
	if groups < 2 {
		return nil, input.Errorf("a radio map needs at least 2 training groups, and has %d: survey more places, or make the groups smaller", groups)
	}
	f := newFitting(rows, ground)
	f.holdOut(min(groups, foldCount))
	if ground == rss.Surveyed {
		f.Kernel = chooseBandwidth(f.trials, f.Step)
	}
	for j := range rows[0].Levels {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f.sensors = append(f.sensors, fitTrend(f.levels(j), f.all, f.Extent))
	}
	f.Kriging = f.chooseKriging()
	for i, t := range f.trials {
		f.trials[i].stencil = f.Kriging.stencil(t.others.sites, t.sites, t.point)
	}
	outcomes := make([][]outcome, len(f.sensors))
	for j := range f.sensors {
		ofLevel, ofHearing := f.sensors[j].residuals(f.levels(j), f.all)
		f.levelResiduals = append(f.levelResiduals, f.all.averageResiduals(ofLevel)...)
		f.heardResiduals = append(f.heardResiduals, f.all.averageResiduals(ofHearing)...)
		outcomes[j] = f.try(j, ofLevel, ofHearing)
	}
	f.fitErrors(outcomes)
	return f.bundle(), ctx.Err()
}

// A fitting is a map that is being learned.
type fitting struct {
	learned
	rows   []Row
	all    *survey
	folds  []*survey // each lacks some groups
	trials []trial
}

// newFitting finds the finest grid that has few enough cells.
func newFitting(rows []Row, ground rss.Ground) *fitting {
	extent, spacing, gap := scales(rows)
	f := &fitting{rows: rows}
	f.Ground, f.Extent, f.Reach, f.Pace = ground, extent, gap, pace(rows)
	if ground == rss.Anywhere {
		f.Reach = 1.1 * extent
	}
	for f.Step = max(extent/200, 0.7*spacing); ; f.Step *= 1.15 {
		f.all = gather(rows, f.Step, everyRow)
		f.sites = f.all.sites
		if len(f.sites) <= maxCells && len(newGrid(f.sites, f.Step, f.Extent, f.Reach).cells) <= maxCells {
			return f
		}
	}
}

// levels returns a sensor's, by row.
func (f *fitting) levels(sensor int) []float32 {
	levels := make([]float32, len(f.rows))
	for r, row := range f.rows {
		levels[r] = row.Levels[sensor]
	}
	return levels
}

const (
	foldCount = 8
	maxTrials = 1024 // more would not change the error model
)

// A trial is a row, to be predicted from the sites of other groups.
type trial struct {
	row    int
	point  geo.Point
	fold   int
	others *survey
	stencil
}

// holdOut sets up the trials. For a map of any ground, half of them also lack the sites within some distance,
// and so show how errors grow away from the survey.
func (f *fitting) holdOut(folds int) {
	for fold := range folds {
		f.folds = append(f.folds, gather(f.rows, f.Step, func(row Row) bool { return row.Group%folds != fold }))
	}
	holes := []float64{0}
	if f.Ground == rss.Anywhere {
		holes = []float64{0, 0.05, 0, 0.1, 0, 0.2, 0.4}
	}
	count := min(len(f.rows), maxTrials)
	for i := range count {
		r := i * len(f.rows) / count
		t := trial{row: r, point: f.rows[r].Point, fold: f.rows[r].Group % folds}
		t.others = f.folds[t.fold]
		t.sites = nearest(t.others.sites, t.point, holes[i%len(holes)]*f.Extent)
		f.trials = append(f.trials, t)
	}
}

// byFold averages residuals over the sites of each fold.
func (f *fitting) byFold(residuals []float32) [][]float32 {
	means := make([][]float32, len(f.folds))
	for i, fold := range f.folds {
		means[i] = fold.averageResiduals(residuals)
	}
	return means
}

// chooseKriging returns the length and nugget that best predict held-out levels of the sensors heard most often.
func (f *fitting) chooseKriging() kriging {
	sensors, heard := make([]int, len(f.sensors)), make([]int, len(f.sensors))
	for j := range sensors {
		sensors[j] = j
		for _, t := range f.trials {
			if isHeard(f.rows[t.row].Levels[j]) {
				heard[j]++
			}
		}
	}
	slices.SortStableFunc(sensors, func(a, b int) int { return cmp.Compare(heard[b], heard[a]) })
	var residuals [][]float32
	var means [][][]float32
	for _, j := range sensors[:min(len(sensors), 16)] {
		ofLevel, _ := f.sensors[j].residuals(f.levels(j), f.all)
		residuals, means = append(residuals, ofLevel), append(means, f.byFold(ofLevel))
	}
	var candidates []kriging
	for _, length := range []float64{0.05, 0.12, 0.3} {
		for _, nugget := range []float64{0.1, 0.3, 1, 3} {
			candidates = append(candidates, kriging{length * f.Extent, nugget})
		}
	}
	return best(candidates, func(k kriging) (score float64) {
		for _, t := range thin(f.trials, 300) {
			stencil := k.stencil(t.others.sites, t.sites, t.point)
			for j := range residuals {
				if residual := residuals[j][t.row]; !isNaN(residual) {
					miss := float64(residual) - stencil.apply(means[j][t.fold])
					score -= miss * miss
				}
			}
		}
		return score
	})
}

// try plays the trials in which a sensor listened.
func (f *fitting) try(sensor int, ofLevel, ofHearing []float32) (outcomes []outcome) {
	levels, hearing := f.byFold(ofLevel), f.byFold(ofHearing)
	for i, t := range f.trials {
		if !isNaN(ofHearing[t.row]) {
			predicted := f.sensors[sensor].predict(t.point, &t.stencil, levels[t.fold], hearing[t.fold])
			outcomes = append(outcomes, outcome{i, f.rows[t.row].Levels[sensor], predicted})
		}
	}
	return outcomes
}
