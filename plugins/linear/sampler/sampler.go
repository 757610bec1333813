// Package sampler is the plugin "linear": every method and prior of package posterior, for the model "linear/v1".
package sampler

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/posterior"
)

// Definition is the plugin.
var Definition = plugin.Definition{
	Info: plugin.Info{
		Name: "linear", Version: "1", Kind: plugin.KindSampler, Models: []string{model.Name},
		Summary: "the posterior of y = Ax + noise, exactly or by any method of suffice sample",
		Settings: []plugin.Setting{
			{Name: "method", Type: plugin.String, Choices: posterior.Methods(), Summary: "by default exact for a Gaussian prior, and gibbs for the others"},
			{Name: "prior", Type: plugin.String, Choices: posterior.Families(), Default: string(posterior.Gaussian), Summary: "the family; the case gives its mean and scale"},
			{Name: "scale", Type: plugin.Float, Min: new(0.0), Summary: "the prior's scale, in place of the case's"},
			{Name: "grid", Type: plugin.Ints, Min: new(1.0), Summary: "the shape of the unknowns, for mrf and tv"},
			{Name: "samples", Type: plugin.Int, Default: 64, Min: new(2.0), Max: new(100_000.0), Summary: "how many draws to return"},
			{Name: "draws", Type: plugin.Int, Default: 500, Min: new(4.0), Summary: "the length of each of four chains, from which those are taken"},
			{Name: "warmup", Type: plugin.Int, Default: 300, Min: new(1.0), Summary: "the iterations that tune a chain"},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		var s sampler
		if err := config.Decode(&s.Settings); err != nil {
			return nil, err
		}
		return s, s.Options(0).Check(s.Prior)
	},
}

type sampler struct{ Settings }

// Sample implements [plugin.Sampler].
func (s sampler) Sample(ctx context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	setup, err := model.ParseSetup(request.Case.Setup)
	if err != nil {
		return plugin.Posterior{}, err
	}
	arrays, err := setup.Problem(request.Measured)
	if err != nil {
		return plugin.Posterior{}, err
	}
	p, err := posterior.ParseProblem(arrays)
	if err != nil {
		return plugin.Posterior{}, err
	}
	p.Prior = p.Prior.With(s.Prior, s.Scale, s.Grid)
	result, err := posterior.Sample(ctx, p, s.Options(request.Seed))
	if err != nil {
		return plugin.Posterior{}, err
	}
	reply := plugin.Posterior{
		Samples:  p.Array(result.Draws.Spaced(s.Samples).Values, s.Samples, p.Unknowns()),
		Estimate: p.Array(result.Estimate),
		// Under a Gaussian prior the spread of the samples ignores y, so only these show a case that is unlike the calibration's.
		Features: map[string]float64{
			"the misfit in noise sd":   p.Misfit(result.Estimate),
			"the estimate in prior sd": floats.Distance(result.Estimate, p.Prior.Mean, 2) / math.Sqrt(setup.PriorVariance()),
		},
	}
	Verdict(ctx, reply.Features, result)
	return reply, nil
}
