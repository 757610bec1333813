package image

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// sums are Σ |x − y|², Σ |y|² and the greatest |x − y|², over count elements of an estimate x and a reference y.
type sums struct{ misfit, energy, worst, count float64 }

func (s sums) plus(t sums) sums {
	return sums{s.misfit + t.misfit, s.energy + t.energy, max(s.worst, t.worst), s.count + t.count}
}

// psnr is infinite for equal images.
func (s sums) psnr(peak float64) float64 { return 10 * math.Log10(peak*peak*s.count/s.misfit) }

// nmse is zero for equal arrays, even blank ones.
func (s sums) nmse(float64) float64 {
	if s.misfit == 0 {
		return 0
	}
	return s.misfit / s.energy
}

func (s sums) rmse(float64) float64     { return math.Sqrt(s.misfit / s.count) }
func (s sums) maxError(float64) float64 { return math.Sqrt(s.worst) }

func sumPlane(x plane, y []float32) sums {
	var misfit, energy, worst float64
	for _, s := range x.region {
		xs := x.pixels[s.row*x.columns:][s.from:s.to]
		ys := y[s.row*x.columns+s.from:][:len(xs)]
		for i := range xs {
			u, v := float64(xs[i]), float64(ys[i])
			miss := (u - v) * (u - v)
			misfit += miss
			energy += v * v
			if miss > worst {
				worst = miss
			}
		}
	}
	return sums{misfit, energy, worst, float64(x.region.size())}
}

// scoreElements judges what is no real image, as a whole and in double precision. A nil mask covers everything.
func (m metric) scoreElements(request plugin.ScoreRequest, mask []float64) ([]float64, error) {
	estimate, errEstimate := array.Values[complex128](request.Estimate)
	references, errReferences := array.Values[complex128](request.References)
	if errEstimate != nil || errReferences != nil || !isBatch(request) {
		return nil, input.Errorf("an estimate that is %v cannot be scored against references that are %v", request.Estimate, request.References)
	}
	peaks, err := m.peaks(request, estimate, references)
	if err != nil {
		return nil, err
	}
	var scores []float64
	for reference := range slices.Chunk(references, len(estimate)) {
		var s sums
		for i, y := range reference {
			if mask == nil || mask[i] != 0 {
				miss := square(estimate[i] - y)
				s = s.plus(sums{miss, square(y), miss, 1})
			}
		}
		scores = append(scores, m.ofSums(s, peaks[len(scores)]))
	}
	return scores, nil
}

// peaks has the data range for each reference, or zeros if the metric needs none. That of complex arrays is their magnitudes'.
func (m metric) peaks(request plugin.ScoreRequest, estimate, references []complex128) ([]float64, error) {
	peaks := make([]float64, request.References.Len())
	if !m.hasPeak {
		return peaks, nil
	}
	level := func(z complex128) float64 { return real(z) }
	if isComplex(request) {
		level = cmplx.Abs
	}
	levels := func(elements []complex128) []float32 {
		values := make([]float32, len(elements))
		for i, z := range elements {
			values[i] = float32(level(z))
		}
		return values
	}
	all := levels(references)
	peakOf, err := m.dataRange(request.Extra, levels(estimate), all)
	if err != nil {
		return nil, err
	}
	for i := range peaks {
		if peaks[i], err = peakOf(all[i*len(estimate):][:len(estimate)]); err != nil {
			return nil, err
		}
	}
	return peaks, nil
}

func isComplex(request plugin.ScoreRequest) bool {
	return request.Estimate.DType().IsComplex() || request.References.DType().IsComplex()
}

func square(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
