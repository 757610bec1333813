// Command generate writes the AVX2 kernels of package kernel with avo.
// It is a module of its own so that nothing else depends on avo.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	vectorBytes = 32
	blockBytes  = 2 * vectorBytes
)

func main() {
	ConstraintExpr("amd64,!purego arm64,!purego")
	floats()
	blocks()
	butterflies()
	matrices()
	windows()
	doubles()
	Generate()
}

// function starts a kernel that keeps none of its pointers.
func function(name, signature string) {
	TEXT(name+"Asm", NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

func integer(name string) Register { return Load(Param(name), GP64()) }

// address is the start of a slice parameter.
func address(name string) Mem { return Mem{Base: Load(Param(name).Base(), GP64())} }

func length(name string) Register { return Load(Param(name).Len(), GP64()) }

// scalar is a float32 parameter in every lane.
func scalar(name string) VecVirtual { return broadcast(Load(Param(name), XMM())) }

// repeat runs body count times, at least once.
func repeat(label string, count Register, body func()) {
	left := GP64()
	MOVQ(count, left)
	Label(label)
	body()
	DECQ(left)
	JNZ(LabelRef(label))
}

// sweep runs body for the byte offsets 0, step, … below the end of count float32 values, at least once.
func sweep(label string, count Register, step int, body func(offset Register)) {
	offset, end := GP64(), GP64()
	XORQ(offset, offset)
	MOVQ(count, end)
	SHLQ(U8(2), end)
	Label(label)
	body(offset)
	ADDQ(U32(step), offset)
	CMPQ(offset, end)
	JLT(LabelRef(label))
}

func broadcast(from Op) VecVirtual {
	v := YMM()
	VBROADCASTSS(from, v)
	return v
}

func load(from Op) VecVirtual {
	v := YMM()
	VMOVUPS(from, v)
	return v
}

func zero() VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

// binary turns an instruction into an expression with its operands in the usual order.
func binary(instruction func(...Op)) func(a VecVirtual, b Op) VecVirtual {
	return func(a VecVirtual, b Op) VecVirtual {
		v := YMM()
		instruction(b, a, v)
		return v
	}
}

var add, sub, mul, div = binary(VADDPS), binary(VSUBPS), binary(VMULPS), binary(VDIVPS)

// total adds the lanes of v.
func total(v VecVirtual) Register {
	x := XMM()
	VEXTRACTF128(U8(1), v, x)
	VADDPS(v.AsX(), x, x)
	VHADDPS(x, x, x)
	VHADDPS(x, x, x)
	return x
}
