package images_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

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

func TestNibabelReadsTheValuesAndVoxels(t *testing.T) {
	const script = `
import nibabel, numpy as np
image = nibabel.load("estimate.nii.gz")
assert np.array_equal(image.get_fdata().transpose(2, 0, 1), np.arange(12).reshape(2, 3, 2))
assert image.header.get_zooms() == (0.5, 2, 3) and image.header.get_xyzt_units()[0] == "mm"
assert image.header.get_dim_info() == (0, 1, 2) and not nibabel.load("sd.nii.gz").get_fdata().any()`
	python := exec.Command(fixture.Python(t, "nibabel"), "-W", "error", "-c", script)
	python.Dir = t.TempDir()
	for name, content := range fixture.Must(images.Files(plugin.ExportRequest{Case: volume, Estimate: estimate, SD: sd})) {
		if err := os.WriteFile(filepath.Join(python.Dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := python.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s", err, out)
	}
}
