package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A model is everything that is learned from the tuning cases. It does not depend on the thresholds.
type model struct {
	predictor
	forecasts []forecast    // for the tuning cases
	maps      [][]normalMap // by round and target
}

func newModel(d dataset, name string) model {
	return model{predictor: predictor{Name: name}, forecasts: newForecasts(len(d.examples), d.rounds(), len(d.metrics))}
}

// Below fewCases for tuning, the default predictor learns nothing, and all the rounds of a target share one map.
const fewCases = 12

func fit(tuning dataset) model {
	var candidates []model
	name := tuning.spec.Predictor
	if name == auto && (len(tuning.examples) < fewCases || !tuning.learnable()) {
		name = quantileName
	}
	switch name {
	case constantName, quantileName:
		candidates = []model{direct(tuning, name)}
	default:
		plain, scaled := learn(tuning)
		candidates = slices.DeleteFunc([]model{plain, scaled}, func(m model) bool { return name != auto && m.Name != name })
		if name == auto {
			candidates = append(candidates, direct(tuning, quantileName))
		}
	}
	for i := range candidates {
		candidates[i].fitMaps(tuning)
	}
	return pick(candidates, tuning)
}

// direct makes a predictor that learns nothing.
func direct(d dataset, name string) model {
	m := model{predictor: predictor{Name: name}}
	for k, t := range d.spec.Targets {
		s := source{Column: statCount*d.metrics[k] + statLow, Sign: t.sign()}
		if t.AtMost {
			s.Column = statCount*d.metrics[k] + statHigh
		}
		if values := d.sampleOf(func(e example, r int) float64 { return s.Sign * e.history[r][s.Column] }); len(values) > 0 {
			s.Best = values[len(values)-1]
		}
		m.Sources = append(m.Sources, s)
	}
	m.forecasts = m.predictAll(d)
	return m
}

// pick takes the candidate whose bounds at level α have the least pinball loss, relative to the first one's on each
// target. The cost of the rules would be the direct measure, but with few groups it is mostly noise.
func pick(candidates []model, tuning dataset) model {
	if len(candidates) == 1 {
		return candidates[0]
	}
	relative := make([]float64, len(candidates))
	for k := range tuning.metrics {
		losses := make([]float64, len(candidates))
		for i, m := range candidates {
			if losses[i] = m.pinball(tuning, k, candidates[0].Sources[k]); losses[0] > 0 {
				relative[i] += losses[i] / losses[0]
			}
		}
	}
	relative[len(relative)-1] *= 1.05 // the quantile must win clearly: the others were fitted without a fifth of the cases
	return candidates[max(slices.Index(relative, slices.Min(relative)), 0)]
}

// pinball is the loss of target k's bounds on the scale of the given source.
func (m model) pinball(d dataset, k int, scale source) (loss float64) {
	own, alpha := m.Sources[k], d.spec.Alpha
	for r, maps := range m.maps {
		lambda := maps[k].invert(distuv.UnitNormal.Quantile(1 - alpha))
		for i, e := range d.examples {
			estimate := m.forecasts[i][r][k]
			bound := float64(estimate.Raw) - lambda*float64(estimate.Spread)
			if own.Warp != scale.Warp {
				bound = scale.warped(own.Warp.invert(own.Sign * bound))
			}
			if gap := scale.warped(e.truth[r][k]) - bound; finite(gap) {
				loss += max(alpha*gap, (alpha-1)*gap)
			}
		}
	}
	return loss
}

func (m *model) fitMaps(d dataset) {
	m.maps = rows(make([]normalMap, d.rounds()*len(m.Sources)), d.rounds())
	for k, s := range m.Sources {
		scores := grid(d.rounds(), len(d.examples))
		for r := range scores {
			for i, e := range d.examples {
				scores[r][i] = m.forecasts[i][r][k].score(s.warped(e.truth[r][k]))
			}
			scores[r] = finiteSorted(scores[r])
		}
		if len(d.examples) < fewCases {
			scores = slices.Repeat([][]float64{finiteSorted(slices.Concat(scores...))}, len(scores))
		}
		for r, f := range sharedMaps(scores, len(d.groups)) {
			m.maps[r][k] = f
		}
	}
}

// sharedMaps fits one target's map for each round, from its sorted scores. A round has its own centre and width.
// Its shape, which takes many groups to learn, is drawn towards the mean shape of all rounds.
func sharedMaps(scores [][]float64, groups int) []normalMap {
	const knots = 11
	n := float64(len(slices.MaxFunc(scores, func(a, b []float64) int { return len(a) - len(b) })))
	reach := min(distuv.UnitNormal.Quantile(max(n/(n+3), 0.7)), 2.5) // about three cases lie beyond each end
	levels := make([]float64, knots)
	for j := range levels {
		levels[j] = reach * (2*float64(j)/(knots-1) - 1)
	}
	own, widths := grid(len(scores), knots), make([]float64, len(scores))
	var shape [knots]average
	for r, sorted := range scores {
		if len(sorted) == 0 {
			continue
		}
		for j, level := range levels {
			own[r][j] = interpolate(sorted, distuv.UnitNormal.CDF(level))
		}
		for _, knot := range own[r] {
			widths[r] += math.Abs(knot - own[r][knots/2])
		}
		for j, knot := range own[r] {
			shape[j].add((knot - own[r][knots/2]) / widths[r])
		}
	}
	trust := float64(groups) / float64(groups+200)
	maps := make([]normalMap, len(scores))
	for r, row := range own {
		if centre := row[knots/2]; widths[r] > 0 && finite(widths[r]) {
			for j := range row {
				row[j] = trust*row[j] + (1-trust)*(centre+widths[r]*shape[j].value())
			}
		}
		maps[r] = newNormalMap(row, slices.Clone(levels))
	}
	return maps
}
