package fourier_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

func TestAgreesWithTheDefinition(t *testing.T) {
	const outer, inner = 2, 5
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range append(kernel.Offsets(50, 1)[1:], 77, 90, 97, 101, 202, 230, 320, 367, 368, 372) {
		x := make([]complex64, outer*n*inner)
		for i := range x {
			x[i] = complex64(complex(random.NormFloat64(), random.NormFloat64()))
		}
		got := slices.Clone(x)
		fourier.Forward(got, n, inner)
		for i := 0; i < len(x); i += 7 {
			k, want := i/inner%n, complex128(0)
			for j := range n {
				angle := -2 * math.Pi * float64((j-n/2)*(k-n/2)) / float64(n)
				want += complex128(x[i+(j-k)*inner]) * cmplx.Rect(1/math.Sqrt(float64(n)), angle)
			}
			if !(cmplx.Abs(complex128(got[i])-want) < 1e-5) {
				t.Fatalf("length %d: element %d is %v, want %v", n, i, got[i], want)
			}
		}
		fourier.Inverse(got, n, inner)
		for i := range x {
			if !(cmplx.Abs(complex128(got[i]-x[i])) < 1e-5) {
				t.Fatalf("length %d: element %d came back as %v, not %v", n, i, got[i], x[i])
			}
		}
	}
}

// The lengths take a filter through every kind of stage, and through padding.
func TestFilterWeighsTheFrequencies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 9, 43, 47, 90, 94, 211, 368} {
		x, want, weights := make([]kernel.Block, n), make([]complex64, n), make([]float32, n)
		for i := range x {
			want[i], weights[i] = complex(random.Float32(), random.Float32()), random.Float32()
			x[i] = kernel.Splat(want[i])
		}
		fourier.Forward(want, n, 1)
		for i, w := range weights {
			want[i] *= complex(w, 0)
		}
		fourier.Inverse(want, n, 1)
		filter := fourier.NewFilter(weights)
		filter.Apply(x, filter.Scratch())
		for i := range x {
			if !(cmplx.Abs(complex128(x[i].At(5)-want[i])) < 1e-5) {
				t.Fatalf("length %d: element %d is %v, want %v", n, i, x[i].At(5), want[i])
			}
		}
	}
}

func ExampleForward2() {
	image := []complex64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
	fourier.Forward2(image, 3, 4)
	fmt.Printf("%.3f\n", real(image[1*4+2]))
	// Output: 3.464
}

func BenchmarkPlan(b *testing.B) {
	for _, n := range []int{90, 230, 256, 320, 367, 368, 372} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			plan := fourier.For(n)
			x, scratch := make([]kernel.Block, n), plan.Scratch()
			for b.Loop() {
				plan.Forward(x, scratch)
			}
		})
	}
}
