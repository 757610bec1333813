package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A model is everything that is learned from the tuning cases. It does not depend on the thresholds.
type model struct {
	predictor
	forecasts []forecast // for the tuning cases
	maps      scale
	even      bool // no [Offset.Reserve]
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
		return fitPlainly(tuning)
	}
	switch name {
	case constantName, quantileName, ratioName:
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
	return pick(candidates, tuning, 1.05) // the quantile must win clearly: the others were fitted without a fifth of the cases
}

// fitPlainly trusts the samples, unless they are so wild that one bound for all cases does much better.
func fitPlainly(tuning dataset) model {
	candidates := []model{direct(tuning, quantileName), direct(tuning, constantName)}
	for i := range candidates {
		candidates[i].fitMaps(tuning)
	}
	return pick(candidates, tuning, 1+8/float64(max(len(tuning.groups)-1, 1))) // the constant is fitted to these very cases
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
			if name == ratioName { // a logarithm, down to a hundredth of the usual size
				s.Warp.Unit = math.Abs(interpolate(values, 0.5)) / 100
			}
		}
		m.Sources = append(m.Sources, s)
	}
	m.forecasts = m.predictAll(d)
	return m
}

// pick takes the candidate whose bounds at level α have the least pinball loss, relative to the first one's on each
// target. The cost of the rules would be the direct measure, but with few groups it is mostly noise.
// The last candidate's loss is multiplied by a handicap.
func pick(candidates []model, tuning dataset, handicap float64) model {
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
	relative[len(relative)-1] *= handicap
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
