package design_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/linear/design"
	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func newCase(t *testing.T, b array.Bundle) (plugin.Case, model.Setup) {
	setup := fixture.Must(model.ParseSetup(b))
	return plugin.Case{Setup: setup.Bundle(), Actions: fixture.Must(recorded.Actions(setup.Actions(), b["cost"]))}, setup
}

// criterion is the trace or the log determinant of the posterior covariance, from its definition.
func criterion(t *testing.T, setup model.Setup, actions []int, information bool) float64 {
	var precision, covariance mat.Dense
	if err := precision.Inverse(setup.Covariance()); err != nil {
		t.Fatal(err)
	}
	for _, id := range actions {
		var more mat.Dense
		more.Mul(setup.Whitened(id).T(), setup.Whitened(id))
		precision.Add(&precision, &more)
	}
	if err := covariance.Inverse(&precision); err != nil {
		t.Fatal(err)
	}
	if information {
		return math.Log(mat.Det(&covariance))
	}
	return mat.Trace(&covariance)
}

// This also pins the Version.
func TestEachChoiceIsTheBestPerUnitOfCost(t *testing.T) {
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 0))
		a, cost := make([]complex128, 12*2*3), make([]float64, 12)
		for i := range a {
			a[i], cost[i%12] = complex(rng.NormFloat64(), rng.NormFloat64()), 1+rng.Float64()
		}
		b := array.Bundle{"A": array.New(a, 12, 2, 3), "noise_sd": array.Scalar(1.5), "cost": array.New(cost), "prior_sd": array.New([]float64{0.3, 1, 3})}
		if seed%2 == 1 {
			delete(b, "prior_sd")
			b["prior_cov"] = array.New([]complex128{2, 1i, 0, -1i, 2, 0.5, 0, 0.5, 1}, 3, 3)
		}
		c, setup := newCase(t, b)
		for i, d := range []plugin.Definition{design.Variance, design.Information} {
			taken, budget := []int{3}, 7.0
			chosen := fixture.Must(trial.Make(t, d, nil, nil).Choose(t.Context(), plugin.ChooseRequest{Case: c, Measured: plugin.Measurements{Actions: taken}, Budget: budget}))
			rate := func(id int) float64 {
				return (criterion(t, setup, taken, i == 1) - criterion(t, setup, append(slices.Clone(taken), id), i == 1)) / cost[id]
			}
			for _, id := range chosen {
				for _, other := range c.Untaken(taken) {
					if cost[other] <= budget && rate(other) > rate(id)*(1+1e-6) {
						t.Fatalf("seed %d: after %v, %s %s chose %d over %d", seed, taken, d.Info.Name, d.Info.Version, id, other)
					}
				}
				taken, budget = append(taken, id), budget-cost[id]
			}
			if budget < 0 || len(c.Afford(c.Untaken(nil), taken, budget)) > 0 || d.Info.Version != "1" {
				t.Errorf("seed %d: %s leaves %v of its budget", seed, d.Info.Name, budget)
			}
		}
	}
}

func TestSamplesDrawTheDesignToWhatWasSeen(t *testing.T) {
	c, _ := newCase(t, array.Bundle{"A": array.New([]float64{1, 0, 0, 1}, 2, 2), "noise_sd": array.Scalar(0.1)})
	request := plugin.ChooseRequest{Case: c, Budget: 1, Posterior: plugin.Posterior{Samples: array.New([]float64{0.01, 2, -0.01, -3}, 2, 2)}}
	for covariance, want := range map[string]int{"model": 0, "samples": 1} {
		if got := fixture.Must(trial.Make(t, design.Variance, trial.Settings{"covariance": covariance}, nil).Choose(t.Context(), request)); !slices.Equal(got, []int{want}) {
			t.Errorf("with the covariance of the %s: got %v, want %d", covariance, got, want)
		}
	}
}
