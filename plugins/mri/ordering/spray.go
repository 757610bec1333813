package ordering

import (
	"cmp"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// A spray orders the lines of a 3-D scan so that, however many are taken, they are evenly spread at a density that
// falls with this power of their frequency. Where that density reaches 1, about the centre, it leaves no gaps.
type spray float64

func (power spray) order(lines []int, s cartesian.Setup) []int {
	return sortedBy(lines, func(line int) float64 { return dither(s, line) * math.Pow(radius(s, line), float64(power)) })
}

// dither gives each line a level from 0 to 1, such that the lines below any level lie evenly, on a sheared lattice.
// It is the R2 sequence, whose steps are the inverse powers of the plastic number. The mirror image of a low level is
// a high one, which suits an image with a smooth phase: that says nearly the same in both.
func dither(s cartesian.Setup, line int) float64 {
	const plastic = 1.324717957244746
	phase, partition := s.Frequency(line)
	level := float64(phase)/(plastic*plastic) + float64(partition)/plastic
	return level - math.Floor(level)
}

// radius is a line's frequency, in steps of the phase axis.
func radius(s cartesian.Setup, line int) float64 {
	phase, partition := s.Frequency(line)
	return math.Hypot(float64(phase), float64(partition)/s.SlabOverPhase())
}

// sortedBy orders lines by a key, and those with the same key by their number.
func sortedBy(lines []int, key func(line int) float64) []int {
	keys := make(map[int]float64, len(lines))
	for _, line := range lines {
		keys[line] = key(line)
	}
	slices.SortFunc(lines, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
	return lines
}

// lattice takes a central square with so many lines on a side, and then the others at an even density.
func lattice(lines []int, s cartesian.Setup, side int) []int {
	return sortedBy(lines, func(line int) float64 {
		phase, partition := s.Frequency(line)
		if -side/2 <= min(phase, partition) && max(phase, partition) < side-side/2 {
			return -1 / (1 + radius(s, line))
		}
		return dither(s, line)
	})
}
