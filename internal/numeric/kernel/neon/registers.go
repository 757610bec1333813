package main

import (
	"errors"
	"maps"
	"math/bits"
	"slices"
)

// registers is how many NEON has. The two numbers after them stand for temporaries, until those are given a place.
const registers = 32

// temporary is a vector that lasts as long as one AVX2 instruction.
func temporary(halves int) vector { return vector{registers, registers + 1}[:halves] }

// A set has a bit for each of its registers.
type set uint64

func setOf(members []int) (s set) {
	for _, r := range members {
		s |= 1 << r
	}
	return s
}

// propagateCopies makes instructions read an original in place of its copy, so that most copies become dead code.
func propagateCopies(code []instruction) {
	original := map[int]int{}
	for _, in := range code {
		if in.label != "" {
			clear(original)
		}
		for i, r := range in.reads {
			if from, copied := original[r]; copied {
				in.reads[i] = from
			}
		}
		maps.DeleteFunc(original, func(to, from int) bool { return slices.Contains(in.writes, to) || slices.Contains(in.writes, from) })
		if in.format == copyFormat && in.reads[0] < registers {
			original[in.writes[0]] = in.reads[0]
		}
	}
}

// liveAfter is, for each instruction, the registers whose values may be read later.
func liveAfter(code []instruction) []set {
	after, atLabel := make([]set, len(code)), map[string]set{}
	for changed := true; changed; {
		changed = false
		var live set
		for i, in := range slices.Backward(code) {
			live |= atLabel[in.target]
			changed = changed || live != after[i]
			after[i] = live
			if in.label != "" {
				atLabel[in.label] = live
			}
			if !in.accumulates {
				live &^= setOf(in.writes)
			}
			live |= setOf(in.reads)
		}
	}
	return after
}

// withoutDeadCode leaves out the instructions whose results nothing reads.
func withoutDeadCode(code []instruction) (kept []instruction) {
	for i, live := range liveAfter(code) {
		if in := code[i]; len(in.writes) == 0 || setOf(in.writes)&live != 0 {
			kept = append(kept, in)
		}
	}
	return kept
}

// placeTemporaries gives each temporary a register that is idle throughout its AVX2 instruction.
func placeTemporaries(code []instruction) error {
	busy := map[int]set{}
	for i, live := range liveAfter(code) {
		busy[code[i].origin] |= live | setOf(code[i].reads) | setOf(code[i].writes)
	}
	for _, in := range code {
		idle := ^uint32(busy[in.origin])
		places := [...]int{bits.TrailingZeros32(idle), bits.TrailingZeros32(idle & (idle - 1))}
		for _, operands := range [][]int{in.writes, in.reads} {
			for i, r := range operands {
				if r >= registers {
					operands[i] = places[r-registers]
				}
			}
			if slices.Contains(operands, registers) {
				return errors.New("the function that ends here has an operand in memory while all 16 vectors are in use")
			}
		}
	}
	return nil
}
