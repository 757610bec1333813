package round

import (
	"math"

	"github.com/suffice-acq/suffice/sdk/array"
)

// Result holds the "estimate", and as its uncertainty map the samples' "sd": √E|x − Ex|² for each element.
func (a *Acquisition) Result() (array.Bundle, error) {
	samples := a.Posterior.Samples
	var sd array.Array
	var err error
	switch samples.DType() {
	case array.Float32:
		sd, err = spread[float32](samples, 1)
	case array.Complex64:
		sd, err = spread[float32](interleaved(samples, array.Float32), 2)
	case array.Complex128:
		sd, err = spread[float64](interleaved(samples, array.Float64), 2)
	default:
		sd, err = spread[float64](samples, 1)
	}
	if err == nil {
		sd, err = sd.Reshape(samples.Shape()[1:]...)
	}
	return array.Bundle{"estimate": a.Posterior.Estimate, "sd": sd}, err
}

// interleaved copies complex samples as pairs of reals.
func interleaved(samples array.Array, part array.DType) array.Array {
	pairs, _ := array.Zeros(part, samples.Len(), 2*samples.Size()/samples.Len()) // as large as an array that exists
	copy(pairs.Bytes(), samples.Bytes())
	return pairs
}

// spread is the standard deviation along the first axis, of elements that each take up parts numbers.
func spread[F float32 | float64](samples array.Array, parts int) (array.Array, error) {
	values, err := array.Values[F](samples)
	if err != nil {
		return array.Array{}, err
	}
	n := samples.Len()
	width := len(values) / n
	// Sums of differences from the first sample lose nothing to a large mean.
	sums, squares := make([]float64, width), make([]float64, width)
	for i := 1; i < n; i++ {
		for j, v := range values[i*width : (i+1)*width] {
			d := float64(v) - float64(values[j])
			sums[j] += d
			squares[j] += d * d
		}
	}
	sd := make([]F, width/parts)
	for j := range sd {
		total := 0.0
		for k := j * parts; k < (j+1)*parts; k++ {
			total += squares[k] - sums[k]*sums[k]/float64(n)
		}
		sd[j] = F(math.Sqrt(max(total, 0) / float64(max(n-1, 1))))
	}
	return array.New(sd), nil
}
