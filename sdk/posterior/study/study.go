// Package study finds out by simulation whether a method's credible intervals can be trusted.
//
// Each trial draws a truth, measures it with fresh noise, and samples. The study compares observed with nominal
// coverage, scores the draws, shows what a conformal correction makes of the same intervals, and follows the error as
// the noise falls.
package study

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior"
)

// Options say what to simulate. A zero takes the default.
type Options struct {
	// Options choose the method. Draws is 250 by default, and Progress counts trials.
	posterior.Options
	Trials int // 400
	// Nonzero, if positive, makes each truth a sparse scene with so many normal elements of sd Amplitude (1 if zero),
	// and intervals are judged on those. Otherwise truths come from the prior.
	Nonzero   int
	Amplitude float64
	// Smoothness is the truth's β, which gives the contraction rate to compare with; 1.
	Smoothness float64
}

// A Report is what a study found. Intervals are equal-tailed, and for complex unknowns are on each real part.
type Report struct {
	Method        posterior.Method `json:"method"`
	Approximation string           `json:"approximation,omitempty"`
	Trials        int              `json:"trials"`
	Unmixed       int              `json:"unmixed"` // trials whose chains had not mixed; they count like the others
	Levels        []Level          `json:"levels"`
	CRPS          float64          `json:"crps"`
	Noise         []NoiseLevel     `json:"noise"`
	// The error falls as the noise to the power Exponent. The contraction rate's is 2β/(2β + 1).
	Exponent     float64 `json:"exponent"`
	RateExponent float64 `json:"rate_exponent"`
}

// A NoiseLevel is the estimate's root mean square error when the noise is Factor times the problem's.
type NoiseLevel struct {
	Factor float64 `json:"factor"`
	Error  float64 `json:"error"`
	Rate   float64 `json:"rate"` // the contraction rate, through the error at factor 1
}

var noiseFactors = []float64{4, 2, 1, 0.5, 0.25, 0.125}

// Run simulates the problem, whose own y it ignores.
func Run(ctx context.Context, p posterior.Problem, o Options) (Report, error) {
	o.Trials, o.Draws, o.Amplitude, o.Smoothness = cmp.Or(o.Trials, 400), cmp.Or(o.Draws, 250), cmp.Or(o.Amplitude, 1), cmp.Or(o.Smoothness, 1)
	if err := cmp.Or(p.Check(), o.Check(p.Prior.Family)); err != nil {
		return Report{}, err
	}
	switch {
	case o.Trials < 20 || o.Trials > 1_000_000:
		return Report{}, input.Errorf("a study needs between 20 and a million trials, not %d", o.Trials)
	case o.Nonzero < 0 || o.Nonzero > p.Unknowns():
		return Report{}, input.Errorf("a scene of %d unknowns cannot have %d that are not zero", p.Unknowns(), o.Nonzero)
	case !(o.Amplitude > 0 && o.Smoothness > 0 && o.Amplitude+o.Smoothness <= math.MaxFloat64):
		return Report{}, input.Errorf("the amplitude and the smoothness must be positive and finite")
	}
	s := &simulation{Options: o, problem: p, few: max(o.Trials/10, 10)}
	trials, err := s.trials(ctx, 1, o.Trials)
	if err != nil {
		return Report{}, err
	}
	r := Report{Method: trials[0].method, Approximation: trials[0].approximation, Trials: o.Trials, Levels: levels(trials)}
	for _, t := range trials {
		if r.CRPS += t.crps / float64(o.Trials); !t.mixed {
			r.Unmixed++
		}
	}
	return r, s.contract(ctx, &r)
}

type simulation struct {
	Options
	problem posterior.Problem
	few     int // trials at each noise level
	done    atomic.Int64
}

// contract uses the same truths and the same noise, scaled, at every level.
func (s *simulation) contract(ctx context.Context, r *Report) error {
	var logFactors, logErrors []float64
	for _, factor := range noiseFactors {
		trials, err := s.trials(ctx, factor, s.few)
		if err != nil {
			return err
		}
		squares := 0.0
		for _, t := range trials {
			squares += t.squaredError / float64(len(trials))
		}
		r.Noise = append(r.Noise, NoiseLevel{Factor: factor, Error: math.Sqrt(squares)})
		logFactors, logErrors = append(logFactors, math.Log(factor)), append(logErrors, math.Log(squares)/2)
	}
	_, r.Exponent = stat.LinearRegression(logFactors, logErrors, nil, false)
	r.RateExponent = 2 * s.Smoothness / (2*s.Smoothness + 1)
	for i, level := range r.Noise {
		r.Noise[i].Rate = r.Noise[slices.Index(noiseFactors, 1)].Error * math.Pow(level.Factor, r.RateExponent)
	}
	return nil
}

func (s *simulation) trials(ctx context.Context, factor float64, count int) ([]trial, error) {
	p, trials := s.problem, make([]trial, count)
	p.NoiseSD = floats.ScaleTo(make([]float64, len(p.NoiseSD)), factor, p.NoiseSD)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			trials[i], err = s.try(running, p, rand.New(rand.NewPCG(s.Seed, uint64(i))))
			if s.Progress != nil {
				s.Progress(int(s.done.Add(1)), s.Trials+s.few*len(noiseFactors))
			}
			return err
		})
	}
	return trials, cmp.Or(group.Wait(), ctx.Err())
}
