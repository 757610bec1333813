package scan

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

func sample(name string) string { return filepath.Join("testdata", "scans", name) }

func open(t *testing.T, path string, options Options) *Scan {
	t.Helper()
	s, err := Open(path, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// checkImage compares to within a share of the greatest value.
func checkImage(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	limit := tolerance * float64(slices.Max(want))
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= limit }) {
		t.Errorf("the image has %d values, %.4g…; want %d, %.4g…", len(got), got[:min(len(got), 8)], len(want), want[:8])
	}
}

func TestCompleteScansGiveTheirImages(t *testing.T) {
	images := fixture.Must(array.LoadBundle("testdata/images.npz"))
	for _, c := range []struct {
		file, geometry, subject string
		voxel                   [3]float64
	}{
		{"multicoil.h5", "5x7, 2 coils, k-space 10x7", "an attribute", [3]float64{2, 2, 5}},
		{"multicoil-packed.hdf5", "5x7, 2 coils, k-space 10x7", "in the header", [3]float64{2, 2, 5}},
		{"singlecoil.h5", "5x5, 1 coil, k-space 10x7", "", [3]float64{}},
		{"padded.h5", "5x5, 2 coils, k-space 10x12, lines 3-9", "in the header", [3]float64{2, 2, 5}},
		{"padded-undeclared.h5", "10x12, 2 coils, lines 3-9", "", [3]float64{}},
		{"zero-filled.h5", "12x9, 2 coils, centre at 6/3, samples 1-10, lines 0-6", "", [3]float64{}},
		{"numpy.npy", "10x7, 2 coils", "", [3]float64{}},
		{"fortran.npy", "10x7, 2 coils", "", [3]float64{}},
		{"torch.npy", "10x7, 2 coils", "", [3]float64{}},
		{"compressed.npz", "10x7, 2 coils", "", [3]float64{1, 2, 3}},
		{"bart.cfl", "10x7, 2 coils", "", [3]float64{}},
		{"slices.mrd", "4x4, 2 coils, k-space 8x4, with noise", "in the header", [3]float64{2, 2, 5}},
		{"repeated.mrd", "4x4, 2 coils, k-space 8x4", "in the header", [3]float64{2, 2, 5}},
		{"oversampled.mrd", "4x4, 2 coils, k-space 8x4", "in the header", [3]float64{2, 2, 5}},
		{"zero-filled.mrd", "8x8, 2 coils, k-space 16x8, centre at 8/2, samples 4-11, lines 0-3", "in the header", [3]float64{1, 1, 5}},
		{"partial.mrd", "5x6, 2 coils, k-space 10x6, centre at 5/1, samples 2-9, lines 0-3", "in the header", [3]float64{2, 2, 5}},
		{"volumes.nii.gz", "8x6, 8 simulated coils", "", [3]float64{2, 1, 3}},
		{"series/0.dcm", "8x6, 8 simulated coils", "in the series", [3]float64{1, 2, 3}},
	} {
		t.Run(c.file, func(t *testing.T) {
			s, want := open(t, sample(c.file), Options{Noise: 1e-6, Series: true}), images[c.file]
			if s.Len() != want.Len() || cmp.Or(s.Subject, s.Visit) != c.subject || s.Setup.Voxel != c.voxel {
				t.Fatalf("%d slices of %q with voxel %v", s.Len(), s.Subject, s.Setup.Voxel)
			}
			for i := s.Len() - 1; i >= 0; i-- { // backwards, so that compressed streams must start again
				slice, image := fixture.Must(s.Slice(i)), fixture.Must(array.Values[float32](want.Row(i)))
				if got := s.Setup.Case(slice.Unpadded()).Geometry; got != c.geometry {
					t.Errorf("the geometry is %q, want %q", got, c.geometry)
				}
				checkImage(t, slice.Image(), image, 1e-5)
				checkImage(t, fixture.Must(s.Truth(i)), image, 1e-5)
			}
		})
	}
}

func TestRowsThatAreStoredTogetherAreReadTogether(t *testing.T) {
	all, reads := array.Ints(0, 1, 2, 3, 4, 5, 6), 0
	a := stored{shape: []int{7, 1}, span: 3, rows: func(from, count int) (array.Array, error) {
		reads++
		return array.New(fixture.Must(array.Values[int64](all))[from : from+count]), nil
	}}
	for i := range 7 {
		if got := fixture.Must(array.Values[int64](fixture.Must(a.slice(i, true)))); !slices.Equal(got, []int64{int64(i)}) {
			t.Errorf("row %d is %v", i, got)
		}
	}
	if reads != 4 {
		t.Errorf("the first row and three spans took %d reads", reads)
	}
}

