package scan

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/hdf5"
	"github.com/suffice-acq/suffice/sdk/array"
)

func widen(a array.Array) []complex128 { return fixture.Must(array.Values[complex128](a)) }

func kspace(t *testing.T, path string) array.Array {
	s := open(t, path, Options{})
	return array.New(fixture.Must(s.Slice(0)).Values, s.Setup.Coils, s.Setup.Grid[0], s.Setup.Grid[1])
}

func openPlainHDF5(path string) *hdf5.File {
	data := fixture.Must(os.ReadFile(path))
	return fixture.Must(hdf5.Open(bytes.NewReader(data), int64(len(data))))
}

func TestScannerData(t *testing.T) {
	fixture.EachExpected(t, "data/kspace", func(t *testing.T, path string, want fixture.Expected) {
		k := kspace(t, path)
		want.Check(t, k.Shape(), widen(k))
		_, err := open(t, path, Options{}).Truth(0)
		if poissonDisc := strings.HasSuffix(path, "cartesian_ksp.npy"); poissonDisc != (err != nil) {
			t.Errorf("its truth gives %v", err)
		}
	})
}

func TestBARTFiles(t *testing.T) {
	fixture.EachExpected(t, "data/formats/cfl", func(t *testing.T, path string, want fixture.Expected) {
		k := kspace(t, path).Transpose(1, 2, 0)
		want.Check(t, k.Shape(), widen(k))
	})
	var rss []float32
	for _, v := range widen(kspace(t, fixture.Shared(t, "data/formats/cfl/phantom63_rss.cfl"))) {
		rss = append(rss, float32(real(v)))
	}
	s := open(t, fixture.Shared(t, "data/formats/cfl/phantom63_kspace.cfl"), Options{})
	checkImage(t, fixture.Must(s.Truth(0)), rss, 1e-5)
}

func TestISMRMRDFiles(t *testing.T) {
	fixture.EachExpected(t, "data/formats/ismrmrd", func(t *testing.T, path string, want fixture.Expected) {
		h := openPlainHDF5(path)
		records := fixture.Must(fixture.Must(h.Dataset("dataset/data")).All())
		s, samples := open(t, path, Options{}), []complex64{}
		line := make([]complex64, s.Setup.Coils*s.Setup.Grid[0])
		for i := range records.Len() {
			a := fixture.Must(readAcquisition(records.At(i)))
			samples = append(samples, a.Data...)
			if i == 0 && filepath.Base(path) == "noise64.h5" {
				copy(line, fixture.Must(array.Values[complex64](s.Setup.Noise)))
			} else {
				fixture.Must(fixture.Must(s.Slice(int(a.Head.Index.Repetition))).CopyLines([][]complex64{line}, []int{int(a.Head.Index.Line)}))
			}
			if !slices.Equal(line, a.Data) {
				t.Fatalf("acquisition %d is not in its place", i)
			}
		}
		want.Check(t, []int{records.Len(), s.Setup.Coils, s.Setup.Grid[0]}, widen(array.New(samples)))
		for name, want := range want.Arrays {
			stored := fixture.Must(findDataset(h, "dataset/"+name))
			want.Check(t, stored.shape, widen(fixture.Must(stored.all())))
		}
	})
}

func TestRepetitionsAreNotMerged(t *testing.T) {
	s := open(t, fixture.Shared(t, "data/formats/ismrmrd/accel2.h5"), Options{})
	for repetition := range 2 {
		if slice := fixture.Must(s.Slice(repetition)); !slice.holds(repetition) || slice.holds(1-repetition) {
			t.Errorf("repetition %d does not take alternate lines", repetition)
		}
	}
}

func TestAgainstISMRMRDsReconstruction(t *testing.T) {
	program := fixture.Program(t, "ismrmrd_recon_cartesian_2d")
	for _, name := range []string{"noise64.h5", "odd63.h5"} {
		path := write(t.TempDir(), name, fixture.Must(os.ReadFile(fixture.Shared(t, "data/formats/ismrmrd/"+name))))
		if out, err := exec.Command(program, path).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		s := open(t, path, Options{})
		theirs := fixture.Must(fixture.Must(findDataset(openPlainHDF5(path), "dataset/cpp/data")).all())
		theirs = fixture.Must(theirs.Reshape(s.Setup.Image[1], s.Setup.Image[0])).Transpose(1, 0)
		image := fixture.Must(array.Values[float32](theirs))
		for i := range image { // its transform is not normalised
			image[i] /= float32(math.Sqrt(float64(s.Setup.Grid[0] * s.Setup.Grid[1])))
		}
		checkImage(t, fixture.Must(s.Truth(0)), image, 1e-5)
	}
}

func TestSiemensFilesAgreeWithTwixtoolsAndBART(t *testing.T) {
	const script = `
import sys, numpy as np, twixtools
scan = twixtools.read_twix(sys.argv[1], parse_pmu=False, verbose=False)[-1]
lines = sorted((m for m in scan["mdb"] if m.is_image_scan()), key=lambda m: m.mdh.Counter.Lin)
geometry = scan["geometry"][0]
phase, readout, _ = geometry.prs_to_pcs().T
np.savez("twixtools.npz", kspace=np.stack([m.data for m in lines], -1), place=[geometry.offset, readout, phase])`
	for _, name := range []string{"bottle-16-coils.dat", "phantom-2-coils.dat"} {
		path, folder := fixture.Shared(t, "data/real-mri/"+name), t.TempDir()
		k := kspace(t, path)
		run := func(command *exec.Cmd) {
			command.Dir = folder
			if out, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		}
		run(exec.Command(fixture.Python(t, "twixtools"), "-c", script, path))
		want := fixture.Must(array.LoadBundle(filepath.Join(folder, "twixtools.npz")))
		if !slices.Equal(widen(k), widen(want["kspace"])) {
			t.Errorf("the k-space of %s differs", name)
		}
		got := fixture.Must(array.Values[float32](open(t, path, Options{}).Part(0, 1).Bundle()["places"]))
		checkImage(t, got, fixture.Must(array.Values[float32](want["place"])), 1e-5)
		if name == "phantom-2-coils.dat" { // BART 0.8 cannot read the other
			run(exec.Command(fixture.Program(t, "bart"), "twixread", "-c2", "-x320", "-y160", path, "bart"))
			if !slices.Equal(widen(k), widen(kspace(t, filepath.Join(folder, "bart.cfl")))) {
				t.Errorf("BART reads %s otherwise", name)
			}
		}
	}
}
