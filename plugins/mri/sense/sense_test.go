package sense_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const noise = "noise over peak (dB)"

// kinds are scans as scanners really write them, each with the PSNR that about 40 % of its lines must give.
func kinds() map[string]struct {
	*scan
	psnr float64
} {
	square := [2]int{64, 64}
	partialFourier := plain(1).keep(func(_, line int) bool { return line >= 20 && line < 60 })
	partialFourier.lines = cartesian.Span{20, 60}
	partialEcho := plain(1).keep(func(r, _ int) bool { return r >= 16 })
	partialEcho.Echo[0] = 16
	offCentre := plain(1).edit(func(at getter, coil, r, line int) complex64 { return at(coil, r+7, line+11) })
	offCentre.Centre = [2]int{32, 22}
	return map[string]struct {
		*scan
		psnr float64
	}{
		"plain":               {plain(1), 38},
		"odd and prime":       {simulate([2]int{61, 59}, [2]int{61, 59}, 6, 1, 0.008, 1, 1), 38},
		"oversampled":         {simulate([2]int{128, 77}, [2]int{63, 64}, 6, 1, 0.008, 1, 1), 38},
		"volume":              {simulate(square, square, 6, 3, 0.008, 1, 1), 38},
		"one coil":            {simulate(square, square, 1, 1, 0.008, 1, 1).bend(4), 25},
		"64 coils":            {simulate(square, square, 64, 1, 0.004, 1, 1), 38},
		"no noise":            {simulate(square, square, 6, 1, 0, 1, 1), 38},
		"no background":       {simulate(square, square, 6, 1, 0.008, 2.2, 1), 38},
		"strong phase":        {plain(1).bend(6), 38},
		"partial Fourier":     {partialFourier, 38},
		"partial echo":        {partialEcho, 38},
		"off centre":          {offCentre, 38},
		"correlated coils":    {plain(1).edit(func(at getter, c, r, l int) complex64 { return at(c, r, l)*complex(float32(1+c), 0) + 2i*at(c+1, r, l) }), 38},
		"dead and twin coils": {plain(1).edit(func(at getter, c, r, l int) complex64 { return at(min(c, 4), r, l) * complex(float32(min(c, 1)), 0) }), 38},
	}
}

func TestEveryKindOfScan(t *testing.T) {
	for name, kind := range kinds() {
		t.Run(name, func(t *testing.T) {
			truth := kind.truth()
			full := sample(t, kind.request(kind.all()))
			if worst := min(psnr(full.Estimate, truth), psnr(full.Samples.Row(5), truth)); !(worst > 100) {
				t.Errorf("with every line the PSNR is only %.1f", worst)
			}
			part := sample(t, kind.request(kind.some(3)))
			got, foreseen := psnr(part.Estimate, truth), psnr(part.Estimate, pixels(part.Samples.Row(5)))
			if name != "one coil" && !(math.Abs(got-foreseen) < 5) {
				t.Errorf("PSNR %.1f, but the samples foresee %.1f", got, foreseen)
			}
			if !(got > kind.psnr) || !slices.Equal(part.Estimate.Shape(), kind.Shape()) {
				t.Errorf("PSNR %.1f, want over %v; shape %v", got, kind.psnr, part.Estimate.Shape())
			}
		})
	}
}

func TestAnyScale(t *testing.T) {
	s := plain(2)
	want := sample(t, s.request(s.some(3)))
	for _, factor := range []float32{1e-25, 1e25} {
		scaled := plain(2).edit(func(at getter, c, r, l int) complex64 { return at(c, r, l) * complex(factor, 0) })
		got := sample(t, scaled.request(s.some(3)))
		if a, b := psnr(got.Estimate, scaled.truth()), psnr(want.Estimate, s.truth()); !(math.Abs(a-b) < 0.05) {
			t.Errorf("PSNR %.2f at scale %v, and %.2f at scale 1", a, factor, b)
		}
		if !maps.EqualFunc(got.Features, want.Features, func(a, b float64) bool { return math.Abs(a-b) < 0.01 }) {
			t.Errorf("features %v at scale %v, and %v at scale 1", got.Features, factor, want.Features)
		}
	}
}

