package field

import (
	"cmp"
	"context"
	"iter"
	"math"

	"github.com/suffice-acq/suffice/plugins/sensors/network"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// training is the share of the groups that the model learns from.
const training = 0.35

// A history is past readings.
type history struct {
	rows      [][]float64 // NaN for a gap
	folds     []int       // of each row; a group stays in one
	positions [][2]float64
}

const folds = 3

// A learner is a plugin that needs the model.
type learner struct{ *model }

// Fit implements [plugin.Fitter].
func (learner) Fit(ctx context.Context, examples iter.Seq2[plugin.Example, error]) (array.Bundle, error) {
	h, err := historyOf(examples)
	if err != nil {
		return nil, err
	}
	w, priorRows, err := h.thinned().crossValidate(ctx)
	if err != nil {
		return nil, err
	}
	m := momentsOf(h.rows, w)
	fitted, err := m.model(m.smoothed(h.positions), priorRows)
	if err != nil {
		return nil, err
	}
	return fitted.bundle(), nil
}

func historyOf(examples iter.Seq2[plugin.Example, error]) (h history, err error) {
	groups := map[string]int{}
	for example, err := range examples {
		if err != nil {
			return h, err
		}
		row, rowErr := example.Measured.Elements(example.Case)
		layout, layoutErr := network.LayoutOf(example.Case)
		if err := cmp.Or(rowErr, layoutErr); err != nil {
			return h, err
		}
		if len(h.rows) > 0 && len(row) != len(h.rows[0]) {
			return h, input.Errorf("the tables have %d and %d sensors: list them all in the instrument's setting sensors", len(h.rows[0]), len(row))
		}
		if _, seen := groups[example.Group]; !seen {
			groups[example.Group] = len(groups)
		}
		h.rows, h.folds, h.positions = append(h.rows, row), append(h.folds, groups[example.Group]%folds), layout.Plane()
	}
	if len(h.rows) == 0 || len(h.rows[0]) < 2 {
		return h, input.Errorf("learning a field needs some rows of two or more sensors")
	}
	return h, nil
}

// thinned is enough of the rows and sensors to choose two numbers by.
func (h history) thinned() history {
	const mostRows = 600
	sensorStep := (len(h.rows[0])-1)/maxFactors + 1
	thin := history{positions: every(sensorStep, h.positions)}
	for t := 0; t < len(h.rows); t += (len(h.rows)-1)/mostRows + 1 {
		thin.rows, thin.folds = append(thin.rows, every(sensorStep, h.rows[t])), append(thin.folds, h.folds[t])
	}
	return thin
}

func every[T any](step int, items []T) (kept []T) {
	for i := 0; i < len(items); i += step {
		kept = append(kept, items[i])
	}
	return kept
}

// crossValidate finds the warp, and the weight of the smoothed correlations, that best predict groups which were held out.
func (h history) crossValidate(ctx context.Context) (best warp, bestPriorRows float64, err error) {
	level, priorRows := h.level(), []float64{100, 1, 4, 15, 40, 300} // with one group nothing is held out, and the first wins
	highest := math.Inf(-1)
	for _, power := range []float64{1, 0.5, 0.25, 0.1} {
		w, scores := warp{power, level}, make([]float64, len(priorRows))
		for fold := range folds {
			kept, held := h.split(fold)
			if len(kept) == 0 {
				continue
			}
			m := momentsOf(kept, w)
			smoothed := m.smoothed(h.positions)
			for k, rows := range priorRows {
				fitted, err := m.model(smoothed, rows)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return best, 0, err
				}
				scores[k] += fitted.logDensity(held)
			}
		}
		for k, score := range scores {
			if bestPriorRows == 0 || score > highest {
				best, bestPriorRows, highest = w, priorRows[k], score
			}
		}
	}
	return best, bestPriorRows, nil
}

// level is the mean size of a reading.
func (h history) level() float64 {
	var sum, count float64
	for _, row := range h.rows {
		for _, x := range row {
			if !math.IsNaN(x) {
				sum += math.Abs(x)
				count++
			}
		}
	}
	return cmp.Or(sum/max(count, 1), 1)
}

func (h history) split(fold int) (kept, held [][]float64) {
	for t, row := range h.rows {
		if h.folds[t] == fold {
			held = append(held, row)
		} else {
			kept = append(kept, row)
		}
	}
	return kept, held
}

// logDensity is that of the rows' readings, in their own unit, so that warps can be compared.
func (m *model) logDensity(rows [][]float64) (sum float64) {
	for _, row := range rows {
		f := m.newFilter()
		for j, x := range row {
			if !math.IsNaN(x) {
				sum += f.observe(j, x).LogProb(m.warp.forward(x)) - math.Log(m.warp.slope(x))
			}
		}
	}
	return sum
}
