package image

import (
	"math"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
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
	estimate, errEstimate := elementsOf(request.Estimate, isComplex(request))
	references, errReferences := elementsOf(request.References, isComplex(request))
	if errEstimate != nil || errReferences != nil || !isBatch(request) {
		return nil, input.Errorf("an estimate that is %v cannot be scored against references that are %v", request.Estimate, request.References)
	}
	peaks, err := m.peaks(request, estimate, references)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(peaks))
	for i, peak := range peaks {
		scores[i] = m.ofSums(estimate.sumsAgainst(references.parts[i*len(estimate.parts):], mask), peak)
	}
	return scores, nil
}

// elements are real numbers, or complex ones with their two parts in turn.
type elements struct {
	parts []float64
	width int // the parts of one element
}

func elementsOf(a array.Array, asComplex bool) (elements, error) {
	if asComplex {
		values, err := array.Values[complex128](a)
		return elements{operator.Reals(values), 2}, err
	}
	values, err := array.Values[float64](a)
	return elements{values, 1}, err
}

func (e elements) sumsAgainst(reference, mask []float64) (s sums) {
	for i := range len(e.parts) / e.width {
		if mask != nil && mask[i] == 0 {
			continue
		}
		var miss float64
		for k := i * e.width; k < (i+1)*e.width; k++ {
			x, y := e.parts[k], reference[k]
			miss += (x - y) * (x - y)
			s.energy += y * y
		}
		s.misfit += miss
		s.count++
		if miss > s.worst {
			s.worst = miss
		}
	}
	return s
}

// levels are the values that a data range is taken over: magnitudes, if they are complex.
func (e elements) levels() []float32 {
	levels := make([]float32, len(e.parts)/e.width)
	for i := range levels {
		if e.width == 2 {
			levels[i] = float32(math.Hypot(e.parts[2*i], e.parts[2*i+1]))
		} else {
			levels[i] = float32(e.parts[i])
		}
	}
	return levels
}

// peaks has the data range for each reference, or zeros if the metric needs none.
func (m metric) peaks(request plugin.ScoreRequest, estimate, references elements) ([]float64, error) {
	peaks := make([]float64, request.References.Len())
	if !m.hasPeak {
		return peaks, nil
	}
	own, all := estimate.levels(), references.levels()
	peakOf, err := m.dataRange(request.Extra, own, all)
	if err != nil {
		return nil, err
	}
	for i := range peaks {
		if peaks[i], err = peakOf(all[i*len(own):][:len(own)]); err != nil {
			return nil, err
		}
	}
	return peaks, nil
}

func isComplex(request plugin.ScoreRequest) bool {
	return request.Estimate.DType().IsComplex() || request.References.DType().IsComplex()
}
