package ismrmrd

import (
	"cmp"
	"maps"
	"slices"
)

// Stack orders slices by position, given a head for each value of their counter. Siemens' counter follows the
// order of excitation, which is usually interleaved. Slices that are in a row already, or not parallel, stay in that order.
func Stack(places map[uint16]Head) []Head {
	heads := slices.SortedFunc(maps.Values(places), func(a, b Head) int { return cmp.Compare(a.Index.Slice, b.Index.Slice) })
	height := func(h Head) (height float64) {
		for axis, along := range h.SliceDirection {
			height += float64(h.Position[axis]) * float64(along)
		}
		return height
	}
	upwards := func(a, b Head) int { return cmp.Compare(height(a), height(b)) }
	downwards := func(a, b Head) int { return upwards(b, a) }
	tilted := func(h Head) bool { return h.SliceDirection != heads[0].SliceDirection }
	if slices.IsSortedFunc(heads, downwards) || slices.ContainsFunc(heads, tilted) {
		return heads
	}
	return slices.SortedStableFunc(slices.Values(heads), upwards)
}
