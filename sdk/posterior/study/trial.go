package study

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/posterior"
)

var nominal = []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95}

// mostJudged is how many coordinates of a trial are judged. More would add time and little else.
const mostJudged = 20

type trial struct {
	method             posterior.Method
	approximation      string
	mixed              bool
	crps, squaredError float64
	// For each level, how far the truth lies outside the interval of each judged coordinate, in random order,
	// and the mean width of those.
	excesses [][]float64
	widths   []float64
}

func (s *simulation) try(ctx context.Context, p posterior.Problem, rng *rand.Rand) (trial, error) {
	truth, judged, err := s.scene(ctx, p, rng)
	if err != nil {
		return trial{}, err
	}
	o := s.Options.Options
	o.Seed, o.Progress = rng.Uint64(), nil
	result, err := posterior.Sample(ctx, p.Measure(truth, rng), o)
	if err != nil {
		return trial{}, err
	}
	miss := floats.Distance(result.Estimate, truth, 2)
	t := trial{
		method: result.Method, approximation: result.Approximation, mixed: result.Mixed(),
		squaredError: miss * miss / float64(p.Unknowns()),
		excesses:     make([][]float64, len(nominal)), widths: make([]float64, len(nominal)),
	}
	rng.Shuffle(len(judged), func(i, j int) { judged[i], judged[j] = judged[j], judged[i] })
	judged = judged[:min(len(judged), mostJudged)]
	for _, j := range judged {
		marginal := result.Draws.Marginal(j)
		t.crps += marginal.CRPS(truth[j]) / float64(len(judged))
		for l, level := range nominal {
			interval := marginal.EqualTailed(level)
			t.excesses[l] = append(t.excesses[l], interval.Excess(truth[j]))
			t.widths[l] += (interval.High - interval.Low) / float64(len(judged))
		}
	}
	return t, nil
}

// scene draws a truth, and lists the coordinates that may be judged.
func (s *simulation) scene(ctx context.Context, p posterior.Problem, rng *rand.Rand) (truth []float64, judged []int, err error) {
	shape := p.A.Shape()
	if s.Nonzero == 0 {
		truth, err = p.DrawPrior(ctx, rng)
		return truth, rng.Perm(shape.Cols), err
	}
	truth, parts := make([]float64, shape.Cols), shape.Parts()
	for _, unknown := range rng.Perm(p.Unknowns())[:s.Nonzero] {
		for j := unknown * parts; j < (unknown+1)*parts; j++ {
			truth[j], judged = s.Amplitude*rng.NormFloat64()/math.Sqrt(float64(parts)), append(judged, j)
		}
	}
	return truth, judged, nil
}

// A Level is how the intervals of one nominal level did.
type Level struct {
	Nominal  float64 `json:"nominal"`
	Observed float64 `json:"observed"`
	Error    float64 `json:"standard_error"`
	Width    float64 `json:"width"`
	// Conformal is the coverage once each interval is widened, or narrowed, by a margin calibrated on the other trials.
	Conformal float64 `json:"conformal"`
	// Margin is the mean of those margins, on each side.
	Margin float64 `json:"margin"`
}

// levels calibrates on one coordinate of each trial, since trials are exchangeable and a trial's coordinates are not
// independent. The margin is the conformal quantile of their excesses.
func levels(trials []trial) []Level {
	all, n := make([]Level, len(nominal)), float64(len(trials))
	for l, level := range nominal {
		scores, covered := make([]float64, len(trials)), make([]float64, len(trials))
		for i, t := range trials {
			scores[i], covered[i] = t.excesses[l][0], shareWithin(t.excesses[l], 0)
		}
		slices.Sort(scores)
		mean, sd := stat.MeanStdDev(covered, nil)
		all[l] = Level{Nominal: level, Observed: mean, Error: sd / math.Sqrt(n)}
		rank := conformal.Rank(len(trials)-1, 1-level)
		for _, t := range trials {
			margin := scores[rank-1]
			if t.excesses[l][0] <= margin {
				margin = scores[rank] // the trial's own score is left out
			}
			all[l].Conformal += shareWithin(t.excesses[l], margin) / n
			all[l].Margin += margin / n
			all[l].Width += t.widths[l] / n
		}
	}
	return all
}

func shareWithin(excesses []float64, margin float64) float64 {
	return float64(floats.Count(func(e float64) bool { return e <= margin }, excesses)) / float64(len(excesses))
}