// In the background the truth is noise alone, so its level and spread there test the estimate of the noise.
func TestSamplesHaveTheNoiseOfACompleteScan(t *testing.T) {
	moments := func(image []float32) (mean, sd float64) {
		background := image[:24*64]
		for _, v := range background {
			mean, sd = mean+float64(v)/float64(len(background)), sd+float64(v*v)/float64(len(background))
		}
		return mean, math.Sqrt(sd - mean*mean)
	}
	for _, noiseScan := range []bool{false, true} {
		s, random := simulate([2]int{128, 64}, [2]int{128, 64}, 6, 1, 0.01, 1, 3), rand.New(rand.NewPCG(1, 1))
		if noise := make([]complex64, 6*512); noiseScan {
			for i := range noise {
				noise[i] = 0.01 * gaussian(random)
			}
			s.Noise = array.New(noise, 6, 512)
		}
		mean, sd := moments(pixels(sample(t, s.request(s.some(3))).Samples.Row(5)))
		if wantMean, wantSD := moments(s.truth()); math.Abs(mean/wantMean-1) > 0.06 || math.Abs(sd/wantSD-1) > 0.15 {
			t.Errorf("noise scan %v: a sample's background is %.4f ± %.4f, the truth's %.4f ± %.4f", noiseScan, mean, sd, wantMean, wantSD)
		}
	}
}

func TestTheReceiversFilterDoesNotHideTheNoise(t *testing.T) {
	for _, image := range [][2]int{{64, 64}, {128, 64}} { // a bare array does not say that its readout is oversampled
		s := simulate([2]int{128, 64}, image, 6, 1, 0.02, 1, 1)
		want := sample(t, s.request(s.some(3))).Features[noise]
		if got := sample(t, s.damp().request(s.some(3))).Features[noise]; !(math.Abs(got-want) < 0.7) {
			t.Errorf("image %v: the noise is %.1f dB behind the filter, and %.1f dB without it", image, got, want)
		}
	}
}

func TestTissueThatFoldsOver(t *testing.T) {
	s := simulate([2]int{80, 96}, [2]int{80, 80}, 8, 1, 0.004, 1, 1).halve()
	first := s.some(4)
	request := s.request(first)
	without := psnr(must(newSampler(t, map[string]any{"without": "margins"}, nil).Sample(t.Context(), request)).Estimate, s.truth())
	cold := sample(t, request)
	request = s.request(append(first, 10, 18, 30, 38))
	request.State = cold.State
	if with, later := psnr(cold.Estimate, s.truth()), psnr(sample(t, request).Estimate, s.truth()); !(with > without+4 && later > with+1) {
		t.Errorf("PSNR %.1f, then %.1f with more lines; %.1f without margins", with, later, without)
	}
	if got := psnr(sample(t, s.request(s.all())).Estimate, s.truth()); !(got > 100) {
		t.Errorf("with every line the PSNR is only %.1f", got)
	}
}

func TestTissueThatOnlyReachesTheEdgesGetsNoMargins(t *testing.T) {
	for seed := range uint64(4) {
		s := simulate([2]int{80, 64}, [2]int{80, 64}, 8, 1, 0.02, 1.5, seed)
		request := s.request(s.some(3))
		without := must(newSampler(t, map[string]any{"without": "margins"}, nil).Sample(t.Context(), request))
		if a, b := psnr(sample(t, request).Estimate, s.truth()), psnr(without.Estimate, s.truth()); a != b {
			t.Errorf("head %d: PSNR %.2f, and %.2f without margins", seed, a, b)
		}
	}
}

func TestResumingIsAsGoodAsStartingAfresh(t *testing.T) {
	s := plain(4)
	first := s.some(4)
	request := s.request(append(first, 18, 22, 26, 38, 42, 46))
	cold := sample(t, request)
	request.State = sample(t, s.request(first)).State
	warm := sample(t, request)
	if a, b := psnr(warm.Estimate, s.truth()), psnr(cold.Estimate, s.truth()); !(a > b-0.5) || a == b {
		t.Errorf("PSNR %.2f after resuming, and %.2f afresh", a, b)
	}
}

func TestAsksForTheGapsInABroadEchoAndThenStartsAfresh(t *testing.T) {
	s, first := plain(4).bend(16), []int{32, 33, 31, 35, 29, 38, 26, 42, 22, 47, 17, 54, 10}
	state := sample(t, s.request(first)).State
	variances := must(array.Values[float64](state[cartesian.LineVariance]))
	if gap := min(variances[30], variances[34]); !(gap > 10*slices.Max(slices.Concat(variances[:22], variances[43:]))) {
		t.Errorf("the variances are %.3g", variances)
	}
	request := s.request(append(first, 30, 34))
	cold := sample(t, request)
	if request.State = state; !slices.Equal(pixels(sample(t, request).Estimate), pixels(cold.Estimate)) {
		t.Error("it kept the maps that it had made without those lines")
	}
}

func TestSameBitsOnAnyNumberOfProcessors(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	s := simulate([2]int{136, 128}, [2]int{136, 128}, 2, 1, 0.008, 1, 1)
	var digests [][32]byte
	for _, processors := range []int{1, 3} {
		runtime.GOMAXPROCS(processors)
		p := sample(t, s.request(s.some(2)))
		p.State["samples"], p.State["estimate"] = p.Samples, p.Estimate
		digests = append(digests, p.State.Digest())
	}
	if digests[0] != digests[1] {
		t.Error("the results differ")
	}
}

