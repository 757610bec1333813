package phantom_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"path/filepath"
	"testing"

	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
)

func TestACompleteScanWithoutNoiseGivesBackTheImage(t *testing.T) {
	const rows, columns = 21, 33
	image := phantom.NewHead(3).Slice(columns, 0)[:rows*columns]
	for _, coils := range []int{1, 5} {
		data := phantom.Scanner{Rows: rows, Columns: columns, Coils: coils, Seed: 1}.KSpace(image, 0)
		fourier.Inverse2(data, rows, columns)
		for i, want := range image {
			got := 0.0
			for c := range coils {
				got = math.Hypot(got, cmplx.Abs(complex128(data[c*rows*columns+i])))
			}
			if !(math.Abs(got-float64(want)) < 1e-5) {
				t.Fatalf("%d coils: pixel %d is %v, want %v", coils, i, got, want)
			}
		}
	}
}

func TestNoiseHasTheGivenLevelAndDiffersBetweenSlices(t *testing.T) {
	scanner, blank := phantom.Scanner{Rows: 64, Columns: 64, Coils: 4, Noise: 3}, make([]float32, 64*64)
	first, second := scanner.KSpace(blank, 0), scanner.KSpace(blank, 1)
	var power, shared complex128
	for i, v := range first {
		power += complex128(v) * cmplx.Conj(complex128(v))
		shared += complex128(v) * cmplx.Conj(complex128(second[i]))
	}
	if sd := math.Sqrt(real(power) / float64(len(first))); math.Abs(sd-3) > 0.05 || cmplx.Abs(shared/power) > 0.03 {
		t.Errorf("noise %v, correlation %v", sd, cmplx.Abs(shared/power))
	}
}

func TestSubjectsDependOnTheSeedAlone(t *testing.T) {
	distinct := map[[32]byte]bool{}
	for _, seed := range []uint64{1, 2, 1} {
		dir := t.TempDir()
		if err := phantom.Write(dir, 2, 1, seed); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"subject-000.npz", "subject-001.npz"} {
			b, err := array.LoadBundle(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			distinct[b.Digest()] = true
		}
	}
	if len(distinct) != 4 {
		t.Errorf("%d distinct subjects, want 4", len(distinct))
	}
}

func ExampleSubject() {
	fmt.Println(phantom.Subject(3, 1).Shape())
	// Output: [3 4 64 64]
}
