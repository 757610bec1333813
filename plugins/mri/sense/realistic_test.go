package sense_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// weigh multiplies each coil image by a function of the position, which runs from −1 to 1.
func (s *scan) weigh(by func(coil int, y, x float64) complex128) *scan {
	fourier.Inverse2(s.kspace, s.Grid[0], s.Grid[1])
	s.edit(func(at getter, coil, r, c int) complex64 {
		return at(coil, r, c) * complex64(by(coil, 2*float64(r)/float64(s.Grid[0])-1, 2*float64(c)/float64(s.Grid[1])-1))
	})
	fourier.Forward2(s.kspace, s.Grid[0], s.Grid[1])
	return s
}

// highField has little noise, and coils whose phases turn a few times across the head, each in its own direction.
func highField(coils int, seed uint64) *scan {
	return simulate([2]int{80, 80}, [2]int{80, 80}, coils, 1, 0.0005, 1, seed).weigh(func(coil int, y, x float64) complex128 {
		sin, cos := math.Sincos(2 * math.Pi * float64(coil) / float64(coils))
		return cmplx.Rect(1, 7*math.Hypot(x-1.3*cos, y-1.3*sin))
	})
}

// regular is twelve central lines and every so many of the others.
func (s *scan) regular(every int) []int {
	return slices.DeleteFunc(s.all(), func(line int) bool { k := line - s.Centre[1]; return (k < -6 || k > 5) && k%every != 0 })
}

// spreadOverError compares the samples' distance from the estimate with the truth's, within the head.
func spreadOverError(p plugin.Posterior, truth []float32) float64 {
	estimate, peak := pixels(p.Estimate), slices.Max(truth)
	var spread, miss float64
	for i, v := range pixels(p.Samples) {
		if at := i % len(truth); truth[at] > peak/10 {
			spread += math.Pow(float64(v-estimate[at]), 2)
			miss += math.Pow(float64(truth[at]-estimate[at]), 2)
		}
	}
	return math.Sqrt(spread / miss)
}

func TestHighFieldInventsNothing(t *testing.T) {
	for seed, coils := range []int{8, 16, 24} {
		s := highField(coils, uint64(seed))
		p, truth := sample(t, s.request(s.regular(3))), s.truth()
		if got, ratio := psnr(p.Estimate, truth), spreadOverError(p, truth); !(got > 48 && ratio > 0.5 && ratio < 2) {
			t.Errorf("%d coils: PSNR %.1f, and the spread is %.2f of the error", coils, got, ratio)
		}
	}
}

// A phase that turns once around a point, as where the fields of a birdcage cancel, must not go to the maps.
func TestAVortexInThePhaseLeavesNoHole(t *testing.T) {
	for seed := range uint64(3) {
		s := plain(seed).weigh(func(_ int, y, x float64) complex128 { return cmplx.Rect(1, math.Atan2(y-0.21, x+0.13)) })
		if got, usual := psnr(sample(t, s.request(s.regular(3))).Estimate, s.truth()), psnr(sample(t, plain(seed).request(s.regular(3))).Estimate, plain(seed).truth()); !(got > usual-4) {
			t.Errorf("head %d: PSNR %.1f, and %.1f without the vortex", seed, got, usual)
		}
	}
}

func TestUnseenLinesWidenTheSamplesOfAnImageThatDefiesThePrior(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	speckle := make([]float64, 64*64)
	for i := range speckle {
		speckle[i] = 0.4 * random.NormFloat64()
	}
	s := plain(1).weigh(func(_ int, y, x float64) complex128 {
		return cmplx.Rect(1, speckle[int(math.Round(32*(y+1)))*64+int(math.Round(32*(x+1)))])
	})
	const name = "error of unseen lines (dB)"
	rough, smooth := sample(t, s.request(s.some(5))), sample(t, plain(1).request(s.some(5)))
	if ratio := spreadOverError(rough, s.truth()); !(rough.Features[name] > smooth.Features[name]+1 && ratio > 0.6) {
		t.Errorf("%s is %.1f against %.1f, and the spread %.2f of the error", name, rough.Features[name], smooth.Features[name], ratio)
	}
}

