package ordering_test

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A scanner is told only the lines, so the nth time that one comes must be its nth average.
func TestAFixedOrderTakesEveryAverageInTurn(t *testing.T) {
	s := cartesian.Setup{Grid: [2]int{8, 60}, Image: [2]int{8, 60}, Centre: [2]int{4, 30}, Echo: [2]int{0, 8}, Coils: 4, Slices: 1, Averages: 3}
	c := s.Case(cartesian.Span{10, 60})
	for _, policy := range []plugin.Definition{ordering.Learned, ordering.Equispaced, ordering.CentreOut} {
		order := fixture.Must(trial.Make(t, policy, nil, nil).Choose(t.Context(), plugin.ChooseRequest{Case: c, Budget: 150}))
		again := slices.IndexFunc(order, func(action int) bool { return action >= 60 })
		if len(c.Untaken(order)) > 0 || !slices.Equal(s.InTurn(s.Steps(order)), order) || again != 10 {
			t.Errorf("%s takes %v", policy.Info.Name, order)
		}
	}
}