func TestMaskedLinesLeaveNoTrace(t *testing.T) {
	s := open(t, sample("masked.h5"), Options{})
	slice := fixture.Must(s.Slice(1))
	values := make([]complex64, 20)
	if acquired, err := slice.CopyLines([][]complex64{values}, []int{5}); err != nil || acquired[0] || !bytes.Equal(array.New(values).Bytes(), make([]byte, 160)) {
		t.Errorf("a masked line gives %v, %v, %v", values, acquired, err)
	}
	want := fixture.Must(array.LoadBundle("testdata/images.npz"))["masked.h5"].Row(1)
	checkImage(t, slice.Image(), fixture.Must(array.Values[float32](want)), 1e-5)
	if _, err := s.Truth(1); !input.IsError(err) || !strings.Contains(err.Error(), "undersampled") {
		t.Errorf("its truth gives %v", err)
	}
}

func TestEachSliceMayHaveItsOwnMask(t *testing.T) {
	path := filepath.Join(t.TempDir(), "scan.npz")
	for _, shape := range [][]int{{2, 1, 1, 2}, {1, 2, 1, 1, 2}} {
		fixture.Must(0, array.SaveBundle(path, array.Bundle{
			"kspace": array.New([]complex64{1, 2, 3, 4}, 2, 1, 1, 2), "mask": array.New([]uint8{1, 0, 0, 1}, shape...),
		}))
		if got := fixture.Must(open(t, path, Options{}).Slice(1)).Values; !slices.Equal(got, []complex64{0, 4}) {
			t.Errorf("a mask of shape %v leaves %v", shape, got)
		}
	}
}

func TestDigestsFollowContent(t *testing.T) {
	digest := func(name string, slice int, options Options) Digest {
		digest, _, err := open(t, sample(name), options).Digest(slice)
		return fixture.Must(digest, err)
	}
	for _, name := range []string{"multicoil-packed.hdf5", "fortran.npy", "compressed.npz", "bart.cfl"} {
		if want := digest("multicoil.h5", 1, Options{}); digest(name, 1, Options{}) != want || digest(name, 0, Options{}) == want {
			t.Errorf("%s has the k-space of multicoil.h5, but not its digests", name)
		}
	}
	for name, first := range map[string]int{"repeated.mrd": 1, "volumes.nii.gz": 3} {
		second := digest(name, 0, Options{Selection: ismrmrd.Selection{Repetition: new(1)}})
		if second != digest(name, first, Options{}) || second == digest(name, 0, Options{}) {
			t.Errorf("repetition 1 of %s does not start at slice %d", name, first)
		}
		if _, err := Open(sample(name), Options{Selection: ismrmrd.Selection{Repetition: new(2)}}); !errors.Is(err, ismrmrd.ErrNotSelected) {
			t.Errorf("repetition 2 of %s gives %v", name, err)
		}
	}
}

