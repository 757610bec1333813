package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These kernels take four columns at a time in double precision, so an offset among float32 values counts twice.

const windowSide = 7

var addPD, subPD, mulPD, divPD = binary(VADDPD), binary(VSUBPD), binary(VMULPD), binary(VDIVPD)

func windows() {
	slide()
	similarity()
}

// columnSums is where each kind of sum starts in c.
func columnSums() [4]Mem {
	starts, n := [4]Mem{address("c")}, integer("n")
	for k := 1; k < len(starts); k++ {
		starts[k] = Mem{Base: GP64()}
		LEAQ(starts[k-1].Idx(n, 8), starts[k].Base)
	}
	return starts
}

func slide() {
	function("slide", "func(c []float64, n int, x, y, oldX, oldY []float32)")
	sums, x, y, oldX, oldY := columnSums(), address("x"), address("y"), address("oldX"), address("oldY")
	sweep("next", length("x"), vectorBytes/2, func(i Register) {
		terms := func(x, y Mem) [4]VecVirtual {
			u, v := YMM(), YMM()
			VCVTPS2PD(x.Idx(i, 1), u)
			VCVTPS2PD(y.Idx(i, 1), v)
			squares := mulPD(u, u)
			VFMADD231PD(v, v, squares)
			return [4]VecVirtual{u, v, squares, mulPD(u, v)}
		}
		entering, leaving := terms(x, y), terms(oldX, oldY)
		for k, sum := range sums {
			VMOVUPD(addPD(subPD(entering[k], leaving[k]), sum.Idx(i, 2)), sum.Idx(i, 2))
		}
	})
	finish()
}

func similarity() {
	function("similarity", "func(c []float64, n int, c1, c2, area float64) float64")
	constant := func(name string) VecVirtual {
		v := YMM()
		VBROADCASTSD(Load(Param(name), XMM()), v)
		return v
	}
	sums, c1, c2, area, sum := columnSums(), constant("c1"), constant("c2"), constant("area"), zero()
	sweep("next", length("c"), vectorBytes/2, func(i Register) {
		var w [4]VecVirtual
		for k := range w {
			w[k] = load(sums[k].Idx(i, 2))
			for column := 1; column < windowSide; column++ {
				VADDPD(sums[k].Idx(i, 2).Offset(8*column), w[k], w[k])
			}
		}
		cross, power := mulPD(addPD(w[0], w[0]), w[1]), mulPD(w[0], w[0])
		VFMADD231PD(w[1], w[1], power)
		covariance, variance := subPD(c2, cross), subPD(c2, power)
		VFMADD231PD(addPD(w[3], w[3]), area, covariance)
		VFMADD231PD(w[2], area, variance)
		VADDPD(divPD(mulPD(addPD(cross, c1), covariance), mulPD(addPD(power, c1), variance)), sum, sum)
	})
	half := XMM()
	VEXTRACTF128(U8(1), sum, half)
	VADDPD(sum.AsX(), half, half)
	VHADDPD(half, half, half)
	VZEROUPPER()
	Store(half, ReturnIndex(0))
	RET()
}