func TestFaultsShowInTheFeatures(t *testing.T) {
	first, later := []int{32, 33, 31, 35, 29, 37, 27, 40, 24, 44, 20, 48, 16, 53, 11}, 22
	play := func(s *scan) plugin.Posterior {
		request := s.request(append(slices.Clone(first), later))
		request.State = sample(t, s.request(first)).State
		return sample(t, request)
	}
	for seed := range uint64(3) {
		still := play(plain(seed))
		for _, fault := range []struct {
			feature string
			by      float64 // the least change
			sample  func(v complex64, coil, r, line int) complex64
		}{
			{"shift between lines", 0.4, func(v complex64, _, r, line int) complex64 {
				if line == later {
					return v * complex64(cmplx.Rect(1, 2*math.Pi*(0.7*float64(r-32)+0.7*float64(line-32))/64))
				}
				return v
			}},
			{"sharpest spike (dB)", 8, func(v complex64, coil, r, line int) complex64 {
				if line == 44 && r == 50 {
					return v + complex64(cmplx.Rect(0.3, float64(coil*coil)))
				}
				return v
			}},
			{"weakest coil (dB)", 10, func(v complex64, coil, _, line int) complex64 {
				if coil == 2 && line == later {
					return 0
				}
				return v
			}},
		} {
			got := play(plain(seed).edit(func(at getter, coil, r, line int) complex64 { return fault.sample(at(coil, r, line), coil, r, line) }))
			if !(math.Abs(got.Features[fault.feature]-still.Features[fault.feature]) > fault.by) {
				t.Errorf("head %d: %s is %.2f with the fault, and %.2f without", seed, fault.feature, got.Features[fault.feature], still.Features[fault.feature])
			}
			if fault.feature == "shift between lines" && !(got.Surprise[later] > still.Surprise[later]+1) {
				t.Errorf("head %d: the surprise is %v after a shift, and %v without", seed, got.Surprise, still.Surprise)
			}
		}
	}
}

func TestMapsFromASeparateReference(t *testing.T) {
	s, truth := plain(1), plain(1).truth()
	other := plain(1).bend(3).weigh(func(_ int, y, _ float64) complex128 { return complex(40*(1.5+y), 0) })
	s.ReferenceLines = s.all()[24:40]
	s.Reference = other.request(s.ReferenceLines).Measured.Values["kspace"]
	p := sample(t, s.request(slices.DeleteFunc(s.all(), func(line int) bool { return line%2 == 1 })))
	if got, ratio := psnr(p.Estimate, truth), spreadOverError(p, truth); !(got > 38 && ratio > 0.5) {
		t.Errorf("PSNR %.1f, and the spread is %.2f of the error", got, ratio)
	}
}

func TestABlankSliceStaysBlankAndChangesNoFeature(t *testing.T) {
	t.Run("alone", func(t *testing.T) { testBlankSlice(t, array.Array{}) })
	noise := make([]complex64, plain(1).Coils*256)
	for i := range noise {
		noise[i] = complex(float32(i*i%17-8), float32(i*i%13-6)) / 1e3
	}
	t.Run("with a noise scan", func(t *testing.T) { testBlankSlice(t, array.New(noise, plain(1).Coils, 256)) })
}

func testBlankSlice(t *testing.T, noise array.Array) {
	alone, volume := plain(1), plain(1)
	alone.Noise, volume.Noise = noise, noise
	volume.Slices, volume.Volume, volume.kspace = 2, true, append(volume.kspace, make([]complex64, len(volume.kspace))...)
	want, got := sample(t, alone.request(alone.some(3))), sample(t, volume.request(alone.some(3)))
	if blank := pixels(got.Estimate.Row(1)); slices.Max(blank) != 0 || array.New(blank).NonFinite() >= 0 {
		t.Errorf("the blank slice reaches %v", slices.Max(blank))
	}
	for name, value := range want.Features {
		if got.Features[name] != value {
			t.Errorf("%s is %v, and %v without the blank slice", name, got.Features[name], value)
		}
	}
}
