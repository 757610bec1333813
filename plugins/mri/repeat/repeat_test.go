package repeat_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/repeat"
)

func TestOrderRepeatsOneLineWithinItsRounds(t *testing.T) {
	rounds := [][]int{{20, 21, 19, 23, 17, 26, 14, 30, 9, 35, 3}, {22}, {18, 24, 16, 25, 15, 27, 13, 28}, {29}}
	want := []int{26, 20, 21, 19, 23, 17, 14, 30, 9, 35, 26, 3, 22, 18, 24, 16, 25, 15, 27, 13, 26, 28, 29}
	if got := repeat.Order(rounds, cartesian.Setup{Grid: [2]int{8, 64}, Centre: [2]int{4, 20}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCheckTellsAShiftFromNoise(t *testing.T) {
	const size, coils, k = 96, 4, 6
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(10) {
		kspace := phantom.Scanner{Rows: size, Columns: size, Coils: coils, Seed: seed}.KSpace(phantom.NewHead(seed).Slice(size, 0), 0)
		measure := func(noise, down, across float64) (line []complex64) {
			for i := range coils * size {
				turn := cmplx.Rect(1, 2*math.Pi*(float64(i%size-size/2)*down+k*across)/size)
				line = append(line, kspace[i*size+size/2+k]*complex64(turn)+complex64(complex(noise*random.NormFloat64(), noise*random.NormFloat64())))
			}
			return line
		}
		for _, noise := range []float64{0, 0.01, 0.03, 0.1, 0.3, 1, 10} {
			if err := repeat.Check(k, measure(noise, 0, 0), measure(noise, 0, 0), size); err != nil {
				t.Errorf("still, with noise %v: %v", noise, err)
			}
		}
		for _, shift := range [][2]float64{{1, 0}, {0.5, 0}, {-0.5, 0.1}, {0, 0.5}, {0.7, -0.7}, {8, 0}, {0, 8}} {
			if repeat.Check(k, measure(0.01, 0, 0), measure(0.01, shift[0], shift[1]), size) == nil {
				t.Errorf("head %d: a shift of %v pixels went unseen", seed, shift)
			}
		}
	}
}
