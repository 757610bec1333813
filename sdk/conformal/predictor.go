package conformal

// The predictors.
const (
	auto     = "auto"
	constant = "constant"
	quantile = "quantile"
)

// Predictors lists the values of [Spec.Predictor].
func Predictors() []string { return []string{auto, constant, quantile} }

// An Estimate is a predictor's raw bound for one target, and the spread by which its scores are divided.
// Both are on the warped scale, with higher better.
type Estimate struct {
	Raw    Number `json:"raw"`
	Spread Number `json:"spread"`
}

// score is by how many spreads the raw bound lies above a value.
func (e Estimate) score(value float64) float64 { return (float64(e.Raw) - value) / float64(e.Spread) }

// A forecast holds the estimates for one case, by round and target.
type forecast [][]Estimate

func newForecast(rounds, targets int) forecast { return rows(make([]Estimate, rounds*targets), rounds) }

// A predictor turns summaries into estimates. It is all data, so that a rule can be stored.
type predictor struct {
	Name    string    `json:"name"`
	Warps   []Warp    `json:"warps"`
	Columns []int     `json:"columns,omitempty"`
	Signs   []float64 `json:"signs"`
}

func (p predictor) predict(history []summary) forecast {
	f := newForecast(len(history), len(p.Signs))
	for r, s := range history {
		for k, sign := range p.Signs {
			f[r][k].Spread = 1
			if p.Name == quantile {
				f[r][k].Raw = Number(sign * min(max(s[p.Columns[k]], -1e12), 1e12))
			}
		}
	}
	return f
}

func (p predictor) predictAll(d dataset) []forecast {
	all := make([]forecast, len(d.examples))
	for i, e := range d.examples {
		all[i] = p.predict(e.history)
	}
	return all
}

// A model is everything that is learned from the tuning cases.
type model struct {
	predictor
	maps      [][]normalMap // by round and target
	forecasts []forecast    // for the tuning cases
}

func fit(tuning dataset) model {
	p := predictor{Name: tuning.spec.Predictor, Warps: make([]Warp, len(tuning.metrics))}
	if p.Name == auto {
		p.Name = quantile
	}
	for k, t := range tuning.spec.Targets {
		column := statLow
		if t.AtMost {
			column = statHigh
		}
		p.Columns, p.Signs = append(p.Columns, statCount*tuning.metrics[k]+column), append(p.Signs, t.sign())
	}
	m := model{predictor: p, forecasts: p.predictAll(tuning), maps: make([][]normalMap, tuning.rounds())}
	for r := range m.maps {
		for k, sign := range p.Signs {
			var scores []float64
			for i, e := range tuning.examples {
				scores = append(scores, m.forecasts[i][r][k].score(sign*e.truth[r][k]))
			}
			scores = finiteSorted(scores)
			m.maps[r] = append(m.maps[r], newNormalMap(scores, normalLevels(len(scores))))
		}
	}
	return m
}
