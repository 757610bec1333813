package kernel

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkKernels calls each kernel on 1,024 values, which are 64 blocks or a square of side 32.
func BenchmarkKernels(b *testing.B) {
	const n, side = 1024, 32
	d := draws{rand.New(rand.NewPCG(1, 1))}
	dst, x, y, rows := make([]float32, n), d.floats(n), d.floats(n), Offsets(side, side)
	columns := NewColumns(n)
	p, q, sums := padded(d.Rand, side, side), padded(d.Rand, side, side), NewMatrix(side, side)
	long := padded(d.Rand, 2, n)
	butterflies := func(radix int) func() {
		return func() { Butterflies(Blocks(dst), x, radix, 4, false, nil) }
	}
	for _, kernel := range []struct {
		name string
		call func()
	}{
		{"Mul", func() { Mul(dst, x, y) }},
		{"Div", func() { Div(dst, x, y) }},
		{"MulAdd", func() { MulAdd(dst, x, y) }},
		{"Gate", func() { Gate(dst, x, y) }},
		{"Root", func() { Root(dst, x) }},
		{"Combine", func() { Combine(dst, 2, x, 3, y, 4) }},
		{"Dot", func() { Dot(x, y) }},
		{"Couple", func() { Couple(dst, x, y, side) }},
		{"Product", func() { Product(Blocks(dst), Blocks(x), Blocks(y)) }},
		{"ConjProduct", func() { ConjProduct(Blocks(dst), Blocks(x), Blocks(y)) }},
		{"ConjProductAdd", func() { ConjProductAdd(Blocks(dst), Blocks(x), Blocks(y)) }},
		{"Weigh", func() { Weigh(Blocks(dst), x) }},
		{"Fold", func() { Fold(Blocks(dst[:n/2]), Blocks(dst[n/2:])) }},
		{"Turn", func() { Turn(Blocks(dst[:n/2]), Blocks(dst[n/2:])) }},
		{"Butterflies2", butterflies(2)},
		{"Butterflies3", butterflies(3)},
		{"Butterflies4", butterflies(4)},
		{"Butterflies5", butterflies(5)},
		{"Mix", func() { Mix(Dense(dst, side), x, y, rows) }},
		{"Correlate", func() { Correlate(dst, Dense(x, side), y, rows) }},
		{"Transpose", func() { Transpose(dst, side, Dense(x, side)) }},
		{"Slide", func() { columns.Slide(x, y, y, x) }},
		{"Similarity", func() { columns.Similarity(0, n-Window+1, 1, 1) }},
		{"Dot64", func() { Dot64(long.Row(0), long.Row(1)) }},
		{"AddScaled", func() { AddScaled(long.Row(0), 1, long.Row(1)) }},
		{"AddProducts", func() { AddProducts(sums, 1, p, q) }},
		{"AddCombinations", func() { AddCombinations(sums, p, q) }},
	} {
		b.Run(kernel.name, func(b *testing.B) {
			for b.Loop() {
				kernel.call()
			}
		})
	}
}
