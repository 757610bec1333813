package policy

import (
	"math"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Design is a model's opinion of what its actions are worth.
type Design interface {
	// Gain is what taking the action is expected to bring, given all that was measured or planned. It is not negative.
	Gain(id int) float64
	// Plan says that the action will be taken, so that its likes are worth less.
	Plan(id int)
}

// Greedy fills the round's budget, one action at a time, with the one of greatest gain per unit of cost.
// Ties go to the earlier action of the case.
func Greedy(request plugin.ChooseRequest, design Design) []int {
	taken := make(map[int]bool, len(request.Measured.Actions))
	for _, id := range request.Measured.Actions {
		taken[id] = true
	}
	chosen, budget := []int{}, request.Budget+plugin.CostTolerance
	for {
		best, bestRate := -1, math.Inf(-1)
		for i, a := range request.Case.Actions {
			if taken[a.ID] || a.Unavailable || a.Cost > budget {
				continue
			}
			// Planning can be costly, so it waits until another action is known to fit.
			if best < 0 && len(chosen) > 0 {
				design.Plan(chosen[len(chosen)-1])
			}
			if rate := design.Gain(a.ID) / a.Cost; best < 0 || rate > bestRate {
				best, bestRate = i, rate
			}
		}
		if best < 0 {
			return chosen
		}
		a := request.Case.Actions[best]
		chosen, taken[a.ID], budget = append(chosen, a.ID), true, budget-a.Cost
	}
}
