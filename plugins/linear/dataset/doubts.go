package dataset

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/posterior"
)

// doubts says, a line each, where the first case of a file is far from what its setup claims. The bounds would
// hold all the same, but so loosely that a user would wonder why.
func doubts(setup model.Setup, file *recorded.File) (lines string) {
	const far = 4
	truth, err := file.Truth(0)
	if err != nil {
		return ""
	}
	x, _ := model.Reals(truth.Value)
	arrays, _ := setup.Problem(plugin.Measurements{Actions: file.Case.Untaken(nil), Values: array.Bundle{"y": file.Values["y"].Row(0)}})
	p, err := posterior.ParseProblem(arrays)
	if err != nil {
		return ""
	}
	if misfit := p.Misfit(x); misfit > far {
		lines += fmt.Sprintf("\nIn the first case, y - Ax is %.3g times noise_sd: check A, noise_sd and the order of the cases.", misfit)
	}
	if size := floats.Distance(x, p.Prior.Mean, 2) / math.Sqrt(setup.PriorVariance()); size > far || size < 1.0/(far*far) {
		lines += fmt.Sprintf("\nIn the first case, x lies %.3g prior sd from the prior's mean: a fitting prior_mean and prior_sd would save measurements.", size)
	}
	return lines
}
