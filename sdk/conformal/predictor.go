package conformal

// The predictors. The regressions take errors that span a wide range, and similarities near 1, on a logarithmic scale.
// Their rounds share weights as far as cross-validation by group allows.
const (
	auto         = "auto"     // whichever of the others does best on the tuning cases
	constantName = "constant" // one bound for all cases
	quantileName = "quantile" // the α-quantile of the accuracy samples
	ratioName    = "ratio"    // that quantile times one factor for all rounds, which carries over to errors of any size
	ridgeName    = "ridge"    // a regression on every metric and feature of this and earlier rounds
	scaledName   = "scaled"   // the same, with scores divided by a second regression's prediction of their size
)

// Predictors lists the values of [Spec.Predictor]. Each keeps the promise; a better one stops sooner.
func Predictors() []string {
	return []string{auto, constantName, quantileName, ratioName, ridgeName, scaledName}
}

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

func newForecasts(cases, rounds, targets int) []forecast {
	all := make([]forecast, cases)
	for i, f := range rows(rows(make([]Estimate, cases*rounds*targets), cases*rounds), cases) {
		all[i] = f
	}
	return all
}

// A predictor turns summaries into estimates. It is all data, so that a rule can be stored.
type predictor struct {
	Name    string   `json:"name"`
	Sources []source `json:"sources"` // by target
	Encoder *encoder `json:"encoder,omitempty"`
}

// A source says where one target's estimates come from.
type source struct {
	Column     int         `json:"column"` // of a summary
	Sign       float64     `json:"sign"`
	Warp       Warp        `json:"warp"`
	Best       float64     `json:"best,omitempty"` // what stands in for a quantile that is infinitely good
	Regression *regression `json:"regression,omitempty"`
}

// warped puts a value of the metric on the scale of its estimates.
func (s source) warped(value float64) float64 { return s.Sign * s.Warp.apply(value) }

// hopeless stands in for a quantile that is infinitely bad, so that every estimate is finite.
const hopeless = -1e100

func (p predictor) predict(history []summary) forecast {
	f := newForecasts(1, len(history), len(p.Sources))[0]
	p.fill(f, history, p.scratch(len(history)))
	return f
}

func (p predictor) predictAll(d dataset) []forecast {
	all := newForecasts(len(d.examples), d.rounds(), len(p.Sources))
	inputs := p.scratch(d.rounds())
	for i, e := range d.examples {
		p.fill(all[i], e.history, inputs)
	}
	return all
}

// scratch is room for the inputs of one case.
func (p predictor) scratch(rounds int) [][]float64 {
	if p.Encoder == nil {
		return nil
	}
	return grid(rounds, p.Encoder.width())
}

func (p predictor) fill(f forecast, history []summary, inputs [][]float64) {
	if p.Encoder != nil {
		p.Encoder.encode(history, inputs)
	}
	for r, summary := range history {
		for k, s := range p.Sources {
			switch value := summary[s.Column]; {
			case s.Regression != nil:
				f[r][k] = s.Regression.estimate(r, inputs[r], s.Sign*p.Encoder.Columns[s.Column].apply(value))
			case p.Name == constantName:
				f[r][k] = Estimate{0, 1}
			case s.Sign*value > -hopeless:
				f[r][k] = Estimate{Number(s.warped(s.Sign * s.Best)), 1}
			default:
				f[r][k] = Estimate{Number(s.warped(s.Sign * max(s.Sign*value, hopeless))), 1}
			}
		}
	}
}
