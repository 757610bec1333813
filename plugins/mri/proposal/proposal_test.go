package proposal_test

import (
	"slices"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/proposal"
)

func TestRoundsRiseWithinTheLines(t *testing.T) {
	for _, coils := range []int{1, 4, 8} {
		for _, lines := range []int{1, 2, 9, 90, 368} {
			grid := [2]int{8, lines}
			setup := cartesian.Setup{Grid: grid, Image: grid, Echo: [2]int{0, 8}, Coils: coils, Slices: 1}
			var parsed struct{ Rounds []int }
			if err := yaml.Unmarshal([]byte(proposal.Propose(setup.Case(cartesian.Span{0, lines})).Pipeline), &parsed); err != nil {
				t.Fatal(err)
			}
			rounds := parsed.Rounds
			if rounds[0] < 1 || rounds[len(rounds)-1] > lines || !slices.Equal(slices.Compact(slices.Sorted(slices.Values(rounds))), rounds) {
				t.Errorf("%d coils, %d lines: rounds %v", coils, lines, rounds)
			}
		}
	}
}
