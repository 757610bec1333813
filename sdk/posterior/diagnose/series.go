package diagnose

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// A series is chains of one length, each less its own mean.
type series struct {
	kernel.Matrix
	within, pooled float64   // W, and (n−1)/n·W + B/n
	transformed    []float64 // every autocovariance, once a long lag has been asked for
}

// centre overwrites values.
func centre(values []float64, length int) *series {
	s := &series{Matrix: kernel.Matrix{Data: values, Rows: len(values) / length, Cols: length, Stride: length}}
	means, n := make([]float64, s.Rows), float64(length)
	for c := range means {
		means[c] = floats.Sum(s.Row(c)) / n
		floats.AddConst(-means[c], s.Row(c))
	}
	variance := s.autocovariance(0)
	s.within, s.pooled = variance*n/(n-1), variance+stat.Variance(means, nil)
	return s
}

func (s *series) rHat() float64 { return math.Sqrt(s.pooled / s.within) }

// ess sums autocorrelations in pairs for as long as those are positive, and makes them fall (Geyer 1992).
func (s *series) ess() float64 {
	if !(s.pooled > 0) {
		return math.NaN()
	}
	correlation := func(lag int) float64 { return 1 - (s.within-s.autocovariance(lag))/s.pooled }
	even, odd, least, time := 1.0, correlation(1), math.Inf(1), -1.0
	for lag := 2; lag < s.Cols-2 && even+odd > 0; lag += 2 {
		least = min(least, even+odd)
		time += 2 * least
		even, odd = correlation(lag), correlation(lag+1)
	}
	if even > 0 || even+odd >= 0 {
		time += even
	}
	count := float64(len(s.Data))
	return count / max(time, 1/math.Log10(count))
}

// autocovariance is the mean over chains. Chains that mix need few lags, for which inner products beat a transform.
func (s *series) autocovariance(lag int) (sum float64) {
	const directLags = 1000
	if lag < directLags {
		for c := range s.Rows {
			sum += kernel.Dot64(s.Row(c)[lag:], s.Row(c))
		}
		return sum / float64(len(s.Data))
	}
	if s.transformed == nil {
		s.transform()
	}
	return s.transformed[lag]
}

func (s *series) transform() {
	size := 2 << bits.Len(uint(s.Cols))
	fft, padded, power := fourier.NewFFT(size), make([]float64, size), make([]complex128, size/2+1)
	for c := range s.Rows {
		copy(padded, s.Row(c))
		for k, v := range fft.Coefficients(nil, padded) {
			power[k] += complex(real(v)*real(v)+imag(v)*imag(v), 0)
		}
	}
	s.transformed = fft.Sequence(nil, power)
	floats.Scale(1/float64(size)/float64(len(s.Data)), s.transformed)
}
