package split

import (
	"cmp"
	"slices"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// periods is how many times the sides take turns. With one, a change of season would fall wholly on one side.
const periods = 3

// byTime sorts groups by their first case. It reports false, and changes nothing, unless the cases have times and
// most groups end before the next but one begins: groups that are visited again and again form no blocks of time.
func byTime(groups []string, recordings []plugin.Recording) bool {
	if !slices.ContainsFunc(recordings, func(r plugin.Recording) bool { return r.Time != recordings[0].Time }) {
		return false
	}
	first, last := map[string]float64{}, map[string]float64{}
	for _, r := range recordings {
		if _, known := first[r.Group]; !known {
			first[r.Group], last[r.Group] = r.Time, r.Time
		}
		first[r.Group], last[r.Group] = min(first[r.Group], r.Time), max(last[r.Group], r.Time)
	}
	sorted := slices.SortedStableFunc(slices.Values(groups), func(a, b string) int { return cmp.Compare(first[a], first[b]) })
	overlapping := 0
	for i := 2; i < len(sorted); i++ {
		if last[sorted[i-2]] > first[sorted[i]] {
			overlapping++
		}
	}
	if 2*overlapping > len(sorted) {
		return false
	}
	copy(groups, sorted)
	return true
}

// inBlocks rearranges groups that are in time order, so that the first training and the next tuning of them are
// contiguous blocks of time. In each period the earliest train, the next tune and the latest calibrate. So a case
// is calibrated on a model that has not seen its neighbours in time, as in use.
func inBlocks(groups []string, training, tuning int) []string {
	sizes := []int{training, tuning, len(groups) - training - tuning}
	sides := make([][]string, len(sizes))
	for period := range periods {
		for side, size := range sizes {
			n := size*(period+1)/periods - len(sides[side])
			sides[side], groups = append(sides[side], groups[:n]...), groups[n:]
		}
	}
	return slices.Concat(sides...)
}
