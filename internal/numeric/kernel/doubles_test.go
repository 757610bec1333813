package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// padded is a random matrix with unused values between its rows.
func padded(rng *rand.Rand, rows, cols int) Matrix {
	m := NewMatrix(rows, cols+3)
	for i := range m.Data {
		m.Data[i] = rng.NormFloat64()
	}
	m.Cols = cols
	return m
}

func TestDoublesFollowTheirFormulas(t *testing.T) {
	defer func(was bool) { useAsm = was }(useAsm)
	rng := rand.New(rand.NewPCG(1, 2))
	for _, useAsm = range []bool{useAsm, false} {
		for trial := range 300 {
			rows, inner, cols := rng.IntN(9), rng.IntN(40)+600*(trial%50/49), rng.IntN(75)
			x, y, z, dst := padded(rng, rows, inner), padded(rng, cols, inner), padded(rng, inner, cols), padded(rng, rows, cols)
			want := slices.Clone(dst.Data)
			for j := range rows {
				for i := range cols {
					for k, v := range x.Row(j) {
						want[j*dst.Stride+i] += v * (z.Row(k)[i] - 2*y.Row(i)[k])
					}
				}
			}
			AddProducts(dst, -2, x, y)
			AddCombinations(dst, x, z)
			if !slices.EqualFunc(dst.Data, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-10 }) {
				t.Fatalf("assembly %v, %d×%d×%d: got %v, want %v", useAsm, rows, inner, cols, dst.Data, want)
			}
		}
	}
}

func BenchmarkAddProducts(b *testing.B) {
	const n = 1000
	x, dst := padded(rand.New(rand.NewPCG(1, 2)), n, n), NewMatrix(n, n)
	for b.Loop() {
		AddProducts(dst, 1, x, x)
	}
	b.ReportMetric(2*n*n*n*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}
