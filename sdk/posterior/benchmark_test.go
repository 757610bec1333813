package posterior_test

import (
	"fmt"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// BenchmarkVarianceMap takes 20 probes, for an operator that blurs over three unknowns and keeps every second result.
func BenchmarkVarianceMap(b *testing.B) {
	blur := func(y, x []float64) {
		for i := range y {
			y[i] = x[2*i]/4 + x[2*i+1]/2 + x[2*i+2]/4
		}
	}
	adjoint := func(x, y []float64) {
		clear(x)
		for i, v := range y {
			x[2*i], x[2*i+1], x[2*i+2] = x[2*i]+v/4, v/2, v/4
		}
	}
	for _, n := range []int{250_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			p := posterior.Problem{A: operator.Func(n/2-1, n, blur, adjoint), Y: make([]float64, n/2-1), NoiseSD: []float64{0.1}}
			for b.Loop() {
				fixture.Must(posterior.VarianceMap(b.Context(), p, posterior.VarianceOptions{Method: posterior.Hutchinson, Count: 20}))
			}
		})
	}
}
