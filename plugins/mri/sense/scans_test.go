package sense_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A scan is a complete simulated acquisition.
type scan struct {
	cartesian.Setup
	lines  cartesian.Span
	kspace []complex64 // (slice, coil, readout, phase)
}

// simulate scans a head that is zoom times as wide as the image.
func simulate(grid, image [2]int, coils, slices int, noise, zoom float64, seed uint64) *scan {
	s := &scan{lines: cartesian.Span{0, grid[1]}, Setup: cartesian.Setup{
		Grid: grid, Centre: [2]int{grid[0] / 2, grid[1] / 2}, Echo: [2]int{0, grid[0]}, Image: image, Coils: coils, Slices: slices, Volume: slices > 1,
	}}
	size := int(zoom * float64(image[1]))
	for slice := range slices {
		head, pixels := phantom.NewHead(seed).Slice(size, 0.3*float64(slice)), make([]float32, grid[0]*grid[1])
		for i := range pixels {
			if r, c := i/grid[1]+(size-grid[0])/2, i%grid[1]+(size-grid[1])/2; min(r, c) >= 0 && max(r, c) < size {
				pixels[i] = head[r*size+c]
			}
		}
		s.kspace = append(s.kspace, phantom.Scanner{Rows: grid[0], Columns: grid[1], Coils: coils, Noise: noise, Seed: seed}.KSpace(pixels, slice)...)
	}
	return s
}

func plain(seed uint64) *scan { return simulate([2]int{64, 64}, [2]int{64, 64}, 6, 1, 0.008, 1, seed) }

// edit replaces each sample of the first slice by a function of its place and of the samples before any edit.
func (s *scan) edit(f func(at func(coil, r, line int) complex64, coil, r, line int) complex64) *scan {
	old := slices.Clone(s.kspace)
	at := func(coil, r, line int) complex64 {
		return old[(coil%s.Coils*s.Grid[0]+r%s.Grid[0])*s.Grid[1]+line%s.Grid[1]]
	}
	for i := range s.Coils * s.Grid[0] * s.Grid[1] {
		s.kspace[i] = f(at, i/s.Grid[1]/s.Grid[0], i/s.Grid[1]%s.Grid[0], i%s.Grid[1])
	}
	return s
}

type getter = func(coil, r, line int) complex64

// keep zeroes all samples but some.
func (s *scan) keep(wanted func(r, line int) bool) *scan {
	return s.edit(func(at getter, coil, r, line int) complex64 {
		if wanted(r, line) {
			return at(coil, r, line)
		}
		return 0
	})
}

// bend multiplies the coil images by a phase that is quadratic in the position.
func (s *scan) bend(radians float64) *scan {
	fourier.Inverse2(s.kspace, s.Grid[0], s.Grid[1])
	s.edit(func(at getter, coil, r, c int) complex64 {
		y, x := 2*float64(r)/float64(s.Grid[0])-1, 2*float64(c)/float64(s.Grid[1])-1
		return at(coil, r, c) * complex64(cmplx.Rect(1, radians*(x*x+x*y-y*y)))
	})
	fourier.Forward2(s.kspace, s.Grid[0], s.Grid[1])
	return s
}

// halve keeps every other line, so that the field of view is half as wide and the rest folds over.
func (s *scan) halve() *scan {
	var kept []complex64
	for i := 0; i < len(s.kspace); i += 2 {
		kept = append(kept, s.kspace[i])
	}
	s.kspace, s.lines = kept, cartesian.Span{0, s.Grid[1] / 2}
	s.Grid[1], s.Centre[1] = s.Grid[1]/2, s.Centre[1]/2
	s.Image[1] = s.Grid[1]
	return s
}

// damp lets the rows fade towards the ends of the readout, as a receiver's filter does.
func (s *scan) damp() *scan {
	fourier.Inverse2(s.kspace, s.Grid[0], s.Grid[1])
	s.edit(func(at getter, coil, r, c int) complex64 {
		return at(coil, r, c) / complex(float32(1+math.Pow((2*float64(r)/float64(s.Grid[0])-1)/0.85, 16)), 0)
	})
	fourier.Forward2(s.kspace, s.Grid[0], s.Grid[1])
	return s
}

func (s *scan) truth() []float32 {
	images, pixels := slices.Clone(s.kspace), s.Image[0]*s.Image[1]
	fourier.Inverse2(images, s.Grid[0], s.Grid[1])
	truth := make([]float32, s.Slices*pixels)
	for i := range truth {
		r, c, sum := i%pixels/s.Image[1]+(s.Grid[0]-s.Image[0])/2, i%s.Image[1]+(s.Grid[1]-s.Image[1])/2, 0.0
		for coil := range s.Coils {
			sum = math.Hypot(sum, cmplx.Abs(complex128(images[((i/pixels*s.Coils+coil)*s.Grid[0]+r)*s.Grid[1]+c])))
		}
		truth[i] = float32(sum)
	}
	return truth
}

// request measures the lines.
func (s *scan) request(lines []int) plugin.SampleRequest {
	all := array.New(s.kspace, s.Slices, s.Coils, s.Grid[0], s.Grid[1]).Transpose(3, 0, 1, 2)
	return plugin.SampleRequest{Case: s.Case(s.lines), Measured: plugin.Measurements{Actions: lines, Values: array.Bundle{"kspace": all.Rows(lines)}}}
}

func (s *scan) all() []int { return s.Case(s.lines).Untaken(nil) }

// some is the central lines and every so many of the others.
func (s *scan) some(every int) []int {
	return slices.DeleteFunc(s.all(), func(line int) bool { k := line - s.Centre[1]; return k*k > 9 && line%every != 0 })
}

func (s *scan) example() plugin.Example {
	r := s.request(s.all())
	return plugin.Example{Case: r.Case, Measured: r.Measured, Truth: plugin.Truth{Value: array.New(s.truth(), s.Shape()...)}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSampler(t testing.TB, settings map[string]any, learned array.Bundle) plugin.Sampler {
	config := plugin.Config{Settings: must(sense.Definition.Info.CheckSettings(settings)), Learned: learned}
	return must(sense.Definition.New(t.Context(), config)).(plugin.Sampler)
}

func sample(t testing.TB, request plugin.SampleRequest) plugin.Posterior {
	return must(newSampler(t, map[string]any{"samples": 6}, nil).Sample(t.Context(), request))
}

func pixels(a array.Array) []float32 { return must(array.Values[float32](a)) }

func psnr(estimate array.Array, truth []float32) float64 {
	sum := 0.0
	for i, v := range pixels(estimate) {
		sum += math.Pow(float64(v)-float64(truth[i]), 2)
	}
	return 20*math.Log10(float64(slices.Max(truth))) - 10*math.Log10(sum/float64(len(truth)))
}

func gaussian(random *rand.Rand) complex64 {
	return complex64(complex(random.NormFloat64(), random.NormFloat64()) / math.Sqrt2)
}