func TestScantDataGiveFiniteAnswers(t *testing.T) {
	tiny := simulate([2]int{16, 16}, [2]int{16, 16}, 2, 1, 0.01, 1, 1)
	tiny.Grid, tiny.Image, tiny.Centre, tiny.Echo, tiny.lines, tiny.kspace = [2]int{1, 2}, [2]int{1, 2}, [2]int{}, [2]int{0, 1}, cartesian.Span{0, 2}, tiny.kspace[:4]
	for name, request := range map[string]plugin.SampleRequest{
		"one line":   plain(1).request([]int{32}),
		"no centre":  plain(1).request([]int{0, 9, 50}),
		"zeros":      plain(1).keep(func(_, _ int) bool { return false }).request([]int{30, 31, 32}),
		"one point":  plain(1).keep(func(r, line int) bool { return r == 32 && line == 32 }).request([]int{30, 31, 32}),
		"only noise": simulate([2]int{32, 32}, [2]int{32, 32}, 4, 1, 1e6, 1, 1).request([]int{14, 15, 16, 17, 22}),
		"two pixels": tiny.request([]int{0}),
	} {
		p := sample(t, request)
		p.State["samples"], p.State["estimate"], p.State["features"] = p.Samples, p.Estimate, array.New(slices.Collect(maps.Values(p.Features)))
		for part, values := range p.State {
			if values.NonFinite() >= 0 {
				t.Errorf("%s: %s is not finite", name, part)
			}
		}
	}
}

func TestRefusesBadMeasurements(t *testing.T) {
	wrongShape, nan := plain(1).request([]int{1, 2}), plain(1)
	wrongShape.Measured.Actions, nan.kspace[1] = []int{1}, complex(float32(math.NaN()), 0)
	for name, request := range map[string]plugin.SampleRequest{
		"no line": plain(1).request(nil), "a line twice": plain(1).request([]int{1, 1}), "wrong shape": wrongShape,
		"NaN": nan.request([]int{1}), "no setup": {},
	} {
		if _, err := newSampler(t, nil, nil).Sample(t.Context(), request); !input.IsError(err) {
			t.Errorf("%s: error %v", name, err)
		}
	}
}

// The scan has real coils and a Poisson-disc mask but no reference, so the test drops more points and compares.
func TestRealScanWithGaps(t *testing.T) {
	s := &scan{lines: cartesian.Span{0, 180}, Setup: cartesian.Setup{
		Grid: [2]int{230, 180}, Centre: [2]int{115, 90}, Echo: [2]int{0, 230}, Image: [2]int{230, 180}, Coils: 8, Slices: 1,
	}}
	s.kspace = must(array.Values[complex64](must(array.Load(fixture.Shared(t, "data/kspace/cartesian_ksp.npy")))))
	reference := pixels(sample(t, s.request(s.all())).Estimate)
	s.keep(func(r, line int) bool { return (r*7+line*3)%5 != 0 })
	got, zeroFilled := psnr(sample(t, s.request(s.all())).Estimate, reference), psnr(array.New(s.truth()), reference)
	if !(got > 40 && got > zeroFilled+10) {
		t.Errorf("PSNR %.1f, and %.1f zero-filled", got, zeroFilled)
	}
}

func TestLineariseExportsTheReference(t *testing.T) {
	s := plain(1)
	request := s.request(s.all())
	l, got := must(sense.Linearise(request.Case, request.Measured, 0)), make([]float32, 64*64)
	if l.Export(got, l.Operator.Image()); !(psnr(array.New(got), s.truth()) > 100) {
		t.Errorf("PSNR %.1f", psnr(array.New(got), s.truth()))
	}
}

// If this fails, results have changed: raise the version, so that calibrations made before are refused.
func TestVersionPinsTheResults(t *testing.T) {
	s := plain(7)
	p := sample(t, s.request(s.some(4)))
	got := []float64{psnr(p.Estimate, s.truth()), psnr(p.Samples.Row(5), s.truth()), p.Features[noise]}
	want := map[string][]float64{"3": {36.232, 31.881, -40.685}}[sense.Definition.Info.Version]
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.02 }) {
		t.Errorf("got %.3f, want %v", got, want)
	}
}

func TestEachPartPays(t *testing.T) {
	s := kinds()["correlated coils"].scan
	request := s.request(s.some(5))
	all := psnr(sample(t, request).Estimate, s.truth())
	for _, part := range []string{"whitening", "refitting", "edges", "phase"} {
		without := psnr(must(newSampler(t, map[string]any{"without": part}, nil).Sample(t.Context(), request)).Estimate, s.truth())
		if !(without < all-0.2) {
			t.Errorf("PSNR %.2f without %s, and %.2f with it", without, part, all)
		}
	}
}
