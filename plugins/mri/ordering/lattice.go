package ordering

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// lattice takes a central square of a 3-D scan, with so many lines on a side, and then the others at an even density.
func lattice(lines []int, s cartesian.Setup, side int) []int {
	return sortedBy(lines, func(line int) float64 {
		phase, partition := s.Frequency(line)
		if -side/2 <= min(phase, partition) && max(phase, partition) < side-side/2 {
			return -1 / (1 + radius(s, line))
		}
		return dither(s, line)
	})
}

// dither gives each line a level from 0 to 1, such that the lines below any level lie evenly, on a sheared lattice.
// It is the R2 sequence, whose steps are the inverse powers of the plastic number.
func dither(s cartesian.Setup, line int) float64 {
	const plastic = 1.324717957244746
	phase, partition := s.Frequency(line)
	level := float64(phase)/(plastic*plastic) + float64(partition)/plastic
	return level - math.Floor(level)
}
