// Package linear is the domain of linear problems: its plugins, and the methods by which its instrument speaks for it.
package linear

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/linear/dataset"
	"github.com/suffice-acq/suffice/plugins/linear/design"
	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/plugins/linear/sampler"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Plugins are the domain's.
var Plugins = slices.Concat(
	[]plugin.Definition{
		recorded.ForDomain("linear", dataset.Instrument, func(r recorded.Replayer) any { return instrument{r} }),
		sampler.Definition, design.Variance, design.Information,
	},
	image.ForVectors(model.Name),
)

type instrument struct{ recorded.Replayer }

func (instrument) Propose(ctx context.Context, request plugin.ProposeRequest) (plugin.Proposal, error) {
	proposed, err := dataset.Propose(ctx, request.Data)
	return plugin.Proposal(proposed), err
}

// Simulate writes truths from the standard normal prior, and one random matrix for every seed.
// The instrument simulates their measurements when it reads them.
func (instrument) Simulate(_ context.Context, request plugin.SimulateRequest) (plugin.Simulation, error) {
	const unknowns, actions = 12, 48
	cases := map[plugin.Purpose]int{plugin.ToCalibrate: 300, plugin.ToEvaluate: 100, plugin.ToVerify: request.Cases}[request.Purpose]
	path := filepath.Join(request.Dir, string(request.Purpose)+".npz")
	problem := array.Bundle{"A": normals(0, actions, unknowns), "noise_sd": array.Scalar(0.5), "x": normals(1+request.Seed, cases, unknowns)}
	return plugin.Simulation{Path: path}, array.SaveBundle(path, problem)
}

func normals(seed uint64, rows, columns int) array.Array {
	rng, values := rand.New(rand.NewPCG(seed, 0)), make([]float64, rows*columns)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return array.New(values, rows, columns)
}
