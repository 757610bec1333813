package scan

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/dicom"
	"github.com/suffice-acq/suffice/plugins/mri/nifti"
	"github.com/suffice-acq/suffice/sdk/array"
)

// niftiDescription is where the header says that suffice wrote it.
const niftiDescription = 148

func TestNIfTISlicesFollowDimInfoAndKeepTheirPlace(t *testing.T) {
	const dimInfo = 39
	values := make([]float32, 2*3*4)
	for n := range values { // as (k, i, j): each voxel tells its own indices
		values[n] = float32(1000 + 100*(n/4%3) + 10*(n%4) + n/12)
	}
	space := nifti.Space{Origin: r3.Vec{X: 7}, Steps: [3]r3.Vec{{Y: -1}, {Z: 2}, {X: 3}}}
	var file bytes.Buffer
	fixture.Must(0, nifti.Write(&file, array.New(values, 2, 3, 4), [3]float64{}, space))
	file.Bytes()[niftiDescription] = 0
	for info, want := range map[byte][3]int{0: {2, 4, 3}, 1 << 4: {3, 2, 4}, 2 << 4: {4, 2, 3}, 1 | 3<<2: {4, 3, 2}, 2 | 3<<2 | 1<<4: {3, 4, 2}} {
		file.Bytes()[dimInfo] = info
		s := open(t, write(t.TempDir(), "image.nii", file.Bytes()), Options{Noise: 1e-7})
		if got := [3]int{s.Len(), s.Setup.Image[0], s.Setup.Image[1]}; got != want {
			t.Fatalf("dim_info %#x gives %v, want %v", info, got, want)
		}
		for slice, place := range s.Places {
			for n, value := range fixture.Must(s.Truth(slice)) {
				down, across := r3.Scale(float64(n/want[2])*s.Setup.Voxel[0], place.Readout), r3.Scale(float64(n%want[2])*s.Setup.Voxel[1], place.Phase)
				at := r3.Add(s.Setup.Corner(place), r3.Add(down, across))
				if off := float64(value) - (1000 - 100*at.Y + 10*at.Z/2 + (at.X-7)/3); max(off, -off) > 0.1 {
					t.Fatalf("dim_info %#x puts %v at %v", info, value, at)
				}
			}
		}
	}
}

func TestFramesAreStackedByPosition(t *testing.T) {
	frames := make([]dicomFrame, 4)
	for i := range frames { // two echoes of two slices, from the top down, with the second a little lower
		corner := r3.Vec{Z: -float64(i/2) - 0.04*float64(i%2)}
		frames[i].Plane = dicom.Plane{Corner: corner, Across: r3.Vec{X: 1}, Down: r3.Vec{Y: 1}}
		frames[i].Rank, frames[i].Voxel[2] = []float64{float64(i)}, 1
	}
	ordered, volumes, err := stack(frames)
	if !slices.EqualFunc(ordered, []float64{2, 0, 3, 1}, func(d dicomFrame, n float64) bool { return d.Rank[0] == n }) || volumes != 2 || err != nil {
		t.Errorf("they give %d volumes: %v, %v", volumes, ordered, err)
	}
	if _, _, err := stack(frames[1:]); !errors.Is(err, errNoStack) {
		t.Errorf("with one missing they give %v", err)
	}
}

func TestPhaseMapsAreNoMagnitudes(t *testing.T) {
	image := func(name string, values ...float32) string {
		var file bytes.Buffer
		fixture.Must(0, nifti.Write(&file, array.New(values, 2, 2), [3]float64{}, nifti.Space{}))
		file.Bytes()[niftiDescription] = 0
		return write(t.TempDir(), name, file.Bytes())
	}
	for name, isOtherPart := range map[string]bool{
		"sub-1_part-phase_T2starw.nii": true, "sub-1_phasediff.nii": true, "gre_e2_ph.nii": true, "sub-1_part-mag_T2starw.nii": false, "sub-1_phantom.nii": false,
	} {
		if err := readAll(image(name, 1, 2, 3, -0.2)); errors.Is(err, ErrNotScan) != isOtherPart || (err != nil) != isOtherPart {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if err := readAll(image("unmarked.nii", 1, -2, 3, -1)); err == nil || !strings.Contains(err.Error(), "phase map") {
		t.Errorf("radians give %v", err)
	}
}
