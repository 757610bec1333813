// Command neon translates the AVX2 assembly of package kernel into NEON assembly for arm64:
//
//	neon avx2_amd64.s neon_arm64.s
//
// An AVX2 register is two halves of 128 bits, and most instructions treat each half by itself. So the 16 registers of AVX2
// become the 32 of NEON, and one instruction becomes two that round in the same way. It knows the instructions that the
// kernels use, and names any other that it meets.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: neon AVX2_FILE NEON_FILE")
	}
	avx2, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	neon, err := translate(string(avx2))
	if err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
	if err := os.WriteFile(os.Args[2], []byte(neon), 0o644); err != nil {
		log.Fatal(err)
	}
}

const header = `// Code generated from the AVX2 assembly by the program in neon. DO NOT EDIT.

//go:build !purego

#include "textflag.h"
`

// translate takes assembly as avo prints it, in which each function has one RET, at its end.
// A function that needs AVX-512 is never called on arm64, and becomes one that traps.
func translate(avx2 string) (string, error) {
	var out strings.Builder
	var f *function
	var amd64Only bool
	out.WriteString(header)
	for i, line := range strings.Split(avx2, "\n") {
		line = strings.TrimSpace(line)
		opcode, operands, _ := strings.Cut(line, " ")
		var err error
		switch {
		case strings.HasPrefix(line, "// Requires:"):
			amd64Only = strings.Contains(line, "AVX512")
		case opcode == "", opcode == "//", opcode == "//go:build", opcode == "#include", opcode == "VZEROUPPER":
		case opcode == "DATA", opcode == "GLOBL":
			fmt.Fprintln(&out, line)
		case opcode == "TEXT":
			fmt.Fprintf(&out, "\n%s\n", line)
			f = new(function)
		case amd64Only && opcode == "RET":
			fmt.Fprintln(&out, "\tUNDEF")
		case amd64Only:
		case strings.HasSuffix(opcode, ":"):
			f.label(strings.TrimSuffix(opcode, ":"))
		case opcode == "RET":
			err = f.finish(&out)
		default:
			err = f.lower(opcode, strings.Split(strings.TrimSpace(operands), ", "))
		}
		if err != nil {
			return "", fmt.Errorf("line %d: %s: %w", i+1, line, err)
		}
	}
	return out.String(), nil
}