func TestPlaceholdersAreNoSubjects(t *testing.T) {
	for id, want := range map[string]string{" Anonymous": "next", "": "next", "XXXX": "next", "^^": "next", "anon7": "anon7", "0": "0"} {
		if got := subject(id, "next"); got != want {
			t.Errorf("subject(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestSeries(t *testing.T) {
	for series, want := range map[bool]int{false: 3, true: 1} {
		paths := fixture.Must(Find(sample("series"), Options{Series: series})).Magnitude
		if slices := open(t, paths[0], Options{Series: series}).Len(); len(paths) != want || slices != 3/want {
			t.Errorf("with Series %v there are %d scans of %d slices", series, len(paths), slices)
		}
	}
}

func TestBareArraysThatAreNotKSpaceAreRefused(t *testing.T) {

	k := phantom.Subject(1, 1).Row(0)
	images, unshifted := slices.Clone(fixture.Must(array.Values[complex64](k))), make([]int, size)
	fourier.Inverse2(images, size, size)
	for i := range unshifted {
		unshifted[i] = (i + size/2) % size
	}
	for want, a := range map[string]array.Array{
		"": k, "moveaxis": k.Transpose(1, 2, 0), "coil maps": array.New(images, k.Shape()...),
		"fftshift": k.Transpose(2, 0, 1).Rows(unshifted).Transpose(1, 2, 0),
	} {
		path := filepath.Join(t.TempDir(), "scan.npz")
		fixture.Must(0, array.SaveBundle(path, array.Bundle{"any_name": a}))
		if err := readAll(path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("it gives %v, want %q", err, want)
		}
	}
}

// readAll asks everything of the first and last slices.
func readAll(path string) error {
	s, err := Open(path, Options{})
	if err != nil {
		return err
	}
	defer s.Close()
	if s.Setup.Coils*s.Setup.Grid[0]*s.Setup.Grid[1] > 1<<16 { // within the limits, but slow to test
		return nil
	}
	if _, err := s.Describe(); err != nil {
		return err
	}
	for _, i := range []int{0, s.Len() - 1} {
		_, _, errDigest := s.Digest(i)
		_, errTruth := s.Truth(i)
		if err := errors.Join(errDigest, errTruth); err != nil {
			return err
		}
	}
	return nil
}

var oneOfEachFormat = []string{"multicoil.h5", "slices.mrd", "fortran.npy", "compressed.npz", "bart.cfl", "volumes.nii.gz", "series/0.dcm"}

func write(folder, name string, data []byte) string {
	path := filepath.Join(folder, filepath.Base(name))
	return fixture.Must(path, os.WriteFile(path, data, 0o600))
}

func TestTruncatedFilesAreRefusedByName(t *testing.T) {
	folder := t.TempDir()
	write(folder, "bart.hdr", fixture.Must(os.ReadFile(sample("bart.hdr"))))
	for _, name := range oneOfEachFormat {
		data := fixture.Must(os.ReadFile(sample(name)))
		for _, length := range []int{0, 9, len(data) / 2, len(data) - 1} {
			path := write(folder, name, data[:length])
			if err := readAll(path); !input.IsError(err) || errors.Is(err, ErrNotScan) || !strings.Contains(err.Error(), path) {
				t.Errorf("%d bytes of %s give %v", length, name, err)
			}
		}
	}
}

func TestBARTHeaders(t *testing.T) {
	folder := t.TempDir()
	path := write(folder, "SCAN.CFL", fixture.Must(os.ReadFile(sample("bart.cfl"))))
	if err := readAll(path); err == nil || !strings.Contains(err.Error(), "SCAN.hdr") {
		t.Errorf("no header gives %v", err)
	}
	for header, want := range map[string]string{
		"\ufeff# Dimensions\r\n1 10 7 4 \r\n# Command\r\n": "",
		"# Dimensions\n70 1 1 4":                           "two or three",
		"# Dimensions\n10 7 1 1099511627776":               "truncated",
		"# Dimensions\n10 -7":                              "positive",
		"10 7 1 4":                                         "# Dimensions",
	} {
		write(folder, "SCAN.HDR", []byte(header))
		if err := readAll(path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", header, err, want)
		}
	}
}

func TestASliceOfALargeFileNeedsLittleMemory(t *testing.T) {
	folder := t.TempDir()
	write(folder, "large.hdr", []byte("# Dimensions\n256 256 1 4 1 1 1 1 1 1 1 1 1 1024"))
	path := write(folder, "large.cfl", nil)
	if err := os.Truncate(path, 2<<30); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fixture.Must(open(t, path, Options{}).Slice(1023))
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 8<<20 {
		t.Errorf("a slice of 2 MiB took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

// fuzz damages one file, and reads the scan that is called name.
func fuzz(f *testing.F, name string, samples ...string) {
	folder := f.TempDir()
	write(folder, name, fixture.Must(os.ReadFile(sample(name))))
	var corpus [][]byte
	for _, s := range samples {
		corpus = append(corpus, fixture.Must(os.ReadFile(sample(s))))
	}
	fixture.Fuzz(f, corpus, 400, 256<<20, func(t *testing.T, data []byte) {
		write(folder, samples[0], data)
		if err := readAll(filepath.Join(folder, name)); err != nil && !input.IsError(err) {
			t.Errorf("%v is no input error", err)
		}
	})
}

func FuzzHDF5(f *testing.F)  { fuzz(f, "masked.h5", "masked.h5", "multicoil.h5", "slices.mrd") }
func FuzzNPY(f *testing.F)   { fuzz(f, "fortran.npy", "fortran.npy", "torch.npy") }
func FuzzNPZ(f *testing.F)   { fuzz(f, "compressed.npz", "compressed.npz") }
func FuzzCFL(f *testing.F)   { fuzz(f, "bart.cfl", "bart.hdr") }
func FuzzNIfTI(f *testing.F) { fuzz(f, "volumes.nii.gz", "volumes.nii.gz") }
