package sense

import (
	"cmp"
	"context"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"gonum.org/v1/gonum/floats"
)

// Definition is the sampler.
var Definition = plugin.Definition{
	Info: plugin.Info{
		Name: "mri-sense", Version: "3", Kind: plugin.KindSampler, Models: []string{cartesian.Model}, Training: 0.2,
		Summary: "parallel imaging, with coil maps and noise estimated from the lines",
		Settings: []plugin.Setting{
			{
				Name: "samples", Type: plugin.Int, Min: new(2.0), Max: new(4096.0),
				Summary: "posterior samples in each round; by default 32 of a slice, and 8 of a volume",
			},
			{
				Name: "solves", Type: plugin.Int, Min: new(1.0), Max: new(256.0),
				Summary: "independent draws of the reconstruction error, which the samples combine; by default 2, and 1 for each of many slices",
			},
			{
				Name: "without", Type: plugin.Strings, Summary: "parts of the method to leave out",
				Choices: []string{whitening, refitting, margins, edges, phase, validating, learning, features},
			},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		s := &sampler{}
		err := config.Decode(s)
		if err == nil {
			s.denoiser, err = loadDenoiser(config.Learned)
		}
		return s, err
	},
}

// The parts of the method that can be left out, to save their time or to measure what they bring.
const (
	whitening  = "whitening"
	refitting  = "refitting"
	margins    = "margins"
	edges      = "edges"
	phase      = "phase"
	validating = "validation"
	learning   = "learning"
	features   = "features"
)

// A method lists the parts that are left out.
type method []string

func (m method) uses(part string) bool { return !slices.Contains(m, part) }

type sampler struct {
	Samples  int    `json:"samples"`
	Solves   int    `json:"solves"`
	Method   method `json:"without"`
	denoiser denoiser
}

// count is the number of samples. A score of a volume rests on so many pixels that it differs little between them.
func (s *sampler) count(setup cartesian.Setup) int {
	if setup.Volume {
		return cmp.Or(s.Samples, 8)
	}
	return cmp.Or(s.Samples, 32)
}

// solves is the number of draws of the error. Slices that are excited one by one are so many draws already.
func (s *sampler) solves(setup cartesian.Setup) int {
	const manySlices = 8
	usual := 2
	if setup.Slabs() >= manySlices {
		usual = 1
	}
	return min(cmp.Or(s.Solves, usual), s.count(setup))
}

// maxSampleBytes keeps a mistaken setting from exhausting the memory.
const maxSampleBytes = 4 << 30

func (s *sampler) Sample(ctx context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	means, err := cartesian.Average(request.Case, request.Measured)
	if err != nil {
		return plugin.Posterior{}, err
	}
	setup, kspace, err := cartesian.Lines(means.Case, means.Measured)
	if err != nil {
		return plugin.Posterior{}, err
	}
	count, slabs := s.count(setup), setup.Slabs()
	pixels := setup.Image[0] * setup.Image[1] * setup.Slices / slabs
	if 4*count*slabs*pixels > maxSampleBytes {
		return plugin.Posterior{}, input.Errorf("%d samples of shape %v exceed %d GB; ask for fewer", count, setup.Shape(), maxSampleBytes>>30)
	}
	estimate, samples := make([]float32, slabs*pixels), make([]float32, count*slabs*pixels)
	assessments := make([]assessment, slabs)
	parallel.For(slabs, func(i int) {
		if ctx.Err() != nil {
			return
		}
		d := newLines(setup, means.Case.Untaken(nil), means.Measured.Actions, kspace, i)
		d.averages = newAverages(setup, means)
		m, random := reconstruct(d, recall(request.State, i, *d), s.Method), newNormals(request.Seed, uint64(i))
		plane, spread, a := s.assess(m, random)
		m.scan.export(estimate[i*pixels:][:pixels], plane)
		spread.sample(kernel.Rows{Data: samples[i*pixels:], Count: count, Width: pixels, Stride: len(estimate)}, m.scan, random)
		assessments[i] = a
	})
	if ctx.Err() != nil {
		return plugin.Posterior{}, ctx.Err()
	}
	posterior := gather(assessments)
	posterior.Samples = array.New(samples, append([]int{count}, setup.Shape()...)...)
	posterior.Estimate = array.New(estimate, setup.Shape()...)
	return posterior, nil
}

// gather makes the features, the surprise and the state of a case from those of its slices. Blank slices have no say.
func gather(assessments []assessment) plugin.Posterior {
	posterior := plugin.Posterior{State: array.Bundle{}}
	variance := make([]float64, len(assessments[0].lines))
	for i, a := range assessments {
		a.memory.store(posterior.State, i)
	}
	shown := slices.DeleteFunc(slices.Clone(assessments), func(a assessment) bool { return a.blank })
	if len(shown) == 0 {
		shown = assessments[:1]
	}
	for _, a := range shown {
		floats.Add(variance, a.lines)
	}
	posterior.State[cartesian.LineVariance] = array.New(variance)
	posterior.Features, posterior.Surprise = gatherFeatures(shown), gatherSurprise(shown)
	return posterior
}

// export crops a plane to the image, row by row and in the file's units.
func (s *scan) export(dst, plane []float32) {
	kernel.Affine(dst, float32(s.unit), s.crop(dst, plane), 0)
}

// crop is export without the units. It returns dst.
func (s *scan) crop(dst, plane []float32) []float32 {
	rows, cols := s.lines.Image[0], s.lines.Image[1]
	first := s.left
	for image := range slices.Chunk(dst, rows*cols) {
		kernel.Transpose(image, cols, kernel.Rows{Data: plane[first*s.Stride()+s.top:], Count: cols, Width: rows, Stride: s.Stride()})
		first += s.Width()
	}
	return dst
}
