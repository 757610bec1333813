package images_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/images"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var (
	volume = cartesian.Setup{
		Grid: [2]int{3, 2}, Image: [2]int{3, 2}, Echo: [2]int{0, 3}, Coils: 1, Slices: 2, Volume: true, Voxel: [3]float64{0.5, 2, 3},
	}.Case(cartesian.Span{0, 2})
	estimate = array.New([]float32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 2, 3, 2)
	sd       = array.New(make([]float64, 12), 2, 3, 2)
)

func export(t *testing.T, request plugin.ExportRequest) (dir string) {
	dir = t.TempDir()
	fixture.Must(0, os.Mkdir(filepath.Join(dir, "dicom"), 0o700))
	for name, content := range fixture.Must(images.Files(request)) {
		fixture.Must(0, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir
}

// oblique has its second slice 4 mm from its first, against their normal.
func oblique() plugin.ExportRequest {
	s := fixture.Must(cartesian.ParseSetup(volume.Setup))
	readout, phase := r3.Vec{X: 0.6, Z: 0.8}, r3.Vec{Y: -1}
	for i := range 2 {
		centre := r3.Sub(r3.Vec{X: 10, Y: 20, Z: 30}, r3.Scale(4*float64(i), r3.Cross(readout, phase)))
		s.Places = append(s.Places, cartesian.Place{Centre: centre, Readout: readout, Phase: phase})
	}
	return plugin.ExportRequest{Case: s.Case(cartesian.Span{0, 2}), Estimate: estimate, SD: sd, Certificate: []byte(`{"id":"run-7","outcome":"cleared"}`)}
}

func TestPydicomAndNibabelPutEachPixelInItsPlace(t *testing.T) {
	const script = `
import nibabel, numpy as np, pydicom
readout, phase = np.array([0.6, 0, 0.8]), np.array([0, -1, 0])
volume = nibabel.load("estimate.nii.gz")
assert np.allclose(volume.get_qform(), volume.get_sform(), atol=1e-3) and volume.header["qform_code"] == 1
for k in range(2):
    d = pydicom.dcmread(f"dicom/estimate-{k + 1:04}.dcm")
    assert d.ImageType[0] == "DERIVED" and "run-7" in d.ImageComments and "NOT FOR DIAGNOSIS" in d.ImageComments and not d.PatientName
    assert np.allclose(pydicom.pixels.apply_rescale(d.pixel_array, d), volume.get_fdata()[..., k], atol=1e-3)
    across, down = np.reshape(d.ImageOrientationPatient, (2, 3))
    for i, j in np.ndindex(3, 2):
        want = [10, 20, 30] - 4 * k * np.cross(readout, phase) + 0.5 * (i - 1) * readout + 2 * (j - 1) * phase
        assert np.allclose(np.array(d.ImagePositionPatient) + i * d.PixelSpacing[0] * down + j * d.PixelSpacing[1] * across, want, atol=1e-4)
        assert np.allclose((volume.affine @ [i, j, k, 1])[:3] * [-1, -1, 1], want, atol=1e-4)`
	python := exec.Command(fixture.Python(t, "nibabel", "pydicom"), "-W", "error", "-c", script)
	python.Dir = export(t, oblique())
	if out, err := python.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestDciodvfyFindsNoError(t *testing.T) {
	small := array.New(slices.Repeat([]float32{1e-6}, 12), 2, 3, 2)
	for _, request := range []plugin.ExportRequest{oblique(), {Case: volume, Estimate: small, SD: sd}} {
		out, err := exec.Command(fixture.Program(t, "dciodvfy"), filepath.Join(export(t, request), "dicom", "estimate-0002.dcm")).CombinedOutput()
		if t.Logf("%s", out); err != nil || bytes.Contains(out, []byte("Error")) {
			t.Error(err)
		}
	}
}

func TestNibabelReadsTheValuesAndVoxels(t *testing.T) {
	const script = `
import nibabel, numpy as np
image = nibabel.load("estimate.nii.gz")
assert np.array_equal(image.get_fdata().transpose(2, 0, 1), np.arange(12).reshape(2, 3, 2))
assert image.header.get_zooms() == (0.5, 2, 3) and image.header.get_xyzt_units()[0] == "mm"
assert image.header["sform_code"] == image.header["qform_code"] == 0
assert image.header.get_dim_info() == (0, 1, 2) and not nibabel.load("sd.nii.gz").get_fdata().any()`
	python := exec.Command(fixture.Python(t, "nibabel"), "-W", "error", "-c", script)
	python.Dir = export(t, plugin.ExportRequest{Case: volume, Estimate: estimate, SD: sd})
	if out, err := python.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestDICOMTellsASlabFromSlices(t *testing.T) {
	for want, slab := range map[string]cartesian.Slab{"2D": {}, "3D": {Grid: 2, Partitions: cartesian.Span{0, 2}}} {
		request := oblique()
		s := fixture.Must(cartesian.ParseSetup(request.Case.Setup))
		s.Slab = slab
		request.Case = s.Case(cartesian.Span{0, 2})
		const acquisitionType = "\x18\x00\x23\x00CS\x02\x00"
		if !bytes.Contains(fixture.Must(images.Files(request))["dicom/sd-0001.dcm"], []byte(acquisitionType+want)) {
			t.Errorf("a %s scan is not marked so", want)
		}
	}
}
