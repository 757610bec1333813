// Package ridge fits one linear model for each round of an acquisition, sharing strength between the rounds.
//
// The weights of round r are w + d_r. The shared w is a ridge regression on all rounds together, and d_r one on what
// w leaves in round r and, with less weight, its neighbours. Few cases get little more than w; many get a model for
// each round. Both penalties are chosen by cross-validation.
package ridge

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// penalties are tried in turn, for inputs of about unit variance. The infinite one gives zero weights.
var penalties = []float64{math.Inf(1), 1000, 100, 10, 1, 0.1}

// A Design is the inputs, centred within each round, and what can be worked out before a response is known.
type Design struct {
	x      []*mat.Dense // by round: a row for each case
	folds  []int        // fold f is the rows from folds[f] up to folds[f+1]
	shared *stage
	own    []*stage // by round
}

// New takes each round's inputs and the first row of each fold, followed by the number of rows.
func New(x []*mat.Dense, folds []int) *Design {
	d := &Design{x: x, folds: folds}
	_, width := x[0].Dims()
	grams := make([][]*mat.SymDense, len(x))
	for r := range x {
		for f := range len(folds) - 1 {
			gram := mat.NewSymDense(width, nil)
			gram.SymOuterK(1, d.rows(r, f).T())
			grams[r] = append(grams[r], gram)
		}
	}
	d.shared = newStage(grams, func(int) float64 { return 1 })
	for r := range x {
		d.own = append(d.own, newStage(grams, func(other int) float64 { return d.nearness(r, other) }))
	}
	return d
}

// nearness is the weight of one round in the fit for another. It falls by e over an eighth of the rounds, and
// faster once there are enough cases for each round to stand alone.
func (d *Design) nearness(a, b int) float64 {
	cases, _ := d.x[0].Dims()

	return math.Exp(-max(8, float64(cases)/16) * math.Abs(float64(a-b)) / float64(len(d.x)))
}

func (d *Design) rows(round, fold int) *mat.Dense {
	_, width := d.x[round].Dims()
	return d.x[round].Slice(d.folds[fold], d.folds[fold+1], 0, width).(*mat.Dense)
}

// A Line predicts from one round's inputs.
type Line struct {
	Intercept float64   `json:"intercept"`
	Weights   []float64 `json:"weights"`
}

// At is the prediction for centred inputs.
func (l Line) At(x []float64) float64 { return l.Intercept + floats.Dot(l.Weights, x) }

// Fit regresses y, by round and case. It returns each round's line, and for each case the prediction of lines that
// did not see its fold.
func (d *Design) Fit(y [][]float64) (lines []Line, heldOut [][]float64) {
	lines = make([]Line, len(y))
	moments := make([][][]float64, len(y))
	for r := range y {
		lines[r].Intercept = floats.Sum(y[r]) / float64(len(y[r]))
		moments[r] = d.moments(r, y[r], lines[r].Intercept)
	}
	shared := choose([]*stage{d.shared}, moments, nil)[0]
	folds := len(d.folds) - 1
	for r, weights := range choose(d.own, moments, shared) {
		lines[r].Weights = weights[folds]
		heldOut = append(heldOut, make([]float64, len(y[r])))
		for f := range folds {
			for i := d.folds[f]; i < d.folds[f+1]; i++ {
				heldOut[r][i] = Line{lines[r].Intercept, weights[f]}.At(d.x[r].RawRowView(i))
			}
		}
	}
	return lines, heldOut
}

// moments is Xᵀ(y − mean) for each fold of a round.
func (d *Design) moments(round int, y []float64, mean float64) [][]float64 {
	_, width := d.x[round].Dims()
	byFold := make([][]float64, len(d.folds)-1)
	for f := range byFold {
		byFold[f] = make([]float64, width)
		for i := d.folds[f]; i < d.folds[f+1]; i++ {
			floats.AddScaled(byFold[f], y[i]-mean, d.x[round].RawRowView(i))
		}
	}
	return byFold
}

// choose solves the stages with ever smaller penalties, until the held-out loss stops falling.
func choose(stages []*stage, moments [][][]float64, start [][]float64) (weights [][][]float64) {
	problems := make([]problem, len(stages))
	for i, s := range stages {
		problems[i] = s.pose(moments, start)
	}
	least := math.Inf(1)
	for p := range penalties {
		loss, tried := 0.0, make([][][]float64, len(stages))
		for i, problem := range problems {
			tried[i] = problem.solve(p)
			loss += problem.loss(tried[i])
		}
		if weights != nil && !(loss < least) {
			break
		}
		least, weights = loss, tried
	}
	return weights
}
