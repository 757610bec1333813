package main

import (
	"strconv"
	"strings"
)

// A vector is the NEON registers that hold an AVX2 one, low half first: two for a Y register, and one for an X.
type vector []int

// register is the vector that an operand names, or nil.
func register(operand string) vector {
	n, err := strconv.Atoi(operand[1:])
	switch {
	case err == nil && operand[0] == 'Y':
		return vector{2 * n, 2*n + 1}
	case err == nil && operand[0] == 'X':
		return vector{2 * n}
	}
	return nil
}

// An operation is a NEON instruction on four float32 values. With bit 22 set it takes two float64 values.
type operation struct {
	name        string
	word        uint32
	accumulates bool
}

var (
	fmla  = operation{"fmla", 0x4e20cc00, true}
	fcmgt = operation{"fcmgt", 0x6ea0e400, false}
)

// operations holds the twin of each AVX2 instruction that treats the halves alike, without the ending PS or PD.
var operations = map[string]operation{
	"VADD":       {"fadd", 0x4e20d400, false},
	"VSUB":       {"fsub", 0x4ea0d400, false},
	"VMUL":       {"fmul", 0x6e20dc00, false},
	"VDIV":       {"fdiv", 0x6e20fc00, false},
	"VSQRT":      {"fsqrt", 0x6ea1f800, false},
	"VMAX":       {"fmaxnm", 0x4e20c400, false}, // like AVX2, it passes over a NaN in the first source
	"VMIN":       {"fminnm", 0x4ea0c400, false},
	"VHADD":      {"faddp", 0x6e20d400, false},
	"VUNPCKL":    {"zip1", 0x4e803800, false},
	"VUNPCKH":    {"zip2", 0x4e807800, false},
	"VFMADD231":  fmla,
	"VFNMADD231": {"fmls", 0x4ea0cc00, true},
}

var bitwise = map[string]string{"VAND": "VAND", "VOR": "VORR", "VXOR": "VEOR"}

// arithmetic lowers the instructions that compute with vectors. It reports whether it knew the instruction.
func (f *function) arithmetic(opcode string, operands []string) bool {
	dst, sources := register(operands[len(operands)-1]), operands[:len(operands)-1]
	stem, double := strings.CutSuffix(opcode, "PD")
	stem = strings.TrimSuffix(stem, "PS")
	op, direct := operations[stem]
	const lessThan = "$0x01"
	switch {
	case dst == nil:
		return false
	case direct && len(sources) == 1:
		f.apply(op, double, dst, f.source(sources[0], len(dst)))
	case direct:
		f.apply(op, double, dst, register(sources[1]), f.source(sources[0], len(dst)))
	case stem == "VFMADD213":
		sum := temporary(len(dst))
		f.assign(sum, f.source(sources[0], len(dst)))
		f.apply(fmla, double, sum, register(sources[1]), dst)
		f.assign(dst, sum)
	case stem == "VCMP" && sources[0] == lessThan:
		f.apply(fcmgt, double, dst, f.source(sources[1], len(dst)), register(sources[2]))
	case stem == "VXOR" && sources[0] == sources[1]:
		for _, half := range dst {
			f.zero(half)
		}
	case bitwise[stem] != "":
		a, b := f.source(sources[0], len(dst)), register(sources[1])
		for i := range dst {
			f.emit(instruction{format: bitwise[stem] + " V%[2]d.B16, V%[3]d.B16, V%[1]d.B16", writes: []int{dst[i]}, reads: []int{a[i], b[i]}})
		}
	case opcode == "VCVTPS2PD" && len(dst) == 2:
		floats := f.source(sources[0], 1)[0]
		f.emit(instruction{format: "fcvtl2 v%d.2d, v%d.4s", word: 0x4e617800, writes: []int{dst[1]}, reads: []int{floats}})
		f.emit(instruction{format: "fcvtl v%d.2d, v%d.2s", word: 0x0e617800, writes: []int{dst[0]}, reads: []int{floats}})
	default:
		return false
	}
	f.clearAbove(dst)
	return true
}

// apply emits an operation on each half.
func (f *function) apply(op operation, double bool, dst vector, sources ...vector) {
	lanes, word := "4s", op.word
	if double {
		lanes, word = "2d", word|1<<22
	}
	format := op.name + " v%d." + lanes + strings.Repeat(", v%d."+lanes, len(sources))
	for i, half := range dst {
		in := instruction{format: format, word: word, writes: []int{half}, accumulates: op.accumulates}
		for _, source := range sources {
			in.reads = append(in.reads, source[i])
		}
		f.emit(in)
	}
}

// source is the vector that an operand names, or a temporary that is loaded with so many halves from it.
func (f *function) source(operand string, halves int) vector {
	v := register(operand)
	if v == nil {
		v = temporary(halves)
		f.load(v, operand)
	}
	return v
}
