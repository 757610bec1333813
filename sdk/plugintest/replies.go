package plugintest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// seed is above 2⁶³, as half of all real seeds are.
const seed = 0xC0FFEE0123456789

// replies plays a case as a run would. Package plugin checks each reply by itself; here they are held against the truth.
func (s *suite) replies(ctx context.Context) (string, error) {
	if s.Info.Kind == plugin.KindInstrument {
		return s.instrument(ctx)
	}
	first, last := s.examples[0], s.examples[len(s.examples)-1]
	switch s.Info.Kind {
	case plugin.KindSampler:
		return s.sampler(ctx, last, first)
	case plugin.KindEstimator:
		return s.estimator(ctx, last, first)
	case plugin.KindMetric:
		return s.metric(ctx, last, first)
	}
	return s.policy(ctx, last, first)
}

func (s *suite) sampler(ctx context.Context, x, other plugin.Example) (string, error) {
	request := plugin.SampleRequest{Case: x.Case, Seed: seed}
	var posterior plugin.Posterior
	for round, share := range []float64{0.3, 0.5, 1} {
		before := posterior
		request.Measured, request.State = measured(x, share), before.State
		var err error
		if posterior, err = s.checked().Sample(ctx, request); err != nil {
			return "", err
		}
		if err := shapedLike("each sample", posterior.Samples.Row(0), x.Truth.Value); err != nil {
			return "", err
		}
		if posterior.Samples.Len() < 2 {
			return "", errors.New("one sample shows no uncertainty; return several, such as 32")
		}
		if now, then := slices.Sorted(maps.Keys(posterior.Features)), slices.Sorted(maps.Keys(before.Features)); round > 0 && !slices.Equal(now, then) {
			return "", fmt.Errorf("the features were %q and are now %q; return the same names in every round", then, now)
		}
		if round == 1 {
			err = s.setProbe(ctx, sampleCall(request), func(ctx context.Context, p plugin.Any) error {
				_, err := p.Sample(ctx, plugin.SampleRequest{Case: other.Case, Measured: measured(other, 0.4), Seed: 1})
				return err
			})
		}
		if err != nil {
			return "", err
		}
	}
	s.misfit = relativeError(posterior.Estimate, x.Truth.Value)
	return "samples " + posterior.Samples.String(), nil
}

func sampleCall(request plugin.SampleRequest) call {
	return func(ctx context.Context, p plugin.Any, extra array.Bundle) (array.Bundle, error) {
		request := request
		request.Case = withSetup(request.Case, extra)
		posterior, err := p.Sample(ctx, request)
		reply := array.Bundle{"samples": posterior.Samples, "values of the estimate": posterior.Estimate}
		for name, value := range posterior.Features {
			reply["values of the feature "+name] = array.Scalar(value)
		}
		for name, value := range posterior.State {
			reply["values of the state "+name] = value
		}
		return reply, err
	}
}

func (s *suite) estimator(ctx context.Context, x, other plugin.Example) (string, error) {
	err := s.setProbe(ctx, func(ctx context.Context, p plugin.Any, extra array.Bundle) (array.Bundle, error) {
		estimate, err := p.Estimate(ctx, plugin.EstimateRequest{Case: withSetup(x.Case, extra), Measured: measured(x, 0.5), Seed: seed})
		return array.Bundle{"values": estimate}, err
	}, func(ctx context.Context, p plugin.Any) error {
		_, err := p.Estimate(ctx, plugin.EstimateRequest{Case: other.Case, Measured: measured(other, 1), Seed: 1})
		return err
	})
	if err != nil {
		return "", err
	}
	return "estimate " + s.probe.reply["values"].String(), shapedLike("the estimate", s.probe.reply["values"], x.Truth.Value)
}

func shapedLike(what string, a, truth array.Array) error {
	if !slices.Equal(a.Shape(), truth.Shape()) {
		return fmt.Errorf("%s is %v where the truth is %v; give it the truth's shape", what, a, truth)
	}
	if a.DType().IsComplex() != truth.DType().IsComplex() {
		return fmt.Errorf("%s is %v where the truth is %v; both must be real (for MRI, magnitudes), or both complex", what, a, truth)
	}
	return nil
}

func (s *suite) policy(ctx context.Context, x, other plugin.Example) (string, error) {
	choose := func(ctx context.Context, p plugin.Any, x plugin.Example, share float64) ([]int, error) {
		request := plugin.ChooseRequest{Case: x.Case, Budget: x.Case.FullCost() / 4, Seed: seed}
		if share > 0 {
			request.Measured, request.Posterior = measured(x, share), plugin.Posterior{Samples: s.nearby(x), Estimate: x.Truth.Value}
		}
		chosen, err := p.Choose(ctx, request)
		taken := request.Measured.Actions
		if err == nil && len(chosen) == 0 && len(x.Case.Afford(x.Case.Untaken(taken), taken, request.Budget)) > 0 {
			err = fmt.Errorf("it chose nothing with a budget of %v and %d actions taken; choose what the budget allows", request.Budget, len(taken))
		}
		return chosen, err
	}
	for _, share := range []float64{0, 0.9} { // before the first round, and with fewer actions left than the budget allows
		if _, err := choose(ctx, s.checked(), x, share); err != nil {
			return "", err
		}
	}
	return "", s.setProbe(ctx, func(ctx context.Context, p plugin.Any, extra array.Bundle) (array.Bundle, error) {
		x := x
		x.Case = withSetup(x.Case, extra)
		chosen, err := choose(ctx, p, x, 0.3)
		return array.Bundle{"actions": array.Ints(chosen...)}, err
	}, func(ctx context.Context, p plugin.Any) error {
		_, err := choose(ctx, p, other, 0.4)
		return err
	})
}
