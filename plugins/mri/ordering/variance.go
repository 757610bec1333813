package ordering

import (
	"context"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Variance takes the lines about which the posterior is least sure. Before there is one it takes a sweep, which it
// fits to the training cases as [Learned] does.
var Variance = defineFitted("variance", "the lines of greatest posterior variance, case by case", func(l learned) any { return variance{l} })

type variance struct{ learned }

func (v variance) Choose(ctx context.Context, request plugin.ChooseRequest) ([]int, error) {
	if len(request.Measured.Actions) == 0 {
		return v.choose(ctx, request, max(v.lines(request.Case), request.Budget))
	}
	setup, err := cartesian.SetupOf(request.Case)
	if err != nil {
		return nil, err
	}
	variances, err := lineVariance(setup, request.Posterior)
	if err != nil {
		return nil, err
	}
	return policy.Greedy(request, design{setup, slices.Clone(variances)}), nil
}

// A design values a line by its variance. Coil maps and an empty background tie a line to its neighbours, and a
// smooth phase ties it to its mirror image, so planning one lowers the variance of those.
type design struct {
	cartesian.Setup
	variances []float64
}

// Gain falls with each average, since the estimate rests less on what is predicted for the line.
func (d design) Gain(action int) float64 {
	line, average := d.Split(action)
	return d.variances[line] * (1 - float64(average)/float64(d.Passes()))
}

func (d design) Plan(planned int) {
	reach := 1.5
	if d.Coils == 1 {
		reach = 0.6
	}
	tie := func(a, b int) float64 { return math.Exp(-float64(a*a+b*b) / (2 * reach * reach)) }
	plannedPhase, plannedPartition := d.Frequency(planned)
	for line := range d.variances {
		phase, partition := d.Frequency(line)
		d.variances[line] *= (1 - 0.9*tie(phase-plannedPhase, partition-plannedPartition)) * (1 - 0.5*tie(phase+plannedPhase, partition+plannedPartition))
	}
}

// lineVariance is what the sampler says, or else the spectrum of the differences between its magnitude images.
func lineVariance(setup cartesian.Setup, posterior plugin.Posterior) ([]float64, error) {
	if given, err := array.Get[float64](posterior.State, cartesian.LineVariance, setup.Points()); err == nil {
		return given, nil
	}
	samples, err := array.Values[float32](posterior.Samples)
	if err != nil || posterior.Samples.Len() < 2 || !slices.Equal(posterior.Samples.Shape()[1:], setup.Shape()) {
		return nil, input.Errorf("the policy variance needs two or more real samples of shape %v, not %v", setup.Shape(), posterior.Samples)
	}
	const enough = 8
	size, cols, lines := len(samples)/posterior.Samples.Len(), setup.Image[1], setup.Grid[1]
	rows, depth := setup.Image[0], setup.Depth()
	variances, spectra := make([]float64, setup.Points()), make([]complex64, setup.Slabs()*rows*setup.Points())
	for s := range min(posterior.Samples.Len()-1, enough) {
		clear(spectra)
		for i, v := range samples[s*size:][:size] {
			spectra[i/cols*lines+i%cols] = complex(v-samples[(s+1)*size+i], 0)
		}
		fourier.Forward(spectra, lines, 1)
		if setup.Is3D() {
			fourier.Forward(spectra, depth, rows*lines)
		}
		for i, v := range spectra {
			phase, partition := i%lines-lines/2+setup.Centre[1], i/(rows*lines)%depth-depth/2+setup.Slab.Centre
			if phase >= 0 && phase < lines && partition >= 0 && partition < depth {
				variances[setup.Line(phase, partition)] += float64(real(v))*float64(real(v)) + float64(imag(v))*float64(imag(v))
			}
		}
	}
	return variances, nil
}
