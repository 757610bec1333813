package model_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/posterior"
)

// Policies build the posterior from Whitened and Covariance, and the sampler from Problem.
func TestPoliciesAndTheSamplerSeeOnePosterior(t *testing.T) {
	s := fixture.Must(model.ParseSetup(array.Bundle{
		"A":        array.New([]complex128{1, 2i, 0, 0, 3, 1 - 1i, 1i, 2}, 2, 2, 2),
		"noise_sd": array.New([]float64{9, 0.5}), "prior_cov": array.New([]complex128{2, 1i, -1i, 3}, 2, 2),
	}))
	var want, gain mat.Dense
	fixture.Must(0, want.Inverse(s.Covariance()))
	gain.Mul(s.Whitened(1).T(), s.Whitened(1))
	gain.Add(&gain, &want)
	fixture.Must(0, want.Inverse(&gain))
	arrays := fixture.Must(s.Problem(plugin.Measurements{Actions: []int{1}, Values: array.Bundle{"y": array.New([]complex128{1, 1}, 1, 2)}}))
	_, got, err := posterior.Moments(t.Context(), fixture.Must(posterior.ParseProblem(arrays)))
	if err != nil || !mat.EqualApprox(got, &want, 1e-12) {
		t.Errorf("got %v, want %v; error %v", got, want, err)
	}
	if again := fixture.Must(model.ParseSetup(s.Bundle())); again.Bundle().Digest() != s.Bundle().Digest() {
		t.Error("the setup changed on its way through a bundle")
	}
	if _, err := s.Problem(plugin.Measurements{Actions: []int{2}}); !input.IsError(err) {
		t.Errorf("an unknown action gave %v", err)
	}
}

func TestBadSetupsAreRefused(t *testing.T) {
	a, one := array.New([]float64{1, 2, 3, 4, 5, 6}, 3, 2), array.Scalar(1.0)
	for want, b := range map[string]array.Bundle{
		"no array for A":    {"noise_sd": one},
		"no noise_sd":       {"A": a},
		"must be positive":  {"A": a, "noise_sd": array.Scalar(0.0)},
		"one value or":      {"A": a, "noise_sd": array.New([]float64{1, 1})},
		"is not finite":     {"A": a, "noise_sd": one, "prior_mean": array.Scalar(math.NaN())},
		"keep one":          {"A": a, "noise_sd": one, "prior_sd": one, "prior_cov": one},
		"where shape [2 2]": {"A": a, "noise_sd": one, "prior_cov": one},
	} {
		if _, err := model.ParseSetup(b); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
