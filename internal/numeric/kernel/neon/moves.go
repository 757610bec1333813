package main

import (
	"slices"
	"strconv"
)

const copyFormat = "VMOV V%[2]d.B16, V%[1]d.B16"

var scalarMoves = map[string]string{"MOVSS": "FMOVS", "VMOVSS": "FMOVS", "MOVSD": "FMOVD", "VMOVSD": "FMOVD"}

// movement lowers the instructions that load, store and rearrange vectors. It reports whether it knew the instruction.
func (f *function) movement(opcode string, operands []string) bool {
	first, last := operands[0], operands[len(operands)-1]
	src, dst := register(first), register(last)
	wholeMove, scalarMove := opcode == "VMOVUPS" || opcode == "VMOVUPD", scalarMoves[opcode]
	switch {
	case src == nil && dst == nil:
		return false
	case wholeMove && dst == nil:
		f.store(src, last)
	case wholeMove && src == nil:
		f.load(dst, first)
	case wholeMove:
		f.assign(dst, src)
	case scalarMove != "" && dst == nil:
		f.emit(instruction{format: scalarMove + " F%d, " + f.memory(last), reads: src})
	case scalarMove != "" && src == nil:
		f.emit(instruction{format: scalarMove + " " + f.memory(first) + ", F%d", writes: dst})
	case opcode == "VBROADCASTSS":
		f.broadcast(dst, first, "S", "S4")
	case opcode == "VBROADCASTSD":
		f.broadcast(dst, first, "D", "D2")
	case dst == nil || !f.shuffle(opcode, operands, dst):
		return false
	}
	f.clearAbove(dst)
	return true
}

// shuffle lowers the instructions that pick whole halves by a constant. It reports whether it knew the instruction.
func (f *function) shuffle(opcode string, operands []string, dst vector) bool {
	choice, err := strconv.ParseUint(operands[0][1:], 0, 8)
	const zeroingBits = 0x88
	switch {
	case err != nil:
		return false
	case opcode == "VEXTRACTF128":
		f.assign(dst, vector{register(operands[1])[choice]})
	case opcode == "VINSERTF128" && choice == 1 && register(operands[1]) == nil:
		f.assign(dst[:1], register(operands[2]))
		f.load(dst[1:], operands[1])
	case opcode == "VPERM2F128" && choice&zeroingBits == 0:
		halves := slices.Concat(register(operands[2]), register(operands[1]))
		f.assign(dst, vector{halves[choice&3], halves[choice>>4&3]})
	case opcode == "VBLENDPD" && choice == 0b1100:
		f.assign(dst, vector{register(operands[2])[0], register(operands[1])[1]})
	default:
		return false
	}
	return true
}

func (f *function) load(dst vector, from string) {
	format := "FLDPQ " + f.memory(from) + ", (F%d, F%d)"
	if len(dst) == 1 {
		format = "FMOVQ " + f.memory(from) + ", F%d"
	}
	f.emit(instruction{format: format, writes: slices.Clone(dst)})
}

func (f *function) store(src vector, to string) {
	format := "FSTPQ (F%d, F%d), "
	if len(src) == 1 {
		format = "FMOVQ F%d, "
	}
	f.emit(instruction{format: format + f.memory(to), reads: src})
}

// broadcast fills dst with one value. Go names its size S or D, and the lanes of a register S4 or D2.
func (f *function) broadcast(dst vector, from, size, lanes string) {
	src := register(from)
	if isParameter(from) {
		src = temporary(1)
		f.emit(instruction{format: "FMOV" + size + " " + from + ", F%d", writes: temporary(1)})
	}
	if src == nil {
		f.emit(instruction{format: "VLD1R (" + f.pointer(from) + "), [V%d." + lanes + "]", writes: []int{dst[0]}})
	} else {
		f.emit(instruction{format: "VDUP V%[2]d." + size + "[0], V%[1]d." + lanes, writes: []int{dst[0]}, reads: src})
	}
	f.assign(dst, vector{dst[0], dst[0]})
}

// assign copies the halves of src to those of dst.
func (f *function) assign(dst, src vector) {
	if overwritesSource := len(dst) == 2 && src[1] == dst[0] && src[0] != dst[0]; overwritesSource {
		saved := temporary(1)
		f.assign(saved, src[1:])
		src = vector{src[0], saved[0]}
	}
	for i := range dst {
		if dst[i] != src[i] {
			f.emit(instruction{format: copyFormat, writes: []int{dst[i]}, reads: []int{src[i]}})
		}
	}
}

func (f *function) zero(half int) {
	f.emit(instruction{format: "VMOVI $0, V%d.B16", writes: []int{half}})
}

// clearAbove does what follows any write to an X register: the other half of its Y register becomes zero.
func (f *function) clearAbove(dst vector) {
	if len(dst) == 1 {
		f.zero(dst[0] + 1)
	}
}
