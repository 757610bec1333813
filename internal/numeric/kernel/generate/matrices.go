package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func matrices() {
	mix(4, 2, YMM)
	mix(1, 2, YMM)
	mix(1, 8, YMM)
	mix(8, 2, ZMM)
	correlate()
	transpose()
}

// strided returns up to eight rows of a matrix that starts at m, where stride counts float32 values.
// The rows from the fifth on have a base of their own.
func strided(m Mem, stride Register, count int) []Mem {
	if count == 1 {
		return []Mem{m}
	}
	single, triple := GP64(), GP64()
	MOVQ(stride, single)
	SHLQ(U8(2), single)
	LEAQ(Mem{Base: single, Index: single, Scale: 2}, triple)
	four := func(m Mem) []Mem { return []Mem{m, m.Idx(single, 1), m.Idx(single, 2), m.Idx(triple, 1)} }
	if count <= 4 {
		return four(m)[:count]
	}
	fifth := GP64()
	LEAQ(m.Idx(single, 4), fifth)
	return append(four(m), four(Mem{Base: fifth})...)[:count]
}

// advance moves rows that strided gave by so many bytes.
func advance(rows []Mem, bytes int) {
	for i := 0; i < len(rows); i += 4 {
		ADDQ(U32(bytes), rows[i].Base)
	}
}

func zeros(rows, columns int, vector func() VecVirtual) [][]VecVirtual {
	sums := make([][]VecVirtual, rows)
	for i := range sums {
		for range columns {
			v := vector()
			VXORPS(v, v, v)
			sums[i] = append(sums[i], v)
		}
	}
	return sums
}

// mix makes a kernel for kernel.Mix that fills tiles of so many rows and vectors, side by side.
// Each sum takes its terms in order, so the size of a vector does not change it.
func mix(rows, vectors int, vector func() VecVirtual) {
	vectorBytes := int(vector().Size())
	function(fmt.Sprintf("mix%dx%d", rows, vectors*vectorBytes/4), "func(dst, weights, src []float32, offsets []int, stride, tiles int)")
	dst, src := address("dst"), address("src")
	out := strided(dst, integer("stride"), rows)
	repeat("tile", integer("tiles"), func() {
		sums := zeros(rows, vectors, vector)
		terms := length("offsets")
		weights, offset := strided(address("weights"), terms, rows), address("offsets")
		repeat("term", terms, func() {
			at, values := GP64(), make([]Op, vectors)
			MOVQ(offset, at)
			for j := range values {
				values[j] = src.Idx(at, 4).Offset(j * vectorBytes)
				if rows > 1 {
					loaded := vector()
					VMOVUPS(values[j], loaded)
					values[j] = loaded
				}
			}
			for i := range rows {
				weight := vector()
				VBROADCASTSS(weights[i], weight)
				for j, value := range values {
					VFMADD231PS(value, weight, sums[i][j])
				}
			}
			advance(weights, 4)
			ADDQ(U8(8), offset.Base)
		})
		for i := range rows {
			for j, sum := range sums[i] {
				VMOVUPS(sum, out[i].Offset(j*vectorBytes))
			}
		}
		advance(out, vectors*vectorBytes)
		ADDQ(U32(vectors*vectorBytes), src.Base)
	})
	finish()
}

// correlate makes the kernel for the dot products of four rows of x with a, b and c.
func correlate() {
	function("correlate", "func(dst *[12]float32, x, a, b, c []float32, stride, vectors int)")
	x, others := address("x"), []Mem{address("a"), address("b"), address("c")}
	rows, sums := strided(x, integer("stride"), 4), zeros(4, 3, YMM)
	repeat("next", integer("vectors"), func() {
		values := []VecVirtual{load(others[0]), load(others[1]), load(others[2])}
		for i, row := range rows {
			v := load(row)
			for j, value := range values {
				VFMADD231PS(value, v, sums[i][j])
			}
		}
		for _, m := range append(others, x) {
			ADDQ(U8(vectorBytes), m.Base)
		}
	})
	dst := Mem{Base: integer("dst")}
	for i := range rows {
		for j, sum := range sums[i] {
			VMOVSS(total(sum), dst.Offset(4*(3*i+j)))
		}
	}
	finish()
}

// transpose makes the kernel for one square of 8 by 8.
func transpose() {
	function("transpose", "func(dst, src []float32, dstStride, srcStride int)")
	from, to := strided(address("src"), integer("srcStride"), 8), strided(address("dst"), integer("dstStride"), 8)
	low, high := binary(VUNPCKLPS), binary(VUNPCKHPS)
	for half := range 2 {
		var r [4]VecVirtual
		for i := range r {
			r[i] = YMM()
			VMOVUPS(from[i].Offset(16*half), r[i].AsX())
			VINSERTF128(U8(1), from[i+4].Offset(16*half), r[i], r[i])
		}
		a, b, c, d := low(r[0], r[2]), low(r[1], r[3]), high(r[0], r[2]), high(r[1], r[3])
		for i, v := range []VecVirtual{low(a, b), high(a, b), low(c, d), high(c, d)} {
			VMOVUPS(v, to[4*half+i])
		}
	}
	finish()
}
