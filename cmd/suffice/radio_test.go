package main

import (
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/array"
)

// campus FILE GROUPS SEED writes a survey, two rows to a group.
func campus() {
	groups, seed := fixture.Must(strconv.Atoi(os.Args[2])), fixture.Must(strconv.ParseUint(os.Args[3], 10, 64))
	if err := survey.NewCampus(1000, 1).Write(os.Args[1], groups, 2, seed); err != nil {
		panic(err)
	}
}

// truths FILE CASES SEED writes linear cases of two unknowns, without their measurements.
func truths() {
	cases, seed := fixture.Must(strconv.Atoi(os.Args[2])), fixture.Must(strconv.ParseUint(os.Args[3], 10, 64))
	rng, x := rand.New(rand.NewPCG(seed, 0)), make([]float64, 2*cases)
	for i := range x {
		x[i] = 1 + rng.Float64()
	}
	a := array.New([]float64{1, 0, 0, 1, 1, 1, 1, -1}, 4, 2)
	if err := array.SaveBundle(os.Args[1], array.Bundle{"A": a, "noise_sd": array.Scalar(0.01), "x": array.New(x, cases, 2)}); err != nil {
		panic(err)
	}
}

// problem FILE writes the problem that docs/sampling.md writes with NumPy.
func problem() {
	b := array.Bundle{"A": array.New([]int64{1, 0, 1, 1, 0, 1}, 3, 2), "y": array.Ints(2, 2, 0), "noise_sd": array.Scalar(0.25)}
	if err := array.SaveBundle(os.Args[1], b); err != nil {
		panic(err)
	}
}
