package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type draws struct{ *rand.Rand }

// floats starts anywhere within a vector.
func (d draws) floats(n int) []float32 {
	skip := d.IntN(Lanes)
	x := make([]float32, skip+n)[skip:]
	for i := range x {
		x[i] = float32(d.NormFloat64())
	}
	return x
}

func (d draws) blocks(n int) []Block { return Blocks(d.floats(n * BlockFloats)) }

func (d draws) offsets(n int) []int { return d.Perm(40)[:n] }

// A trial runs a kernel on random arguments of about size n, and returns all memory that the kernel may write.
type trial func(d draws, n int) []float32

func onFloats(f func(dst, x, y []float32)) trial {
	return func(d draws, n int) []float32 {
		dst := d.floats(n + Lanes)
		f(dst[:n], d.floats(n), d.floats(n))
		return dst
	}
}

func onBlocks(f func(dst, x, y []Block)) trial {
	return func(d draws, n int) []float32 {
		all := d.blocks(3 * n)
		f(all[:n], all[n:2*n], all[2*n:])
		return Floats(all)
	}
}

func trials() map[string]trial {
	all := map[string]trial{
		"Mul": onFloats(Mul), "Div": onFloats(Div), "MulAdd": onFloats(MulAdd), "Gate": onFloats(Gate),
		"Root":       onFloats(func(dst, x, _ []float32) { Root(dst, x) }),
		"Combine":    onFloats(func(dst, x, y []float32) { Combine(dst, 2, x, -3, y, 0.5) }),
		"Couple":     onFloats(func(dst, x, y []float32) { Couple(dst, x, y, 1+len(x)%7) }),
		"CouplePart": onFloats(func(dst, x, y []float32) { CouplePart(dst, x, y, 1+len(x)%7, len(x)/9, len(x)-len(x)/13) }),
		"Dot":        func(d draws, n int) []float32 { return []float32{float32(Dot(d.floats(61*n), d.floats(61*n)))} },
		"Product":    onBlocks(Product), "ConjProduct": onBlocks(ConjProduct), "ConjProductAdd": onBlocks(ConjProductAdd),
		"Weigh": onBlocks(func(x, w, _ []Block) { Weigh(x, Floats(w)) }),
		"Fold":  onBlocks(func(x, y, _ []Block) { Fold(x, y) }),
		"Turn":  onBlocks(func(x, y, _ []Block) { Turn(x, y) }),
		"Flip": func(d draws, _ int) []float32 {
			x := d.blocks(3 * Lanes)
			Flip(x, x[2*Lanes:])
			return Floats(x)
		},
		"Mix": func(d draws, n int) []float32 {
			dst := Rows{d.floats(18 * (3*n + 2)), 1 + n%17, 3 * n, 3*n + 2}
			Mix(dst, d.floats(200), d.floats(3*n+40), d.offsets(1+n%11))
			return dst.Data
		},
		"Correlate": func(d draws, n int) []float32 {
			dst := d.floats(200)
			Correlate(dst, Rows{d.floats(10 * (n + 2)), 1 + n%9, n, n + 2}, d.floats(n+40), d.offsets(1+n%11))
			return dst
		},
		"Columns": func(d draws, n int) []float32 {
			c, blank := NewColumns(n+Window), make([]float32, n+Window)
			x, y := d.floats(n+Window), d.floats(n+Window)
			c.Slide(x, y, blank, blank)
			c.Slide(d.floats(n+Window), d.floats(n+Window), x, y)
			return []float32{float32(c.Similarity(n%3, n+1, 0.1, 0.2))}
		},
		"Transpose": func(d draws, n int) []float32 {
			dst := d.floats(25*n + 25)
			Transpose(dst, 25, Rows{d.floats(25 * (n + 2)), 1 + n%23, n, n + 2})
			return dst
		},
	}
	for radix := 2; radix <= MaxRadix; radix++ {
		for _, inverse := range []bool{false, true} {
			all[fmt.Sprint("Butterflies ", radix, inverse)] = func(d draws, n int) []float32 {
				span := 1 + n%5
				x, twiddles := d.blocks(n), d.floats(2*radix*span)
				Butterflies(x, twiddles, radix, span, inverse, x[:n/8])
				return Floats(x)
			}
		}
	}
	return all
}

func TestAssemblyAgreesWithItsTwin(t *testing.T) {
	if !useAsm {
		t.Skip("there is no assembly for this processor")
	}
	defer func() { useAsm = true }()
	for name, run := range trials() {
		for n := range 100 {
			var results [2][]float32
			for i := range results {
				useAsm = i == 0
				results[i] = run(draws{rand.New(rand.NewPCG(1, uint64(n)))}, n)
			}
			for i, want := range results[1] {
				if got := results[0][i]; !(math.Abs(float64(got-want)) <= 1e-4*(1+math.Abs(float64(want)))) {
					t.Fatalf("%s, size %d: value %d is %v, and %v in plain Go", name, n, i, got, want)
				}
			}
		}
	}
}

func TestWiderVectorsGiveTheSameBits(t *testing.T) {
	if !useAVX512 {
		t.Skip("the processor has no AVX-512")
	}
	defer func() { useAVX512 = true }()
	for n := range 100 {
		var results [2][]float32
		for i := range results {
			useAVX512 = i == 0
			results[i] = trials()["Mix"](draws{rand.New(rand.NewPCG(1, uint64(n)))}, n)
		}
		if !slices.Equal(results[0], results[1]) {
			t.Fatalf("Mix of size %d differs", n)
		}
	}
}
