package plugin

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// ShotPosition names an array of Setup for a device that takes its actions in shots, as an MRI scanner does in echo
// trains. By action ID it has the position, from 0, at which the action must come within a shot.
// A policy is then asked to rank all the actions, and each round takes whole shots of those that it prefers.
const ShotPosition = "shot_position"

// ShotUnit is the Unit of a case with shots whose cost is their number, however full each is. Its rounds are in shots too.
const ShotUnit = "shots"

// CountingShots is the case with its cost in shots, if its Unit is [ShotUnit].
func (c Case) CountingShots() Case {
	positions, err := array.Get[int64](c.Setup, ShotPosition, array.Any)
	if err != nil || c.Unit != ShotUnit {
		return c
	}
	c.ShotPositions = make([]int, len(positions))
	for id, position := range positions {
		c.ShotPositions[id] = int(position)
	}
	return c
}

// countShots is the fewest shots that hold the actions: as many as come at the busiest position.
func (c Case) countShots(ids []int) float64 {
	counts, most := map[int]int{}, 0
	for id := range set(ids) {
		if id >= 0 && id < len(c.ShotPositions) {
			counts[c.ShotPositions[id]]++
			most = max(most, counts[c.ShotPositions[id]])
		}
	}
	return float64(most)
}

// ShotSize is the number of actions in a full shot; 0 if the case has no shots.
func (c Case) ShotSize() int { return len(c.byPosition(nil, nil)) }

// Shots takes as many whole shots as the budget allows, each of the most preferred untaken action at every position.
// A position that has run out is left out of the shot.
func (c Case) Shots(preferred, taken []int, budget float64) []int {
	queues, chosen := c.byPosition(preferred, taken), []int{}
	for n := 0; ; n++ {
		var shot []int
		for _, queue := range queues {
			if n < len(queue) {
				shot = append(shot, queue[n])
			}
		}
		budget -= c.Cost(shot)
		if len(shot) == 0 || budget < -CostTolerance {
			return chosen
		}
		chosen = append(chosen, shot...)
	}
}

// byPosition lists the untaken actions of each position that has any, the preferred ones first.
func (c Case) byPosition(preferred, taken []int) [][]int {
	positions, err := array.Get[int64](c.Setup, ShotPosition, array.Any)
	if err != nil {
		return nil
	}
	queues, listed := make([][]int, len(positions)), set(taken)
	for _, id := range slices.Concat(preferred, c.Untaken(nil)) {
		if listed[id] || id < 0 || id >= len(positions) {
			continue
		}
		position := min(max(int(positions[id]), 0), len(queues)-1)
		queues[position], listed[id] = append(queues[position], id), true
	}
	return slices.DeleteFunc(queues, func(queue []int) bool { return queue == nil })
}
