package survey

import (
	"maps"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// unavailable stands, among a survey's levels, for a sensor that was down or was not asked. NaN is one that heard nothing.
var unavailable = math.Inf(-1)

func isLevel(level float64) bool { return level > unavailable }

// What a blank cell may mean.
const (
	blankSilent      = "silent"
	blankUnavailable = "unavailable"
)

// readMarks settles what the blanks mean, and turns the marks for no reading into silence.
func (v *survey) readMarks(s settings) error {
	if s.Blank == "" && !v.long {
		if row := v.firstUnasked(s.Missing); row >= 0 {
			return input.Errorf(`%s:%d: from this row on, many receivers that used to hear are blank. Not asked is not the same as silent: `+
				`give the instrument "blank: unavailable" if they were down or not asked, or "blank: silent" if they listened and heard nothing`, v.path, v.lines[row])
		}
	}
	for _, row := range v.levels {
		for j, level := range row {
			switch {
			case math.IsNaN(level) && s.Blank == blankUnavailable && !v.long:
				row[j] = unavailable
			case slices.Contains(s.Missing, level):
				row[j] = math.NaN()
			}
		}
	}
	return nil
}

// firstUnasked finds where a table goes on with runs that asked only some receivers, or returns -1.
// Such rows have far fewer cells filled than any of the first rows, although the transmitter is as loud as ever.
func (v *survey) firstUnasked(marks []float64) int {
	const least, window = 10, 10
	filled, loudest := make([]float64, len(v.levels)), slices.Repeat([]float64{unavailable}, len(v.levels))
	for r, row := range v.levels {
		for _, level := range row {
			if !math.IsNaN(level) {
				filled[r]++
			}
			if isLevel(level) && !slices.Contains(marks, level) {
				loudest[r] = max(loudest[r], level)
			}
		}
	}
	first := max(len(v.levels)/4, least)
	if len(v.levels) <= first {
		return -1
	}
	fewest := slices.Sorted(slices.Values(filled[:first]))[first/50]
	faint := slices.Sorted(slices.Values(loudest[:first]))[first/10]
	var sparse []int
	for r := first; r < len(v.levels); r++ {
		if filled[r] > 0.6*fewest || loudest[r] < faint || filled[r] == 0 {
			continue
		}
		sparse = append(sparse, r)
		if n := len(sparse); n >= window/2 && r-sparse[n-window/2] < window {
			return sparse[n-window/2]
		}
	}
	return -1
}

// checkMarks refuses a table with a mark for no reading that the settings do not know, since it would pass for a level.
func (v *survey) checkMarks() error {
	if found := placeholders(v.levels); len(found) > 0 {
		return input.Errorf("%s: %v seems to mark no reading, and would be read as a level: leave those cells empty, or list it under the instrument's setting missing",
			v.path, found[0])
	}
	return nil
}

// placeholders finds the values that stand for no reading: whole numbers at the edge of the range that are far more
// frequent than the values next to them, or far away from those.
func placeholders(levels [][]float64) (found []float64) {
	counts, total := map[float64]int{}, 0
	for _, row := range levels {
		for _, level := range row {
			if isLevel(level) {
				counts[level]++
				total++
			}
		}
	}
	values, below := slices.Sorted(maps.Keys(counts)), 0
	for i, value := range values {
		count, beside, gap := counts[value], 0, math.Inf(1)
		for _, other := range values[max(0, i-1):min(len(values), i+2)] {
			if other != value {
				beside, gap = max(beside, counts[other]), min(gap, math.Abs(other-value))
			}
		}
		atEdge := 20*min(below, total-below-count) <= total-count
		frequent := count >= 8 && count > 5*beside && 200*count >= total
		// In a short table, one near receiver may well be far louder than the others.
		implausible := value >= 0 || value <= -150 || total >= 500
		if len(values) > 2 && value == math.Trunc(value) && atEdge && (frequent || gap > 40 && implausible) {
			found = append(found, value)
		}
		below += count
	}
	return found
}
