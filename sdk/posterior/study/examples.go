package study

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// Example is a ready problem, and how many elements of its truths are not zero (0 if they come from the prior).
//
//	smooth  200 Fourier coefficients of a signal with β = 1, each measured once; the prior is the right one
//	sparse  5 scatterers among 100 cells, from 40 random measurements, under a Laplace prior
func Example(name string) (p posterior.Problem, nonzero int, err error) {
	switch name {
	case "smooth":
		const n = 200
		ones, scale := make(operator.Diagonal, n), make([]float64, n)
		for j := range n {
			ones[j], scale[j] = 1, math.Pow(float64(j+1), -1.5)
		}
		return posterior.Problem{A: ones, Y: make([]float64, n), NoiseSD: []float64{0.01}, Prior: posterior.Prior{Scale: scale}}, 0, nil
	case "sparse":
		const rows, cols, noise = 40, 100, 0.1
		elements := dense.Normal(make([]float64, rows*cols), rand.New(rand.NewPCG(1, 1)))
		floats.Scale(1/math.Sqrt(rows), elements)
		p.A, err = operator.Dense(rows, cols, elements)
		p.Y, p.NoiseSD = make([]float64, rows), []float64{noise}
		// With this scale the mode is the LASSO at the universal threshold.
		p.Prior = posterior.Prior{Family: posterior.Laplace, Scale: []float64{noise / math.Sqrt(2*math.Log(cols))}}
		return p, 5, err
	}
	return p, 0, input.Unknown("example", name, []string{"smooth", "sparse"})
}
