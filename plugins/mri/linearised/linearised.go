// Package linearised is the sampler "mri-linear": the matrix-free methods of package posterior, on Cartesian MRI.
//
// It takes the coil maps and the noise that mri-sense estimates as known, which leaves a linear problem for each slice.
package linearised

import (
	"context"

	"github.com/suffice-acq/suffice/plugins/linear/sampler"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/posterior"
)

// Definition is the plugin. Its version includes that of mri-sense, whose maps it uses.
var Definition = plugin.Definition{
	Info: plugin.Info{
		Name: "mri-linear", Version: "1." + sense.Definition.Info.Version, Kind: plugin.KindSampler, Models: []string{cartesian.Model},
		Summary: "the matrix-free methods of suffice sample, with the coil maps of mri-sense; for research, and slower",
		Settings: []plugin.Setting{
			{
				Name: "method", Type: plugin.String, Choices: []string{"perturb", "gibbs", "rwmh", "pcn", "myula", "hmc", "nuts", "laplace", "vb"},
				Summary: "by default perturb for a Gaussian prior, and gibbs for the others",
			},
			{Name: "prior", Type: plugin.String, Choices: posterior.Families(), Default: string(posterior.MRF), Summary: "the prior on the complex image"},
			{Name: "scale", Type: plugin.Float, Min: new(0.0), Summary: "the prior's scale, where tissue has brightness 1; by default 0.2 for mrf, 0.04 for tv, and else 1"},
			{Name: "samples", Type: plugin.Int, Default: 8, Min: new(2.0), Max: new(4096.0), Summary: "how many draws to return"},
			{Name: "draws", Type: plugin.Int, Default: 20, Min: new(4.0), Summary: "the length of each of four chains, from which those are taken"},
			{Name: "warmup", Type: plugin.Int, Default: 20, Min: new(1.0), Summary: "the iterations that tune a chain"},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		var s linearised
		if err := config.Decode(&s.Settings); err != nil {
			return nil, err
		}
		if s.Scale == 0 {
			s.Scale = map[posterior.Family]float64{posterior.MRF: 0.2, posterior.TV: 0.04}[s.Prior]
		}
		return s, s.Options(0).Check(s.Prior)
	},
}

type linearised struct{ sampler.Settings }

// Sample implements [plugin.Sampler].
func (s linearised) Sample(ctx context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	setup, err := cartesian.SetupOf(request.Case)
	if err != nil {
		return plugin.Posterior{}, err
	}
	pixels, features := setup.Image[0]*setup.Image[1], map[string]float64{}
	estimate, samples := make([]float32, setup.Slices*pixels), make([]float32, s.Samples*setup.Slices*pixels)
	for slice := range setup.Slices {
		linear, err := sense.Linearise(request.Case, request.Measured, slice)
		if err != nil {
			return plugin.Posterior{}, err
		}
		e := newEncoder(linear.Operator)
		p := posterior.Problem{
			A: e, Y: e.data(linear.Coils), NoiseSD: []float64{linear.NoiseSD},
			Prior: posterior.Prior{}.With(s.Prior, s.Scale, []int{e.op.Cols, e.op.Rows}),
		}
		o := s.Options(request.Seed + uint64(slice))
		o.MatrixFree, o.Thin = true, 1
		result, err := posterior.Sample(ctx, p, o)
		if err != nil {
			return plugin.Posterior{}, err
		}
		sampler.Verdict(ctx, features, result)
		linear.Export(estimate[slice*pixels:][:pixels], e.image(e.op.Image(), result.Estimate))
		kept := result.Draws.Spaced(s.Samples)
		for i := range s.Samples {
			linear.Export(samples[i*len(estimate)+slice*pixels:][:pixels], e.image(e.op.Image(), kept.Draw(i)))
		}
	}
	return plugin.Posterior{
		Samples:  array.New(samples, append([]int{s.Samples}, setup.Shape()...)...),
		Estimate: array.New(estimate, setup.Shape()...), Features: features,
	}, nil
}
