// Package sense is the sampler "mri-sense": a posterior for Cartesian MRI with any number of coils.
//
// It estimates the noise and the coil maps from the measured lines, finds the image under an edge-preserving prior
// with a soft constraint on its phase, and draws about that image from the Gaussian that the prior has become.
// If there were training cases, small networks improve the image first. docs/mri-sampler.md has the method.
package sense

import (
	"context"
	"math"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/internal/krylov"
	"github.com/suffice-acq/suffice/internal/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

type solverType = krylov.Solver[float32]

// Tuning is temporary.
var Tuning = map[string]float64{}

func tune(name string, value float64) float64 {
	if v, ok := Tuning[name]; ok {
		return v
	}
	return value
}

// Definition is the sampler.
var Definition = plugin.Definition{
	Info: plugin.Info{
		Name: "mri-sense", Version: "1", Kind: plugin.KindSampler, Models: []string{cartesian.Model},
		Summary: "parallel imaging with coil maps and noise estimated from the lines",
		Settings: []plugin.Setting{
			{Name: "samples", Type: plugin.Int, Default: 32, Min: new(2.0), Max: new(4096.0), Summary: "posterior samples in each round"},
			{Name: "solves", Type: plugin.Int, Default: 4, Min: new(1.0), Max: new(4096.0), Summary: "independent draws of the error, of which the samples are combinations"},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		s := &sampler{}
		return s, config.Decode(s)
	},
}

type sampler struct {
	Samples int `json:"samples"`
	Solves  int `json:"solves"`
}

// An assessment is what is known of one slice besides its pixels.
type assessment struct {
	memory
	features map[string]float64
}

func (s *sampler) Sample(ctx context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	setup, kspace, err := cartesian.Lines(request.Case, request.Measured)
	if err != nil {
		return plugin.Posterior{}, err
	}
	pixels := setup.Image[0] * setup.Image[1]
	estimate, samples := make([]float32, setup.Slices*pixels), make([]float32, s.Samples*setup.Slices*pixels)
	assessments := make([]assessment, setup.Slices)
	parallel.For(setup.Slices, func(slice int) {
		if ctx.Err() == nil {
			d := newLines(setup, request.Case.Untaken(nil), request.Measured.Actions, kspace, slice)
			out := kernel.Rows{Data: samples[slice*pixels:], Count: s.Samples, Width: pixels, Stride: len(estimate)}
			assessments[slice] = s.assess(estimate[slice*pixels:][:pixels], out, d, request, slice)
		}
	})
	posterior := plugin.Posterior{
		Samples:  array.New(samples, append([]int{s.Samples}, setup.Shape()...)...),
		Estimate: array.New(estimate, setup.Shape()...), Features: map[string]float64{}, State: array.Bundle{},
	}
	variance := make([]float64, setup.Grid[1])
	for slice, a := range assessments {
		a.store(posterior.State, slice)
		for action, v := range a.variance {
			variance[action] += v
		}
		for name, v := range a.features {
			posterior.Features[name] += v / float64(setup.Slices)
		}
	}
	posterior.State[cartesian.LineVariance] = array.New(variance)
	return posterior, ctx.Err()
}

// assess fills in the estimate and the samples of one slice.
func (s *sampler) assess(estimate []float32, samples kernel.Rows, d *lines, request plugin.SampleRequest, slice int) assessment {
	features := map[string]float64{"surprise": 0, "foresight": 0}
	m := newModel(newScan(d))
	if r, ok := recall(request.State, slice, m.scan); ok && tune("warm", 1) > 0 {
		m.resume(r)
		features["surprise"], features["foresight"] = m.surprise(r)
		m.improve(int(tune("warmSteps", 6)), tune("warmAnneal", 0))
	} else {
		m.begin()
		m.improve(int(tune("steps", 14)), tune("anneal", 0.01))
	}
	seed, solves := request.Seed+uint64(slice)*0x9e3779b97f4a7c15, min(s.Solves, s.Samples)
	spread := m.spread(solves, seed)
	mean := spread.estimate()
	features["misfit"] = math.Log((m.misfit + tiny) / m.thermal)
	features["noise"] = math.Log(m.thermal)
	m.scan.export(estimate, mean)
	weights := blend(s.Samples, solves, newNormals(seed, math.MaxUint64))
	const teams = 4
	parallel.For(teams, func(team int) {
		plane, spare, random := m.Plane(), m.Image(), newNormals(seed, uint64(solves+team))
		for i := team; i < s.Samples; i += teams {
			spread.draw(plane, weights[i], spare, random)
			m.scan.export(samples.Row(i), plane)
		}
	})
	return assessment{m.remember(spread.lines), features}
}

// export crops a plane to the image, row by row and in the file's units.
func (s *scan) export(dst, plane []float32) {
	rows, cols := s.lines.Image[0], s.lines.Image[1]
	kernel.Transpose(dst, cols, kernel.Rows{Data: plane[s.left*s.Stride()+s.top:], Count: cols, Width: rows, Stride: s.Stride()})
	kernel.Affine(dst, float32(s.unit), dst, 0)
}
