package ordering_test

import (
	"math"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newPolicy(t *testing.T, d plugin.Definition, learned array.Bundle) plugin.Policy {
	return must(d.New(t.Context(), plugin.Config{Settings: must(d.Info.CheckSettings(nil)), Learned: learned})).(plugin.Policy)
}

func newCase(size, coils, first int) plugin.Case {
	square := [2]int{size, size}
	setup := cartesian.Setup{Grid: square, Image: square, Centre: [2]int{size / 2, size / 2}, Echo: [2]int{0, size}, Coils: coils, Slices: 1}
	return setup.Case(cartesian.Span{first, size})
}

// waves is two samples that differ by a cosine of the given frequency along the phase axis.
func waves(size, frequency int) plugin.Posterior {
	samples := make([]float32, 2*size*size)
	for i := range size * size {
		samples[i] = float32(math.Cos(2 * math.Pi * float64(frequency*i) / float64(size)))
	}
	return plugin.Posterior{Samples: array.New(samples, 2, size, size)}
}

// If this fails, results have changed: raise the version, so that calibrations made before are refused.
func TestVersionPinsTheOrders(t *testing.T) {
	for _, c := range []struct {
		plugin.Definition
		want []int
	}{
		{ordering.CentreOut, []int{45, 44, 46, 43, 47, 42, 48, 41, 49, 40, 50, 39, 51, 38}},
		{ordering.Equispaced, []int{45, 44, 46, 43, 47, 42, 48, 41, 69, 20, 58, 31, 79, 10}},
		{ordering.Learned, []int{45, 46, 44, 47, 43, 49, 41, 51, 38, 54, 35, 57, 30, 62}},
		{ordering.Variance, []int{45, 46, 44, 47, 43, 49, 41, 51, 38, 54, 35, 57, 30, 62}},
	} {
		got := must(newPolicy(t, c.Definition, nil).Choose(t.Context(), plugin.ChooseRequest{Case: newCase(90, 8, 0), Budget: 14}))
		if !slices.Equal(got, c.want) || c.Info.Version != "1" {
			t.Errorf("%s: %#v, want %v", c.Info.Name, got, c.want)
		}
	}
}

func TestRoundsTakeEachLineOnce(t *testing.T) {
	for _, d := range []plugin.Definition{ordering.CentreOut, ordering.Equispaced, ordering.Learned, ordering.Variance} {
		for _, size := range []int{1, 2, 7, 40, 91} {
			for _, first := range []int{0, size * 3 / 8} {
				request := plugin.ChooseRequest{Case: newCase(size, 4, first), Posterior: waves(size, 1)}
				all := request.Case.Untaken(nil)
				for request.Budget = 1; len(request.Measured.Actions) < len(all); request.Budget *= 3 {
					chosen := must(newPolicy(t, d, nil).Choose(t.Context(), request))
					if want := min(int(request.Budget), len(all)-len(request.Measured.Actions)); len(chosen) != want {
						t.Fatalf("%s, lines %d to %d: took %v, want %d lines", d.Info.Name, first, size, chosen, want)
					}
					request.Measured.Actions = append(request.Measured.Actions, chosen...)
				}
				if taken := request.Measured.Actions; taken[0] != size/2 || !slices.Equal(slices.Sorted(slices.Values(taken)), all) {
					t.Errorf("%s, lines %d to %d: took %v", d.Info.Name, first, size, taken)
				}
			}
		}
	}
}

func TestVarianceGoesWhereThePosteriorIsUnsure(t *testing.T) {
	policy := newPolicy(t, ordering.Variance, nil)
	request := plugin.ChooseRequest{Case: newCase(40, 4, 15), Measured: plugin.Measurements{Actions: []int{20}}, Posterior: waves(40, 13), Budget: 1}
	if got := must(policy.Choose(t.Context(), request)); !slices.Equal(got, []int{33}) {
		t.Errorf("from samples alone it took %v", got)
	}
	variances := make([]float64, 40)
	variances[25], variances[26], variances[36] = 10, 9, 5
	request.Posterior.State, request.Budget = array.Bundle{cartesian.LineVariance: array.New(variances)}, 2
	if got := must(policy.Choose(t.Context(), request)); !slices.Equal(got, []int{25, 36}) {
		t.Errorf("from the sampler's variances it took %v, though line 25 tells of line 26", got)
	}
	request.Posterior = waves(8, 1)
	if _, err := policy.Choose(t.Context(), request); !input.IsError(err) {
		t.Errorf("error %v for samples of the wrong shape", err)
	}
}

// One coil cannot bridge gaps as eight can, so its order must stay nearer to the centre.
func TestLearnedOrderSuitsTheCoils(t *testing.T) {
	const size = 48
	reach := func(coils int) (sum int) {
		c := newCase(size, coils, 0)
		setup := must(cartesian.SetupOf(c))
		setup.Slices, setup.Volume = 2, true
		c.Setup = setup.Bundle()
		learned := must(newPolicy(t, ordering.Learned, nil).(plugin.Fitter).Fit(t.Context(), func(yield func(plugin.Example, error) bool) {
			for seed := range uint64(2) {
				image := phantom.NewHead(seed).Slice(size, 0)
				kspace := phantom.Scanner{Rows: size, Columns: size, Coils: coils, Noise: 0.002, Seed: seed}.KSpace(image, 0)
				values := array.Bundle{"kspace": array.New(slices.Concat(make([]complex64, len(kspace)), kspace), 2, coils, size, size).Transpose(3, 0, 1, 2)}
				yield(plugin.Example{
					Case: c, Measured: plugin.Measurements{Actions: c.Untaken(nil), Values: values},
					Truth: plugin.Truth{Value: array.New(slices.Concat(make([]float32, len(image)), image), 2, size, size)},
				}, nil)
			}
		}))
		for _, line := range must(newPolicy(t, ordering.Learned, learned).Choose(t.Context(), plugin.ChooseRequest{Case: c, Budget: 11})) {
			sum += max(line-size/2, size/2-line)
		}
		return sum
	}
	if one, eight := reach(1), reach(8); one >= eight {
		t.Errorf("the lines lie %d from the centre in all with one coil, and %d with eight", one, eight)
	}
}

func TestTheOrderOfASlabOutlastsASmallChangeInItsFieldOfView(t *testing.T) {
	for _, d := range []plugin.Definition{ordering.CentreOut, ordering.Equispaced, ordering.Learned} {
		order := func(voxel ...float64) []int {
			setup := must(cartesian.ParseSetup(newCase(24, 8, 0).Setup))
			setup.Slab, setup.Voxel = cartesian.Slab{Grid: 12, Centre: 6, Partitions: cartesian.Span{0, 12}}, [3]float64(voxel)
			return must(newPolicy(t, d, nil).Choose(t.Context(), plugin.ChooseRequest{Case: setup.Case(cartesian.Span{0, 24}), Budget: 200}))
		}
		if usual := order(1, 1, 1); !slices.Equal(usual, order(1.1, 1.1, 1)) || d.Info.Name == "learned" && slices.Equal(usual, order(1, 1, 4)) {
			t.Errorf("%s must follow the shape of the voxels, but only roughly", d.Info.Name)
		}
	}
}
