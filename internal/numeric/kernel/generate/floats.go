package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func floats() {
	elementwise("mul", func(_, x, y Mem) VecVirtual { return mul(load(x), y) })
	elementwise("div", func(_, x, y Mem) VecVirtual { return div(load(x), y) })
	elementwise("mulAdd", func(dst, x, y Mem) VecVirtual {
		v := load(dst)
		VFMADD231PS(y, load(x), v)
		return v
	})
	elementwise("gate", func(_, x, y Mem) VecVirtual {
		const less = 1
		v := zero()
		VCMPPS(U8(less), y, v, v)
		VANDPS(x, v, v)
		return v
	})
	elementwise("root", func(_, x, _ Mem) VecVirtual {
		v := load(x)
		VMAXPS(zero(), v, v)
		VSQRTPS(v, v)
		return v
	})
	combine()
	dot()
	stencil()
}

// elementwise makes a kernel that stores value(dst[i], x[i], y[i]) in dst[i].
func elementwise(name string, value func(dst, x, y Mem) VecVirtual) {
	function(name, "func(dst, x, y []float32)")
	dst, x, y := address("dst"), address("x"), address("y")
	sweep("next", length("dst"), vectorBytes, func(i Register) {
		VMOVUPS(value(dst.Idx(i, 1), x.Idx(i, 1), y.Idx(i, 1)), dst.Idx(i, 1))
	})
	finish()
}

func combine() {
	function("combine", "func(dst, x, y []float32, a, b, c float32)")
	dst, x, y := address("dst"), address("x"), address("y")
	a, b, c := scalar("a"), scalar("b"), scalar("c")
	sweep("next", length("dst"), vectorBytes, func(i Register) {
		v := load(x.Idx(i, 1))
		VFMADD213PS(c, a, v)
		VFMADD231PS(y.Idx(i, 1), b, v)
		VMOVUPS(v, dst.Idx(i, 1))
	})
	finish()
}

func dot() {
	function("dot", "func(x, y []float32) float32")
	x, y := address("x"), address("y")
	sums := []VecVirtual{zero(), zero(), zero(), zero()}
	sweep("next", length("x"), len(sums)*vectorBytes, func(i Register) {
		for j, sum := range sums {
			VFMADD231PS(y.Idx(i, 1).Offset(j*vectorBytes), load(x.Idx(i, 1).Offset(j*vectorBytes)), sum)
		}
	})
	sum := total(add(add(sums[0], sums[1]), add(sums[2], sums[3])))
	VZEROUPPER()
	Store(sum, ReturnIndex(0))
	RET()
}

// stencil adds w[i+n]·(x[i+n]−x[i+2n]) + w[i]·(x[i+n]−x[i]) to dst[i].
func stencil() {
	function("couple", "func(dst, x, w []float32, n int)")
	dst, x, w, n := address("dst"), address("x"), address("w"), integer("n")
	shifted := func(m Mem) Mem {
		r := GP64()
		LEAQ(m.Idx(n, 4), r)
		return Mem{Base: r}
	}
	here, wHere := shifted(x), shifted(w)
	after := shifted(here)
	sweep("next", length("dst"), vectorBytes, func(i Register) {
		v, centre := load(dst.Idx(i, 1)), load(here.Idx(i, 1))
		VFMADD231PS(wHere.Idx(i, 1), sub(centre, after.Idx(i, 1)), v)
		VFMADD231PS(w.Idx(i, 1), sub(centre, x.Idx(i, 1)), v)
		VMOVUPS(v, dst.Idx(i, 1))
	})
	finish()
}
