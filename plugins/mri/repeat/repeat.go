// Package repeat checks that a subject kept still, by measuring one line of k-space again during the scan.
//
// A repeated line is no action of the case. A scanner takes it on top of the policy's order, the link compares it with
// the first copy and drops it, and a sampler never sees it. So a calibration by replay still serves the scan.
package repeat

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// Order is the order in which a scanner takes the lines of these rounds. One line of the first round moves to the
// front, and comes again just before the last line of some rounds: of the first that can afford it, and then whenever
// the scan has grown by a quarter. A round is never complete before its repeat, so the link need not wait for one.
// At the end of every round the repeats are at most a tenth of the lines.
//
// A 3-D scan repeats a line on each phase axis, since one line is blind to a shift at right angles to it. It has so
// many lines that it does that in every round. A scan in shots repeats its whole first train, to keep each line at its echo.
func Order(rounds [][]int, s cartesian.Setup) []int {
	const linesPerRepeat = 10
	if len(rounds) == 0 || len(rounds[0]) < 3 {
		return slices.Concat(rounds...)
	}
	repeated, growth := choose(rounds[0], s), 1.25
	if s.Is3D() {
		growth = 1
	}
	if s.Train > 0 {
		repeated = s.Shots(rounds[0])[0]
	}
	order := slices.Clone(repeated)
	lines, repeats, linesAtRepeat := 0, 0, 0
	for _, round := range rounds {
		lines += len(round)
		order = append(order, slices.DeleteFunc(slices.Clone(round), func(line int) bool { return slices.Contains(repeated, line) })...)
		affordable := (repeats+len(repeated))*linesPerRepeat <= lines
		due := float64(lines) >= growth*float64(linesAtRepeat)
		if affordable && due && len(round) > 0 {
			shots := s.Shots(round)
			order = slices.Insert(order, len(order)-len(shots[len(shots)-1]), repeated...)
			repeats, linesAtRepeat = repeats+len(repeated), lines
		}
	}
	return order
}

// best is how many steps from the centre a repeated line should lie.
const best = 6

// choose takes, for each phase axis, a line near enough to the centre to be strong, and far enough out to show a shift
// along that axis, which turns line k by 2π·k·shift / (field of view).
func choose(lines []int, s cartesian.Setup) []int {
	nearest := func(wanted [2]int) int {
		miss := func(line int) (sum int) {
			phase, partition := s.Frequency(line)
			for axis, k := range [2]int{max(phase, -phase), max(partition, -partition)} {
				sum += max(k-wanted[axis], 2*(wanted[axis]-k))
			}
			return sum
		}
		return slices.MinFunc(lines, func(a, b int) int { return cmp.Compare(miss(a), miss(b)) })
	}
	if !s.Is3D() {
		return []int{nearest([2]int{best, 0})}
	}
	across := min(int(math.Ceil(best*s.SlabOverPhase())), best)
	return slices.Compact([]int{nearest([2]int{best, 0}), nearest([2]int{0, across})})
}

// Tolerance is the change that a still subject may show, from pulsation and the scanner's drift. A shift of 0.6 mm
// in a field of view of 220 mm gives about as much.
const Tolerance = 0.1

// Check compares two copies of a line, each of shape (slice, coil, readout), and says so if they differ by more than
// noise and [Tolerance] allow.
func Check(line int, first, again []complex64, readout int) error {
	if err := checkChange(line, Change(first, again, readout), Tolerance); err != nil {
		return err
	}
	if slope(first, again, readout) > slopeTolerance {
		return fmt.Errorf("line %d had shifted along the readout when it was measured again, so the subject moved", line)
	}
	return nil
}

// CheckAverages is [Check] for two averages of any line, which lies k steps from the centre. Flow and the least motion
// change an outer line more, so its tolerance grows with k, which keeps it that of the same shift.
func CheckAverages(line, k int, first, again []complex64, readout int) error {
	const central = 8
	if k = max(k, -k); k > central {
		return checkChange(line, Change(first, again, readout), Tolerance*float64(k)/best)
	}
	return Check(line, first, again, readout)
}

func checkChange(line int, change, tolerance float64) error {
	if change > tolerance {
		return fmt.Errorf("line %d had changed by %.0f %% when it was measured again, so the subject moved or a coil failed", line, 100*change)
	}
	return nil
}

// Change is a lower limit on ‖again − first‖ / ‖first‖ without the noise. The half of the readout around the echo
// shows the change, and the other half shows the noise.
func Change(first, again []complex64, readout int) float64 {
	const standardErrors = 8
	type point struct{ power, difference float64 }
	points := make([]point, readout)
	for i, v := range first {
		a, b := complex128(v), complex128(again[i])
		points[i%readout].power += (math.Pow(cmplx.Abs(a), 2) + math.Pow(cmplx.Abs(b), 2)) / 2
		points[i%readout].difference += math.Pow(cmplx.Abs(a-b), 2)
	}
	points = slices.DeleteFunc(points, func(p point) bool { return p.power == 0 }) // beyond a partial echo
	if len(points) < 2 {
		return 0
	}
	echo := 0
	for i, p := range points {
		if p.power > points[echo].power {
			echo = i
		}
	}
	count := len(points) / 2
	start := min(max(echo-count/2, 0), len(points)-count)
	mean := func(some []point) (m point) {
		for _, p := range some {
			m.power += p.power / float64(len(some))
			m.difference += p.difference / float64(len(some))
		}
		return m
	}
	far := slices.Concat(points[:start], points[start+count:])
	strong, weak := mean(points[start:][:count]), mean(far)
	// Noise that coils share leaves few independent values, so only the points of the readout count as such.
	noise := weak.difference * (1 + standardErrors/math.Sqrt(float64(count)))
	return math.Sqrt(max(strong.difference-noise, 0) / strong.power)
}
