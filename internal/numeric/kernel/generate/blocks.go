package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A number is eight complex numbers in two registers.
type number struct{ re, im VecVirtual }

func fetch(m Mem) number { return number{load(m), load(m.Offset(vectorBytes))} }

func (a number) store(m Mem) {
	VMOVUPS(a.re, m)
	VMOVUPS(a.im, m.Offset(vectorBytes))
}

func (a number) plus(b number) number  { return number{add(a.re, b.re), add(a.im, b.im)} }
func (a number) minus(b number) number { return number{sub(a.re, b.re), sub(a.im, b.im)} }

// turn returns a − ib and a + ib.
func (a number) turn(b number) (number, number) {
	return number{add(a.re, b.im), sub(a.im, b.re)}, number{sub(a.re, b.im), add(a.im, b.re)}
}

// times is a·b, or conj(a)·b.
func (a number) times(b number, conjugate bool) number {
	v := number{mul(a.re, b.re), mul(a.re, b.im)}
	first, second := VFNMADD231PS, VFMADD231PS
	if conjugate {
		first, second = second, first
	}
	first(a.im, b.im, v.re)
	second(a.im, b.re, v.im)
	return v
}

func blocks() {
	blockwise("product", func(dst, x, y Mem) { fetch(x).times(fetch(y), false).store(dst) })
	blockwise("conjProduct", func(dst, x, y Mem) { fetch(x).times(fetch(y), true).store(dst) })
	blockwise("conjProductAdd", func(dst, x, y Mem) { fetch(x).times(fetch(y), true).plus(fetch(dst)).store(dst) })
	pairwise("fold", func(a, b number) (number, number) { return a.plus(b), a.minus(b) })
	pairwise("turn", number.turn)

	function("weigh", "func(x, w []float32)")
	x, w := address("x"), address("w")
	repeat("next", length("w"), func() {
		weight := broadcast(w)
		number{mul(weight, x), mul(weight, x.Offset(vectorBytes))}.store(x)
		ADDQ(U8(blockBytes), x.Base)
		ADDQ(U8(4), w.Base)
	})
	finish()
}

func blockwise(name string, body func(dst, x, y Mem)) {
	function(name, "func(dst, x, y []float32)")
	dst, x, y := address("dst"), address("x"), address("y")
	sweep("next", length("dst"), blockBytes, func(i Register) { body(dst.Idx(i, 1), x.Idx(i, 1), y.Idx(i, 1)) })
	finish()
}

func pairwise(name string, replace func(a, b number) (number, number)) {
	function(name, "func(x, y []float32)")
	x, y := address("x"), address("y")
	sweep("next", length("x"), blockBytes, func(i Register) {
		a, b := replace(fetch(x.Idx(i, 1)), fetch(y.Idx(i, 1)))
		a.store(x.Idx(i, 1))
		b.store(y.Idx(i, 1))
	})
	finish()
}
