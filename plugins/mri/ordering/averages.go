package ordering

import (
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// passLag is the share of one pass through the lines that is taken before the next pass begins. From there on a second
// average of a central line is worth more than a first of an outer one, which is mostly noise.
const passLag = 0.6

// withAverages turns an order of the lines into one of all their averages. Later passes go outwards from the centre.
// Until the second begins, every tenth action repeats an early line, which lets a scanner's link see motion.
func withAverages(order []int, s cartesian.Setup) []int {
	const linesPerCheck = 10
	if s.Averages == 0 {
		return order
	}
	lag, when := passLag*float64(len(order)), map[int]float64{}
	for rank, line := range order {
		when[line] = float64(rank)
	}
	for rank, line := range outwards(slices.Clone(order), s) {
		for average := 1; average < s.Averages; average++ {
			when[s.Action(line, average)] = float64(average)*lag + float64(rank)
		}
	}
	for check := 1; float64(check*linesPerCheck) < lag; check++ {
		when[s.Action(order[2*check], 1)] = float64(check*linesPerCheck) - 0.5
	}
	return s.InTurn(linesOf(sortedBy(s.InEveryPass(order), func(action int) float64 { return when[action] }), s))
}

func linesOf(actions []int, s cartesian.Setup) []int {
	lines := make([]int, len(actions))
	for i, action := range actions {
		lines[i], _ = s.Split(action)
	}
	return lines
}
