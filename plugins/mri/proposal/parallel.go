package proposal

import (
	"context"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// accelerations are those of the parallel imaging that sites use already, with which a proposal is compared.
var accelerations = []struct {
	name  string
	every int
}{{"twofold", 2}, {"threefold", 3}}

// parallelLines is every so many lines and the centre: 24 lines as is usual, or a quarter of a small matrix.
func parallelLines(c plugin.Case, centre, every int) []int {
	half := min(24, len(c.Actions)/4) / 2
	return slices.DeleteFunc(c.Untaken(nil), func(line int) bool {
		k := line - centre
		inCentre := -half <= k && k < half
		return !inCentre && k%every != 0
	})
}

// playParallel judges what the sampler makes of each acceleration.
func (p *player) playParallel(ctx context.Context, source plugin.Source, labelled round.LabelledCase) (rungs []rung, err error) {
	setup, err := cartesian.SetupOf(labelled.Case)
	if err != nil {
		return nil, err
	}
	for _, acceleration := range accelerations {
		a := &round.Acquisition{Case: labelled.Case}
		lines := parallelLines(a.Case, setup.Centre[1], acceleration.every)
		if a.Measured, err = p.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: lines}); err != nil {
			return nil, err
		}
		if err := p.Sample(ctx, a); err != nil {
			return nil, err
		}
		scores, err := p.Accuracy(ctx, a.Case, a.Posterior.Estimate, labelled.Truth)
		if err != nil {
			return nil, err
		}
		rungs = append(rungs, rung{a.Cost(), scores})
	}
	return rungs, nil
}

func (f findings) parallelSummary() (text string) {
	for i, acceleration := range accelerations {
		lines, met := 0.0, 0
		for _, p := range f.pilots {
			lines = max(lines, p.parallel[i].lines)
			if p.parallel[i].meets(f.targets) {
				met++
			}
		}
		text += fmt.Sprintf("\nFixed %s parallel imaging takes %v lines, and with this sampler met them in %d of %d.", acceleration.name, lines, met, len(f.pilots))
	}
	return text
}
