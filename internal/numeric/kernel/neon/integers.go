package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// integerRegisters become R0 to R15, in this order.
var integerRegisters = []string{"AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

// addressRegisters are those that Go leaves free besides.
var addressRegisters = []string{"R16", "R17", "R19", "R20", "R21", "R22", "R23", "R24", "R25", "R26"}

var (
	jumps        = map[string]string{"JMP": "B", "JZ": "BEQ", "JNZ": "BNE", "JLT": "BLT", "JLE": "BLE", "JGT": "BGT", "JGE": "BGE"}
	integerForms = map[string]string{"MOVQ": "MOVD", "ADDQ": "ADDS", "SUBQ": "SUBS", "IMULQ": "MUL", "SHLQ": "LSL", "SHRQ": "LSR", "XORQ": "EOR"}
)

// integer lowers jumps and the arithmetic of counters and pointers. It reports whether it knew the instruction.
func (f *function) integer(opcode string, operands []string) bool {
	first, last := operands[0], operands[len(operands)-1]
	switch {
	case jumps[opcode] != "":
		f.emit(instruction{format: jumps[opcode] + " " + first, target: first})
	case opcode == "CMPQ":
		f.plain("CMP %s, %s", f.scalar(last), f.scalar(first))
	case opcode == "TESTQ":
		f.plain("TST %s, %s", f.scalar(first), f.scalar(last))
	case opcode == "PREFETCHT1":
		f.plain("PRFM (%s), PLDL2KEEP", f.pointer(first))
	case opcode == "DECQ":
		f.plain("SUBS $1, %s", f.scalar(last))
	case opcode == "LEAQ":
		f.plain("MOVD %s, %s", f.pointer(first), f.scalar(last))
	case integerForms[opcode] != "" && len(operands) == 2:
		f.plain("%s %s, %s", integerForms[opcode], f.scalar(first), f.scalar(last))
	default:
		return false
	}
	f.addresses = nil // the registers that they were made from may have changed
	return true
}

// scalar is the arm64 form of an integer register, a constant or a place in memory.
func (f *function) scalar(operand string) string {
	if i := slices.Index(integerRegisters, operand); i >= 0 {
		return fmt.Sprint("R", i)
	}
	if operand[0] == '$' {
		return operand
	}
	return f.memory(operand)
}

// memoryOperand matches symbol+offset(base)(index*scale), where only the base must be there.
var memoryOperand = regexp.MustCompile(`^(?:(.+)\+)?(-?\d*)\((\w+)\)(?:\((\w+)\*(\d)\))?$`)

// memory is an operand in the form that all loads and stores accept: a parameter, or offset(register).
func (f *function) memory(operand string) string {
	if isParameter(operand) {
		return operand
	}
	base, offset := f.baseAndOffset(operand)
	return fmt.Sprintf("%s(%s)", offset, base)
}

// pointer is a register that holds the address of an operand.
func (f *function) pointer(operand string) string {
	base, offset := f.baseAndOffset(operand)
	if offset == "" {
		return base
	}
	return f.address(fmt.Sprintf("ADD $%s, %s", offset, base))
}

func (f *function) baseAndOffset(operand string) (base, offset string) {
	parts := memoryOperand.FindStringSubmatch(operand)
	symbol, offset, base, index, scale := parts[1], parts[2], parts[3], parts[4], parts[5]
	if base == "SB" {
		base = f.address(fmt.Sprintf("MOVD $%s(SB)", symbol))
	} else {
		base = f.scalar(base)
	}
	if index != "" {
		shift := map[string]int{"1": 0, "2": 1, "4": 2, "8": 3}[scale]
		base = f.address(fmt.Sprintf("ADD %s<<%d, %s", f.scalar(index), shift, base))
	}
	return base, offset
}

// address is a register that holds the result of an instruction, given without its destination. It is used again while it lasts.
func (f *function) address(computation string) string {
	i := slices.Index(f.addresses, computation)
	if i < 0 {
		i, f.addresses = len(f.addresses), append(f.addresses, computation)
		f.plain("%s, %s", computation, addressRegisters[i])
	}
	return addressRegisters[i]
}

func isParameter(operand string) bool { return strings.HasSuffix(operand, "(FP)") }
