package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func doubles() {
	dot64()
	for vectors := 1; vectors <= 3; vectors++ {
		products(vectors)
	}
	accumulate(1, 1)
	accumulate(4, 1)
	accumulate(4, 2)
}

// A mover loads or stores four float64 values, or one with zeros above it.
type mover struct {
	load  func(from Mem) VecVirtual
	store func(v VecVirtual, to Mem)
}

// along runs body over count float64 values, four at a time and then singly, and moves the pointers along.
func along(count Register, pointers []Register, body func(move mover)) {
	wide := mover{func(m Mem) VecVirtual { return load(m) }, func(v VecVirtual, m Mem) { VMOVUPD(v, m) }}
	single := mover{
		func(m Mem) VecVirtual { v := YMM(); VXORPS(v, v, v); VMOVSD(m, v.AsX()); return v },
		func(v VecVirtual, m Mem) { VMOVSD(v.AsX(), m) },
	}
	left := GP64()
	MOVQ(count, left)
	for i, move := range []mover{wide, single} {
		step, label := []int{4, 1}[i], []string{"wide", "single"}[i]
		JMP(LabelRef(label + "Test"))
		Label(label)
		body(move)
		for _, p := range pointers {
			ADDQ(U8(8*step), p)
		}
		SUBQ(U8(step), left)
		Label(label + "Test")
		CMPQ(left, U8(step))
		JGE(LabelRef(label))
	}
}

// rowsAt addresses up to four rows from a copy of base, whose stride is in bytes. It returns the pointers used too.
func rowsAt(base, stride Register, count int) (rows []Mem, pointers []Register) {
	first := GP64()
	MOVQ(base, first)
	rows, pointers = []Mem{{Base: first}, {Base: first, Index: stride, Scale: 1}, {Base: first, Index: stride, Scale: 2}}, []Register{first}
	if count == 4 {
		second := GP64()
		LEAQ(rows[1], second)
		rows, pointers = append(rows, Mem{Base: second, Index: stride, Scale: 2}), append(pointers, second)
	}
	return rows[:count], pointers
}

func strideInBytes(name string) Register {
	stride := integer(name)
	SHLQ(U8(3), stride)
	return stride
}

func dot64() {
	function("dot64", "func(x, y []float64) float64")
	x, y, n := address("x"), address("y"), length("x")
	sums := []VecVirtual{zero(), zero(), zero(), zero()}
	JMP(LabelRef("test"))
	Label("next")
	for j, sum := range sums {
		VFMADD231PD(y.Offset(j*vectorBytes), load(x.Offset(j*vectorBytes)), sum)
	}
	ADDQ(U32(4*vectorBytes), x.Base)
	ADDQ(U32(4*vectorBytes), y.Base)
	SUBQ(U8(16), n)
	Label("test")
	CMPQ(n, U8(16))
	JGE(LabelRef("next"))
	plus := binary(VADDPD)
	sum, half := plus(plus(sums[0], sums[1]), plus(sums[2], sums[3])), XMM()
	along(n, []Register{x.Base, y.Base}, func(move mover) { VFMADD231PD(move.load(x), move.load(y), sum) })
	VEXTRACTF128(U8(1), sum, half)
	VADDPD(sum.AsX(), half, half)
	VHADDPD(half, half, half)
	VZEROUPPER()
	Store(half, ReturnIndex(0))
	RET()
}

// products adds alpha·⟨x[j], y[i]⟩ to dst[j][i], for some rows of x and blocks of four rows of y.
func products(vectors int) {
	function(fmt.Sprint("products", vectors), "func(dst, x, y []float64, dstStride, xStride, yStride, blocks, n int, alpha float64)")
	dst, x, y, n := address("dst"), address("x"), address("y"), integer("n")
	dstStride, xStride, yStride := strideInBytes("dstStride"), strideInBytes("xStride"), strideInBytes("yStride")
	repeat("block", integer("blocks"), func() {
		sums := make([]VecVirtual, 4*vectors)
		for i := range sums {
			sums[i] = zero()
		}
		xRows, xPointers := rowsAt(x.Base, xStride, vectors)
		yRows, yPointers := rowsAt(y.Base, yStride, 4)
		along(n, append(xPointers, yPointers...), func(move mover) {
			var held []VecVirtual
			for _, row := range xRows {
				held = append(held, move.load(row))
			}
			for i, row := range yRows {
				v := move.load(row)
				for j := range held {
					VFMADD231PD(v, held[j], sums[4*j+i])
				}
			}
		})
		alpha := YMM()
		VBROADCASTSD(NewParamAddr("alpha", 112), alpha) // Load would use an SSE instruction, which stalls among AVX ones
		dstRows, _ := rowsAt(dst.Base, dstStride, vectors)
		for j, row := range dstRows {
			v := totals(sums[4*j:])
			VFMADD213PD(row, alpha, v)
			VMOVUPD(v, row)
		}
		ADDQ(U8(vectorBytes), dst.Base)
		LEAQ(y.Idx(yStride, 4), y.Base)
	})
	finish()
}

// totals adds the lanes of each of four vectors, which it overwrites.
func totals(v []VecVirtual) VecVirtual {
	VHADDPD(v[1], v[0], v[0])
	VHADDPD(v[3], v[2], v[2])
	VPERM2F128(U8(0x21), v[2], v[0], v[1])
	VBLENDPD(U8(0b1100), v[2], v[0], v[0])
	VADDPD(v[1], v[0], v[0])
	return v[0]
}

// accumulate adds Σ weights[j][i]·y[i] to dst[j].
func accumulate(rows, vectors int) {
	function(fmt.Sprintf("accumulate%dx%d", rows, vectors), "func(dst, weights, y []float64, dstStride, weightStride, yStride, n int)")
	weightRows, _ := rowsAt(address("weights").Base, strideInBytes("weightStride"), vectors)
	weights := make([]VecVirtual, rows*vectors)
	for k := range weights {
		weights[k] = YMM()
		VBROADCASTSD(weightRows[k/rows].Offset(8*(k%rows)), weights[k])
	}
	dstRows, dstPointers := rowsAt(address("dst").Base, strideInBytes("dstStride"), vectors)
	yRows, yPointers := rowsAt(address("y").Base, strideInBytes("yStride"), rows)
	along(integer("n"), append(dstPointers, yPointers...), func(move mover) {
		var sums []VecVirtual
		for _, row := range dstRows {
			sums = append(sums, move.load(row))
		}
		for i, row := range yRows {
			v := move.load(row)
			for j, sum := range sums {
				VFMADD231PD(v, weights[j*rows+i], sum)
			}
		}
		for j, row := range dstRows {
			move.store(sums[j], row)
		}
	})
	finish()
}
