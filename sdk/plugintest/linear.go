package plugintest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The problem with a known answer. Its prior is neither centred nor of unit spread and its noise is uneven, so that a
// sampler which overlooks one of them shows it.
const (
	unknowns      = 4
	linearActions = 12
	linearCases   = 24
)

// LinearModel is the model of the suite's own cases.
const LinearModel = "linear/v1"

var (
	priorMean = []float64{1, -2, 0, 0.5}
	priorSD   = []float64{2, 0.5, 1, 0.25}
)

// LinearExamples makes cases of the model linear/v1 that share one setup, with truths drawn from its prior.
func LinearExamples(count int) []plugin.Example {
	rng := rand.New(rand.NewPCG(1, 2))
	a, noise := make([]float64, linearActions*unknowns), make([]float64, linearActions)
	c := plugin.Case{Model: LinearModel, Shape: []int{unknowns}, Geometry: fmt.Sprintf("%d real unknowns, %dx1 rows", unknowns, linearActions)}
	for i := range a {
		a[i] = rng.NormFloat64()
	}
	for i := range noise {
		noise[i], c.Actions = 0.2+0.1*float64(i%3), append(c.Actions, plugin.Action{ID: i, Cost: 1})
	}
	c.Setup = array.Bundle{
		"A": array.New(a, linearActions, 1, unknowns), "noise_sd": array.New(noise, linearActions, 1),
		"prior_mean": array.New(priorMean), "prior_sd": array.New(priorSD),
	}
	examples := make([]plugin.Example, count)
	for n := range examples {
		x, y := make([]float64, unknowns), make([]float64, linearActions)
		for j := range x {
			x[j] = priorMean[j] + priorSD[j]*rng.NormFloat64()
		}
		for i := range y {
			y[i] = dot(a[i*unknowns:][:unknowns], x) + noise[i]*rng.NormFloat64()
		}
		measured := plugin.Measurements{Actions: c.Untaken(nil), Values: array.Bundle{"y": array.New(y, linearActions, 1)}}
		examples[n] = plugin.Example{Case: c, Group: fmt.Sprint(n), Measured: measured, Truth: plugin.Truth{Value: array.New(x)}}
	}
	return examples
}

type gaussian struct {
	mean       []float64
	covariance [unknowns][unknowns]float64
}

// exactPosterior conditions the prior on one row a at a time: with g = Σa and v = aᵀg + σ²,
// the mean moves by g(y − aᵀm)/v and Σ loses ggᵀ/v. It also returns the rows.
func exactPosterior(c plugin.Case, m plugin.Measurements) (p gaussian, rows [][]float64) {
	p.mean = slices.Clone(priorMean)
	for j, sd := range priorSD {
		p.covariance[j][j] = sd * sd
	}
	a, _ := array.Get[float64](c.Setup, "A")
	noise, _ := array.Get[float64](c.Setup, "noise_sd")
	y, _ := array.Get[float64](m.Values, "y")
	for n, id := range m.Actions {
		row := a[id*unknowns:][:unknowns]
		g := p.times(row)
		v, surprise := dot(row, g)+noise[id]*noise[id], y[n]-dot(row, p.mean)
		for i := range g {
			p.mean[i] += g[i] * surprise / v
			for j := range g {
				p.covariance[i][j] -= g[i] * g[j] / v
			}
		}
		rows = append(rows, row)
	}
	return p, rows
}

// times is Σu.
func (p gaussian) times(u []float64) []float64 {
	product := make([]float64, unknowns)
	for i := range product {
		product[i] = dot(p.covariance[i][:], u)
	}
	return product
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
