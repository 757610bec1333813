package round

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/parallel"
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
	const piece = 4096 // elements, so that their sums stay in the cache
	n := samples.Len()
	width := len(values) / n
	sd := make([]F, width/parts)
	parallel.For((len(sd)+piece-1)/piece, func(p int) {
		from, to := p*piece, min((p+1)*piece, len(sd))
		// Sums of differences from the first sample lose nothing to a large mean.
		first := values[from*parts : to*parts]
		sums, squares := make([]float64, len(first)), make([]float64, len(first))
		for i := 1; i < n; i++ {
			for j, v := range values[i*width+from*parts:][:len(first)] {
				d := float64(v) - float64(first[j])
				sums[j] += d
				squares[j] += d * d
			}
		}
		for j := range to - from {
			total := 0.0
			for k := j * parts; k < (j+1)*parts; k++ {
				total += squares[k] - sums[k]*sums[k]/float64(n)
			}
			sd[from+j] = F(math.Sqrt(max(total, 0) / float64(max(n-1, 1))))
		}
	})
	return array.New(sd), nil
}
