package proposal

import (
	"context"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// An acceleration of parallel imaging takes every so many lines of the phase axis, in every so many partitions.
type acceleration struct {
	name              string
	phase, partitions int
}

// accelerations are those that sites use already, with which a proposal is compared.
func accelerations(s cartesian.Setup) []acceleration {
	if s.Is3D() {
		return []acceleration{{"fourfold", 2, 2}, {"sixfold", 3, 2}}
	}
	return []acceleration{{"twofold", 2, 1}, {"threefold", 3, 1}}
}

// lines also has the centre: 24 lines along each axis as is usual, or a quarter of a small matrix. As in CAIPIRINHA,
// the lines move on by one from each measured partition to the next.
func (a acceleration) lines(c plugin.Case, s cartesian.Setup) []int {
	central := func(k, length int) bool {
		half := min(24, length/4) / 2
		return -half <= k && k < half
	}
	all := c.Untaken(nil)
	phases := s.Phases(all).Len()
	return slices.DeleteFunc(all, func(line int) bool {
		phase, partition := s.Frequency(line)
		inCentre := central(phase, phases) && (partition == 0 || central(partition, s.Partitions().Len()))
		onLattice := partition%a.partitions == 0 && (phase-partition/a.partitions)%a.phase == 0
		return !inCentre && !onLattice
	})
}

// playParallel judges what the sampler makes of each acceleration.
func (p *player) playParallel(ctx context.Context, source plugin.Source, labelled round.LabelledCase, setup cartesian.Setup) (rungs []rung, err error) {
	for _, acceleration := range accelerations(setup) {
		a := &round.Acquisition{Case: labelled.Case}
		lines := acceleration.lines(a.Case, setup)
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
	for i, acceleration := range accelerations(f.setup) {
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
