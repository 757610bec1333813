package ordering

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// A sweep goes outwards from the centre in growing steps, and changes sides at each. An image with a smooth phase
// says nearly the same in a line and in its mirror image, so far out the two sides interleave. Near the centre
// they take the same lines, which that phase and the coil maps need.
type sweep struct {
	step  float64 // the first on either side, in lines; up to 1 leaves no gaps
	count float64 // of the lines taken by the time it reaches the edge
}

// order lists all lines: those of the sweep, and then the others as they fill the gaps that matter most.
func (s sweep) order(lines []int, setup cartesian.Setup) []int {
	lines, centre := outwards(lines, setup), setup.Centre[1]
	if len(lines) == 0 {
		return nil
	}
	edge := float64(distance(lines[len(lines)-1], centre))
	rate, taken := s.growth(edge), 1
	for i, side := 0, 1; float64(i+1) < s.count && taken < len(lines); i, side = i+1, -side {
		pair := float64(i / 2)
		reach := int(math.Round(min(s.distance(pair-float64(side)*min(pair/4, 1)/4, rate), edge)))
		// A side that partial Fourier has cut short leaves its turn to the other.
		next := slices.IndexFunc(lines[taken:], func(line int) bool { return side*(line-centre) >= reach })
		if next < 0 {
			next = slices.IndexFunc(lines[taken:], func(line int) bool { return distance(line, centre) >= reach })
		}
		if next >= 0 {
			line := lines[taken+next]
			copy(lines[taken+1:], lines[taken:taken+next])
			lines[taken], taken = line, taken+1
		}
	}
	return fill(lines, taken, func(line int) float64 { return math.Pow(float64(1+distance(line, centre)), -0.4) })
}

// distance is how far out a pair of lines lies, if steps grow at the given rate.
func (s sweep) distance(pair, rate float64) float64 { return 1 + s.step*math.Expm1(rate*pair)/rate }

// growth is the rate at which the sweep ends at the edge, or nearly 0 if its steps need not grow.
func (s sweep) growth(edge float64) float64 {
	low, high := 1e-6, 10.0
	for range 50 {
		if rate := (low + high) / 2; s.distance(s.count/2-1, rate) > edge {
			high = rate
		} else {
			low = rate
		}
	}
	return low
}

// fill keeps the first lines in place, and follows them each time with the one whose distance from all before it,
// times its weight, is greatest. The ends of k-space count as taken: an outermost line would fill only half a gap.
func fill(lines []int, keep int, weight func(line int) float64) []int {
	type candidate struct {
		line, gap int
		weight    float64
	}
	all := make([]candidate, len(lines))
	for i, line := range lines {
		all[i] = candidate{line, 1 + min(line-slices.Min(lines), slices.Max(lines)-line), weight(line)}
	}
	for i := range all {
		for j := i + 1; j < len(all) && i >= keep; j++ {
			if float64(all[j].gap)*all[j].weight > float64(all[i].gap)*all[i].weight {
				all[i], all[j] = all[j], all[i]
			}
		}
		lines[i] = all[i].line
		for j := i + 1; j < len(all); j++ {
			all[j].gap = min(all[j].gap, distance(all[j].line, lines[i]))
		}
	}
	return lines
}
