package plugintest

import (
	"context"
	"fmt"
	"math"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Calibration says how well a sampler's spread matches its error. Conformal bounds hold either way;
// a sampler that misjudges some cases more than others makes them looser.
type Calibration struct {
	// Exact says that the samples were held against a known posterior, and not only against each case's truth.
	Exact bool `json:"exact"`
	// Spread is the samples' standard deviation over the right one, and should be 1. With a known posterior it is taken
	// in the direction where it is furthest from that; otherwise the right one is the error of the samples' mean.
	Spread float64 `json:"spread"`
	// Bias is the root mean square error of the samples' mean, in posterior standard deviations, beyond what
	// independent draws would show. It should be 0, and needs a known posterior.
	Bias float64 `json:"bias"`
}

// The limits of a remark. Those for a known posterior leave room for the draws of a short Markov chain.
const (
	exactSpreadLimit = 1.25
	truthSpreadLimit = 2
	biasLimit        = 0.4
	misfitLimit      = 0.3
)

func (s *suite) calibration(ctx context.Context) (string, error) {
	if s.Info.Kind != plugin.KindSampler {
		return "", errInapplicable
	}
	measure, limit := s.spreadAboutTruth, float64(truthSpreadLimit)
	if s.known {
		measure, limit = s.spreadAboutPosterior, exactSpreadLimit
	}
	c, err := measure(ctx)
	if err != nil {
		return "", err
	}
	if math.IsNaN(c.Spread+c.Bias) || math.IsInf(c.Spread+c.Bias, 0) {
		return "", remark{Warn, "the samples' spread cannot be compared with their error, which is zero or overflows"}
	}
	s.Calibration = &c
	detail := fmt.Sprintf("spread %.2f of the actual error", c.Spread)
	if c.Exact {
		detail = fmt.Sprintf("spread %.2f of the exact posterior's, bias %.2f of its sd", c.Spread, c.Bias)
	}
	const consequence = ". Bounds stay valid, but may be loose"
	switch {
	case c.Spread < 1/limit && s.misfit > misfitLimit:
		return "", remark{Warn, fmt.Sprintf("%s: with every action measured its estimate is still off by %.0f %% of the truth; "+
			"check its units, centring and orientation%s", detail, 100*s.misfit, consequence)}
	case c.Spread < roundOff:
		return "", remark{Warn, detail + ": the samples are all the same; check that dropout or noise is switched on" + consequence}
	case c.Bias > biasLimit:
		return "", remark{Warn, detail + ": off centre; check the prior's mean, and that rows follow the measured actions" + consequence}
	case c.Spread < 1/limit:
		return "", remark{Warn, detail + ": overconfident; widen the samples, or check the noise level and that chains mix" + consequence}
	case c.Spread > limit:
		return "", remark{Warn, detail + ": underconfident; check the noise level, and the correlations between unknowns" + consequence}
	}
	return detail, nil
}

// draw samples example n, and returns the draws as rows of real numbers.
func (s *suite) draw(ctx context.Context, n int, m plugin.Measurements) ([][]float64, error) {
	x := s.examples[n]
	posterior, err := s.checked().Sample(ctx, plugin.SampleRequest{Case: x.Case, Measured: m, Seed: seed + uint64(n)})
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, posterior.Samples.Len())
	for i := range rows {
		rows[i] = reals(posterior.Samples.Row(i))
	}
	return rows, shapedLike("each sample", posterior.Samples.Row(0), x.Truth.Value)
}

func reals(a array.Array) []float64 {
	parts, err := array.Values[float64](a)
	if err != nil {
		values, _ := array.Values[complex128](a)
		for _, v := range values {
			parts = append(parts, real(v), imag(v))
		}
	}
	return parts
}

// spreadAboutPosterior standardises the draws by the exact posterior, along each unknown and along each measured row.
// The rows are where the posterior is narrow, so they expose a sampler that has the right marginals but no correlations.
func (s *suite) spreadAboutPosterior(ctx context.Context) (Calibration, error) {
	variances, bias, cases := map[int]float64{}, 0.0, float64(len(s.examples))
	for n, x := range s.examples {
		m := measured(x, 0.25)
		draws, err := s.draw(ctx, n, m)
		if err != nil {
			return Calibration{}, err
		}
		exact, directions := exactPosterior(x.Case, m)
		directions = append(directions, []float64{1, 0, 0, 0}, []float64{0, 1, 0, 0}, []float64{0, 0, 1, 0}, []float64{0, 0, 0, 1})
		for k, u := range directions {
			centre, sd := dot(u, exact.mean), math.Sqrt(dot(u, exact.times(u)))
			mean, variance := moments(len(draws), func(i int) float64 { return (dot(u, draws[i]) - centre) / sd })
			variances[k] += variance / cases
			bias += (mean*mean - variance/float64(len(draws))) / cases / float64(len(directions))
		}
	}
	c := Calibration{Exact: true, Spread: 1, Bias: math.Sqrt(max(bias, 0))}
	for _, variance := range variances {
		if spread := math.Sqrt(variance); math.Abs(math.Log(spread)) > math.Abs(math.Log(c.Spread)) {
			c.Spread = spread
		}
	}
	return c, nil
}

// spreadAboutTruth compares the samples' variance with the squared error of their mean, over all elements.
func (s *suite) spreadAboutTruth(ctx context.Context) (Calibration, error) {
	var predicted, actual float64
	// The last cases, and enough of them for some thousands of elements.
	for n, elements := len(s.examples)-1, 0; n >= max(0, len(s.examples)-linearCases) && elements < 10_000; n-- {
		draws, err := s.draw(ctx, n, measured(s.examples[n], 0.4))
		if err != nil {
			return Calibration{}, err
		}
		for j, truth := range reals(s.examples[n].Truth.Value) {
			mean, variance := moments(len(draws), func(i int) float64 { return draws[i][j] })
			predicted += variance * (1 + 1/float64(len(draws)))
			actual += (mean - truth) * (mean - truth)
			elements++
		}
	}
	return Calibration{Spread: math.Sqrt(predicted / actual)}, nil
}

func moments(n int, value func(i int) float64) (mean, variance float64) {
	for i := range n {
		mean += value(i) / float64(n)
	}
	for i := range n {
		deviation := value(i) - mean
		variance += deviation * deviation / float64(n-1)
	}
	return mean, variance
}
