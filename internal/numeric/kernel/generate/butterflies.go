package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A butterfly is a small forward transform. It asks for each input once and hands over each output as soon as it is
// known, because avo does not spill registers.
type butterfly func(in func(int) number, out func(int, number))

func butterflies() {
	for _, b := range []struct {
		radix int
		body  butterfly
	}{{2, radix2}, {3, radix3()}, {4, radix4}, {5, radix5()}} {
		for _, inverse := range []bool{false, true} {
			pass(b.radix, b.body, inverse)
		}
	}
}

// pass makes the kernel behind kernel.Butterflies. The first butterfly of a group has no twiddles.
func pass(radix int, body butterfly, inverse bool) {
	name := map[bool]string{false: "forward", true: "inverse"}[inverse]
	function(fmt.Sprint(name, radix), "func(x, twiddles, ahead []float32, groups, span, step int)")
	ahead, step := address("ahead"), integer("step")
	x, twiddles, span := address("x"), address("twiddles"), integer("span")
	stride, triple, w := GP64(), GP64(), Mem{Base: GP64()}
	MOVQ(span, stride)
	SHLQ(U8(6), stride)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, triple)
	legs := []Mem{x, x.Idx(stride, 1), x.Idx(stride, 2), x.Idx(triple, 1), x.Idx(stride, 4)}
	one := func(twiddled bool) {
		twist := func(j int, v number, wanted bool) number {
			if j == 0 || !twiddled || !wanted {
				return v
			}
			return number{broadcast(w.Offset(8 * (j - 1))), broadcast(w.Offset(8*(j-1) + 4))}.times(v, inverse)
		}
		body(func(j int) number { return twist(j, fetch(legs[j]), inverse) }, func(k int, v number) {
			if inverse {
				k = (radix - k) % radix
			}
			twist(k, v, !inverse).store(legs[k])
		})
		PREFETCHT1(ahead)
		ADDQ(step, ahead.Base)
		ADDQ(U8(blockBytes), x.Base)
		ADDQ(U8(8*(radix-1)), w.Base)
	}
	DECQ(span)
	repeat("group", integer("groups"), func() {
		MOVQ(twiddles.Base, w.Base)
		one(false)
		TESTQ(span, span)
		JZ(LabelRef("done"))
		repeat("next", span, func() { one(true) })
		Label("done")
		LEAQ(legs[radix-1], x.Base)
	})
	finish()
}

func radix2(in func(int) number, out func(int, number)) {
	a, b := in(0), in(1)
	out(0, a.plus(b))
	out(1, a.minus(b))
}

func radix4(in func(int) number, out func(int, number)) {
	s02, d02 := folded(in, 0, 2)
	s13, d13 := folded(in, 1, 3)
	out(0, s02.plus(s13))
	out(2, s02.minus(s13))
	turned(out, 1, 3, d02, d13)
}

func radix3() butterfly {
	cos, sin := root(1, 3)
	return func(in func(int) number, out func(int, number)) {
		s, d := folded(in, 1, 2)
		a := in(0)
		out(0, a.plus(s))
		turned(out, 1, 2, a.gain(VFMADD231PS, cos, s), d.scaled(sin))
	}
}

func radix5() butterfly {
	cos1, sin1 := root(1, 5)
	cos2, sin2 := root(2, 5)
	return func(in func(int) number, out func(int, number)) {
		s1, d1 := folded(in, 1, 4)
		s2, d2 := folded(in, 2, 3)
		a := in(0)
		out(0, a.plus(s1).plus(s2))
		even1 := number{load(a.re), load(a.im)}.gain(VFMADD231PS, cos1, s1).gain(VFMADD231PS, cos2, s2)
		even2 := a.gain(VFMADD231PS, cos2, s1).gain(VFMADD231PS, cos1, s2)
		turned(out, 1, 4, even1, d1.scaled(sin1).gain(VFMADD231PS, sin2, d2))
		turned(out, 2, 3, even2, d1.scaled(sin2).gain(VFNMADD231PS, sin1, d2))
	}
}

func folded(in func(int) number, j, k int) (sum, difference number) {
	a, b := in(j), in(k)
	return a.plus(b), a.minus(b)
}

func turned(out func(int, number), j, k int, even, odd number) {
	a, b := even.turn(odd)
	out(j, a)
	out(k, b)
}

func (a number) scaled(by Mem) number { return number{mul(a.re, by), mul(a.im, by)} }

// gain adds by·b to a in place, or subtracts it.
func (a number) gain(fma func(...Op), by Mem, b number) number {
	fma(by, b.re, a.re)
	fma(by, b.im, a.im)
	return a
}

// root defines the cosine and sine of 2πk/n, in every lane.
func root(k, n int) (cos, sin Mem) {
	angle := 2 * math.Pi * float64(k) / float64(n)
	m := GLOBL(fmt.Sprintf("root%dof%d", k, n), RODATA|NOPTR)
	for i, value := range []float64{math.Cos(angle), math.Sin(angle)} {
		for lane := range 8 {
			DATA(i*vectorBytes+4*lane, F32(value))
		}
	}
	return m, m.Offset(vectorBytes)
}
