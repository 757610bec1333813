package encoding_test

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

// random returns an image, and the same as complex numbers row by row.
func random(l encoding.Layout, source *rand.Rand) (encoding.Image, []complex64) {
	x, plain := l.Image(), make([]complex64, l.Rows*l.Cols)
	for i := range plain {
		at := i%l.Cols*l.Stride() + i/l.Cols
		x.Re()[at], x.Im()[at] = source.Float32()-0.5, source.Float32()-0.5
		plain[i] = complex(x.Re()[at], x.Im()[at])
	}
	return x, plain
}

func everyThird(line int) float32 { return float32(1 - min(1, (line+999)%3)) }

func TestNormalAgreesWithTheDefinition(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 1))
	for _, l := range []encoding.Layout{{Rows: 16, Cols: 24}, {Rows: 21, Cols: 13}, {Rows: 3, Cols: 5}} {
		for _, slope := range []int{0, 1} {
			weight := func(r, line int) float32 { return everyThird(line + slope*r) }
			op := encoding.Operator{Mask: encoding.PointMask(l, weight)}
			if slope == 0 {
				op.Mask = encoding.LineMask(l, everyThird)
			}
			x, plain := random(l, source)
			want := make([]complex128, len(plain))
			for range 3 {
				s, sPlain := random(l, source)
				op.Maps = append(op.Maps, l.Gather(l.Tiles(), s, 0))
				z := make([]complex64, len(plain))
				for i := range z {
					z[i] = sPlain[i] * plain[i]
				}
				fourier.Forward2(z, l.Rows, l.Cols)
				for i := range z {
					z[i] *= complex(weight(i/l.Cols-l.Rows/2, i%l.Cols-l.Cols/2), 0)
				}
				fourier.Inverse2(z, l.Rows, l.Cols)
				for i := range z {
					want[i] += cmplx.Conj(complex128(sPlain[i])) * complex128(z[i])
				}
			}
			got := l.Image()
			op.Normal(got, x, op.Workspace(), op.Workspace())
			for i := range want {
				at := i%l.Cols*l.Stride() + i/l.Cols
				if v := complex128(complex(got.Re()[at], got.Im()[at])); !(cmplx.Abs(v-want[i]) < 1e-5) {
					t.Fatalf("%v, slope %d: pixel %d is %v, want %v", l, slope, i, v, want[i])
				}
			}
			work := op.Workspace()
			if allocations := testing.AllocsPerRun(2, func() { op.Normal(got, x, work) }); allocations > 0 {
				t.Errorf("%v, slope %d: %v allocations", l, slope, allocations)
			}
		}
	}
}

func TestMarginsFoldOntoTheOtherEdge(t *testing.T) {
	l, x := encoding.Layout{Rows: 1, Cols: 9, Margin: 2}, make(encoding.Tiles, 9)
	for j := range x {
		x[j] = kernel.Splat(complex(float32(int(1)<<j), 0))
	}
	every := encoding.LineMask(l, func(int) float32 { return 1 })
	every.Project(x, every.Workspace())
	for j, want := range []float32{1 + 32, 2 + 64, 4 + 128, 8 + 256, 16, 32 + 1, 64 + 2, 128 + 4, 256 + 8} {
		if got := x[j].At(0); !(cmplx.Abs(complex128(got-complex(want, 0))) < 1e-3) {
			t.Errorf("column %d is %v, want %v", j, got, want)
		}
	}
}

// BenchmarkNormal is one application of AᴴA with 8 coils, on one core.
func BenchmarkNormal(b *testing.B) {
	for _, cols := range []int{320, 230, 367, 368, 372} {
		b.Run(fmt.Sprint(cols), func(b *testing.B) {
			l, source := encoding.Layout{Rows: 320, Cols: cols}, rand.New(rand.NewPCG(1, 1))
			op := encoding.Operator{Mask: encoding.LineMask(l, everyThird)}
			x, _ := random(l, source)
			for range 8 {
				op.Maps = append(op.Maps, l.Gather(l.Tiles(), x, 0))
			}
			dst, work := l.Image(), op.Workspace()
			for b.Loop() {
				op.Normal(dst, x, work)
			}
		})
	}
}

func ExampleMask_Project() {
	l := encoding.Layout{Rows: 1, Cols: 4}
	x := encoding.Tiles{kernel.Splat(4), {}, {}, {}}
	mean := encoding.LineMask(l, func(line int) float32 { return float32(1 - min(1, line*line)) })
	mean.Project(x, mean.Workspace())
	fmt.Println(x[0].At(0), x[3].At(0))
	// Output: (1+0i) (1+0i)
}
