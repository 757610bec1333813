package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func matrices() {
	mix(4, 2)
	mix(1, 2)
	mix(1, 8)
	correlate()
	transpose()
}

// strided returns the first rows of a matrix that starts at m, where stride counts float32 values.
func strided(m Mem, stride Register, rows int) []Mem {
	if rows == 1 {
		return []Mem{m}
	}
	single, triple := GP64(), GP64()
	MOVQ(stride, single)
	SHLQ(U8(2), single)
	LEAQ(Mem{Base: single, Index: single, Scale: 2}, triple)
	return []Mem{m, m.Idx(single, 1), m.Idx(single, 2), m.Idx(triple, 1)}[:rows]
}

func zeros(rows, columns int) [][]VecVirtual {
	sums := make([][]VecVirtual, rows)
	for i := range sums {
		for range columns {
			sums[i] = append(sums[i], zero())
		}
	}
	return sums
}

// mix makes a kernel for kernel.Mix that fills tiles of rows by 8·vectors values, side by side.
func mix(rows, vectors int) {
	function(fmt.Sprintf("mix%dx%d", rows, 8*vectors), "func(dst, weights, src []float32, offsets []int, stride, tiles int)")
	dst, src, terms := address("dst"), address("src"), length("offsets")
	w, offset := Mem{Base: GP64()}, Mem{Base: GP64()}
	out, weights := strided(dst, integer("stride"), rows), strided(w, terms, rows)
	repeat("tile", integer("tiles"), func() {
		sums := zeros(rows, vectors)
		Load(Param("weights").Base(), w.Base)
		Load(Param("offsets").Base(), offset.Base)
		repeat("term", terms, func() {
			at, values := GP64(), make([]Op, vectors)
			MOVQ(offset, at)
			for j := range values {
				if values[j] = src.Idx(at, 4).Offset(j * vectorBytes); rows > 1 {
					values[j] = load(values[j])
				}
			}
			for i := range rows {
				weight := broadcast(weights[i])
				for j, value := range values {
					VFMADD231PS(value, weight, sums[i][j])
				}
			}
			ADDQ(U8(4), w.Base)
			ADDQ(U8(8), offset.Base)
		})
		for i := range rows {
			for j, sum := range sums[i] {
				VMOVUPS(sum, out[i].Offset(j*vectorBytes))
			}
		}
		ADDQ(U32(vectors*vectorBytes), dst.Base)
		ADDQ(U32(vectors*vectorBytes), src.Base)
	})
	finish()
}

// correlate makes the kernel for the dot products of four rows of x with a, b and c.
func correlate() {
	function("correlate", "func(dst *[12]float32, x, a, b, c []float32, stride, vectors int)")
	x, others := address("x"), []Mem{address("a"), address("b"), address("c")}
	rows, sums := strided(x, integer("stride"), 4), zeros(4, 3)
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
	eight := func(name string) []Mem {
		first, stride := address(name), integer(name+"Stride")
		rows, fifth := strided(first, stride, 4), GP64()
		LEAQ(first.Idx(rows[1].Index, 4), fifth)
		for _, m := range rows[:4] {
			m.Base = fifth
			rows = append(rows, m)
		}
		return rows
	}
	from, to := eight("src"), eight("dst")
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
