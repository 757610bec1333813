package study_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/study"
)

func simulate(ctx context.Context, example string, method posterior.Method, trials int) (study.Report, error) {
	p, nonzero, err := study.Example(example)
	if err != nil {
		return study.Report{}, err
	}
	o := study.Options{Trials: trials, Nonzero: nonzero}
	o.Method, o.Chains = method, 1
	return study.Run(ctx, p, o)
}

func TestTheRightPosteriorIsCalibratedAndContractsAtTheRate(t *testing.T) {
	r, err := simulate(t.Context(), "smooth", posterior.Exact, 150)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range r.Levels {
		if math.Abs(l.Observed-l.Nominal) > 0.035 {
			t.Errorf("%+v", l)
		}
	}
	if math.Abs(r.Exponent-2.0/3) > 0.06 || r.RateExponent != 2.0/3 {
		t.Errorf("the error falls with the exponent %v, and the rate with %v", r.Exponent, r.RateExponent)
	}
}

// The Laplace approximation under-covers the scatterers of a sparse scene, and a conformal margin repairs that.
func ExampleRun() {
	r, err := simulate(context.Background(), "sparse", posterior.AtMode, 400)
	if err != nil {
		fmt.Println(err)
		return
	}
	l := r.Levels[8]
	fmt.Printf("nominal %.1f; observed under half: %v; repaired %.1f\n", l.Nominal, l.Observed < 0.5, l.Conformal)
	// Output: nominal 0.9; observed under half: true; repaired 0.9
}
