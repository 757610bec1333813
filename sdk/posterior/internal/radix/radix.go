// Package radix sorts draws. A comparison sort takes longer than the fast samplers do to make them.
package radix

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	digitBits, digits = 11, 2
	// few values are sorted by comparison alone.
	few = 200
)

// Sort sets sorted to the values in ascending order, and the low half of each element of order to the index that it
// came from. It overwrites spare. All four have one length, which is not 0.
//
// It sorts by each value's place in their range, and by comparison where places are equal.
func Sort(sorted, values []float64, order, spare []uint64) {
	low := floats.Min(values)
	scale := (1<<(digitBits*digits) - 1) / (floats.Max(values) - low)
	byPlace := len(values) > few && scale > 0 && scale <= math.MaxFloat64 && !floats.HasNaN(values)
	for i, v := range values {
		if order[i] = uint64(i); byPlace {
			order[i] |= uint64(int64((v-low)*scale)) << 32
		}
	}
	if byPlace {
		distribute(spare, order, 32)
		distribute(order, spare, 32+digitBits)
	}
	for from, to := 0, 1; from < len(values); to++ {
		if to < len(values) && order[to]>>32 == order[from]>>32 {
			continue
		}
		if to > from+1 {
			slices.SortFunc(order[from:to], func(a, b uint64) int { return cmp.Compare(values[uint32(a)], values[uint32(b)]) })
		}
		from = to
	}
	for i, key := range order {
		sorted[i] = values[uint32(key)]
	}
}

// distribute is a stable sort on one digit.
func distribute(dst, keys []uint64, shift uint) {
	var starts [1<<digitBits + 1]int32
	for _, key := range keys {
		starts[key>>shift%(1<<digitBits)+1]++
	}
	for d := range 1 << digitBits {
		starts[d+1] += starts[d]
	}
	for _, key := range keys {
		start := &starts[key>>shift%(1<<digitBits)]
		dst[*start] = key
		*start++
	}
}
