package ordering

import (
	"context"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/fourier"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func tune(name string, value float64) float64 {
	if v, ok := sense.Tuning[name]; ok {
		return v
	}
	return value
}

// Variance takes the lines about which the posterior is least sure.
var Variance = define("variance", "the lines of greatest posterior variance, case by case", nil, func(plugin.Config) (any, error) {
	return variance{}, nil
})

type variance struct{}

func (variance) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	setup, err := cartesian.SetupOf(request.Case)
	if err != nil {
		return nil, err
	}
	if len(request.Measured.Actions) == 0 || request.Posterior.Samples.IsZero() {
		return policy.Greedy(request, typical(setup, request.Measured.Actions)), nil
	}
	variances, err := lineVariance(setup, request.Posterior)
	if err != nil {
		return nil, err
	}
	return policy.Greedy(request, newDesign(setup, variances)), nil
}

// A design values a line by its variance. Coil maps and an empty background tie a line to its neighbours, and a
// smooth phase ties it to its mirror image, so planning one lowers the variance of those.
type design struct {
	cartesian.Setup
	variances []float64
}

func newDesign(setup cartesian.Setup, variances []float64) design {
	d := design{setup, slices.Clone(variances)}
	for line := range d.variances {
		d.variances[line] *= math.Pow(1+float64(distance(line, setup.Centre[1])), tune("tilt", 0))
	}
	return d
}

func (d design) Gain(line int) float64 { return d.variances[line] }

func (d design) Plan(planned int) {
	reach, mirror := tune("reach", 1.5), 2*d.Centre[1]-planned
	if d.Coils == 1 {
		reach = 0.6
	}
	tie := func(a, b int) float64 { return math.Exp(-float64((a-b)*(a-b)) / (2 * reach * reach)) }
	for line := range d.variances {
		d.variances[line] *= (1 - tune("near", 0.9)*tie(line, planned)) * (1 - tune("mirror", 0.6)*tie(line, mirror))
	}
}

// typical is the design before there is a posterior: a power law, and a solid centre from which to estimate coil maps.
func typical(setup cartesian.Setup, taken []int) design {
	d := design{setup, make([]float64, setup.Grid[1])}
	for line := range d.variances {
		k := float64(distance(line, setup.Centre[1]))
		if d.variances[line] = math.Pow(1+k, -tune("decay", 2)); k <= tune("solid", 2) {
			d.variances[line] *= 1e9
		}
	}
	for _, line := range taken {
		d.Plan(line)
	}
	return d
}

// lineVariance is what the sampler says, or else the spectrum of the differences between its magnitude images.
func lineVariance(setup cartesian.Setup, posterior plugin.Posterior) ([]float64, error) {
	if given, err := array.Get[float64](posterior.State, cartesian.LineVariance, setup.Grid[1]); err == nil {
		return given, nil
	}
	samples, err := array.Values[float32](posterior.Samples)
	if err != nil || posterior.Samples.Len() < 2 || !slices.Equal(posterior.Samples.Shape()[1:], setup.Shape()) {
		return nil, input.Errorf("the policy variance needs two or more real samples of shape %v, not %v", setup.Shape(), posterior.Samples)
	}
	const enough = 8
	size, cols, lines := len(samples)/posterior.Samples.Len(), setup.Image[1], setup.Grid[1]
	variances, spectra := make([]float64, lines), make([]complex64, size/cols*lines)
	for s := range min(posterior.Samples.Len()-1, enough) {
		clear(spectra)
		for i, v := range samples[s*size:][:size] {
			spectra[i/cols*lines+i%cols] = complex(v-samples[(s+1)*size+i], 0)
		}
		fourier.Forward(spectra, lines, 1)
		for i, v := range spectra {
			if line := i%lines - lines/2 + setup.Centre[1]; line >= 0 && line < lines {
				variances[line] += float64(real(v))*float64(real(v)) + float64(imag(v))*float64(imag(v))
			}
		}
	}
	return variances, nil
}
