package posterior_test

import (
	"context"
	"fmt"
	"log"

	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// Two pixels, seen by three measurements, under a prior that favours zeros.
func ExampleSample() {
	a, err := operator.Dense(3, 2, []float64{1, 0, 1, 1, 0, 1})
	if err != nil {
		log.Fatal(err)
	}
	problem := posterior.Problem{A: a, Y: []float64{2, 2, 0}, NoiseSD: []float64{0.25}, Prior: posterior.Prior{Family: posterior.Laplace}}
	result, err := posterior.Sample(context.Background(), problem, posterior.Options{Method: posterior.NUTS})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mixed: %v; first pixel: %.0f\n", result.Mixed(), result.Estimate[0])
	fmt.Println("the second may be zero:", result.Draws.Marginal(1).HighestDensity(0.95).Excess(0) <= 0)
	// Output:
	// mixed: true; first pixel: 2
	// the second may be zero: true
}

// An operator that is only a pair of functions: it measures the first of three unknowns.
func ExampleVarianceMap() {
	a := operator.Func(1, 3, func(y, x []float64) { y[0] = x[0] }, func(x, y []float64) { x[0], x[1], x[2] = y[0], 0, 0 })
	problem := posterior.Problem{A: a, Y: []float64{1}, NoiseSD: []float64{0.5}}
	variances, err := posterior.VarianceMap(context.Background(), problem, posterior.VarianceOptions{Method: posterior.LowRank})
	fmt.Printf("%.2f %v\n", variances, err)
	// Output: [0.20 1.00 1.00] <nil>
}
