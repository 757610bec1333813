package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An instruction is a line of arm64 assembly whose vector registers can still be changed.
type instruction struct {
	// format prints the line, given the numbers of the registers that it writes and then of those that it reads.
	format        string
	writes, reads []int
	// accumulates says that the register written is read too.
	accumulates bool
	// word is the encoding without registers, if Go's assembler lacks the instruction. Then format is a comment.
	word uint32
	// label is the name of this place, and target the one that the instruction may jump to.
	label, target string
	// origin counts the AVX2 instructions up to the one that this is a part of.
	origin int
}

func (in instruction) String() string {
	if in.label != "" {
		return in.label + ":"
	}
	var numbers []any
	word, fields := in.word, []int{0, 5, 16} // where Rd, Rn and Rm lie
	for i, r := range slices.Concat(in.writes, in.reads) {
		numbers = append(numbers, r)
		word |= uint32(r) << fields[i]
	}
	text := fmt.Sprintf(in.format, numbers...)
	if in.word == 0 {
		return "\t" + text
	}
	return fmt.Sprintf("\tWORD $%#08x // %s", word, text)
}

// A function gathers the arm64 instructions of one kernel.
type function struct {
	code   []instruction
	origin int
	// addresses lists what the address registers hold, as the instructions that filled them.
	addresses []string
}

func (f *function) emit(in instruction) {
	in.origin = f.origin
	f.code = append(f.code, in)
}

// plain emits an instruction that has no vector registers.
func (f *function) plain(format string, args ...any) {
	f.emit(instruction{format: fmt.Sprintf(format, args...)})
}

func (f *function) label(name string) {
	f.addresses = nil
	f.emit(instruction{label: name})
}

// lower emits what one AVX2 instruction does. The operands are in Go's order, with the destination last.
func (f *function) lower(opcode string, operands []string) error {
	f.origin++
	const mostAddresses = 3 // for a symbol, an index and an offset
	if len(f.addresses)+mostAddresses > len(addressRegisters) {
		f.addresses = nil
	}
	if f.integer(opcode, operands) || f.arithmetic(opcode, operands) || f.movement(opcode, operands) {
		return nil
	}
	return errors.New("no translation is known")
}

// finish tidies the function and prints it.
func (f *function) finish(out *strings.Builder) error {
	f.plain("RET")
	propagateCopies(f.code)
	code := withoutDeadCode(f.code)
	if err := placeTemporaries(code); err != nil {
		return err
	}
	for _, in := range code {
		fmt.Fprintln(out, in)
	}
	return nil
}
