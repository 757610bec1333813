package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/sdk/conformal/internal/ridge"
)

// A regression predicts one target's warped truth as the mean of its samples plus a learned correction.
type regression struct {
	Correction []ridge.Line `json:"correction"`           // by round
	LogSpread  []ridge.Line `json:"log_spread,omitempty"` // by round; without it the spread is 1
}

// estimate takes the inputs of a round and the warped mean of the samples, with higher better.
func (g regression) estimate(round int, x []float64, mean float64) Estimate {
	e := Estimate{Raw: Number(mean + g.Correction[round].At(x)), Spread: 1}
	if g.LogSpread != nil {
		e.Spread = spread(g.LogSpread[round].At(x), g.LogSpread[round])
	}
	return e
}

// spread stays within a factor of e² of what is usual for the round.
func spread(logSpread float64, line ridge.Line) Number {
	return Number(math.Exp(min(max(logSpread, line.Intercept-2), line.Intercept+2)))
}

// learnable reports whether a regression fits in about half a gigabyte, as it does for 40 rounds of 3 metrics and 40 features.
func (d dataset) learnable() bool {
	metrics, columns := len(d.examples[0].Truth[0]), len(d.examples[0].history[0])
	inputs := columns + 3*(columns-(statCount-2)*metrics)
	return d.rounds()*inputs*inputs <= 1_500_000
}

// folds orders the cases so that each of up to five folds is a range of them. It never splits a group, unless
// there is only one.
func (d dataset) folds() (order, starts []int) {
	groups := d.groups
	if len(groups) == 1 {
		groups = rows(groups[0], len(groups[0]))
	}
	folds := min(5, len(groups))
	for f := range folds {
		starts = append(starts, len(order))
		order = append(order, slices.Concat(groups[f*len(groups)/folds:(f+1)*len(groups)/folds]...)...)
	}
	return order, append(starts, len(order))
}

// learn fits the ridge predictor and the scaled one, which adds a spread to it. Their forecasts for the tuning cases
// come from fits that did not see the case's group, so the maps fitted to them are not too hopeful.
func learn(d dataset) (plain, scaled model) {
	order, starts := d.folds()
	coder, inputs := newEncoder(d, order)
	design := ridge.New(inputs, starts)
	plain, scaled = newModel(d, ridgeName), newModel(d, scaledName)
	plain.Encoder, scaled.Encoder = &coder, &coder
	for k, t := range d.spec.Targets {
		source := source{Column: statCount*d.metrics[k] + statMean, Sign: t.sign()}
		column := coder.Columns[source.Column]
		source.Warp = column.Warp
		truth := newColumn(column.Warp, d.sampleOf(func(e example, r int) float64 { return e.truth[r][k] }))
		means, errors := grid(d.rounds(), len(order)), grid(d.rounds(), len(order))
		for at, i := range order {
			for r, s := range d.examples[i].history {
				means[r][at] = source.Sign * column.apply(s[source.Column])
				errors[r][at] = source.Sign*truth.apply(d.examples[i].truth[r][k]) - means[r][at]
			}
		}
		lines, corrections := design.Fit(errors)
		source.Regression = &regression{Correction: lines}
		plain.Sources = append(plain.Sources, source)

		spreadLines, logSpreads := design.Fit(logOvershoots(errors, corrections))
		source.Regression = &regression{lines, spreadLines}
		scaled.Sources = append(scaled.Sources, source)

		for at, i := range order {
			for r := range means {
				raw := Number(means[r][at] + corrections[r][at])
				plain.forecasts[i][r][k] = Estimate{raw, 1}
				scaled.forecasts[i][r][k] = Estimate{raw, spread(logSpreads[r][at], spreadLines[r])}
			}
		}
	}
	return plain, scaled
}

// logOvershoots is the logarithm of how far each prediction lies above the truth, by round and case. Only that side
// can make a bound wrong. Half the round's mean error is added, so that the other cases count as small, not as −∞.
func logOvershoots(y, predicted [][]float64) [][]float64 {
	sizes := grid(len(y), len(y[0]))
	for r, row := range sizes {
		floor := floats.Distance(y[r], predicted[r], 1) / float64(2*len(row))
		for i := range row {
			if floor > 0 {
				row[i] = math.Log(max(predicted[r][i]-y[r][i], 0) + floor)
			}
		}
	}
	return sizes
}
