// Package images writes the result of an MRI case in the forms that people look at.
package images

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/suffice-acq/suffice/internal/draw/picture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/nifti"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Export writes estimate.png, estimate.nii.gz, sd.png and sd.nii.gz in dir, which it makes if need be.
// The pictures run from zero to their maximum; the NIfTI files hold the values themselves, with the case's voxel size.
func Export(dir string, c plugin.Case, estimate, sd array.Array) error {
	setup, err := cartesian.ParseSetup(c.Setup)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return errors.Join(
		export(filepath.Join(dir, "estimate"), estimate, picture.Style{}, setup.Voxel),
		export(filepath.Join(dir, "sd"), sd, picture.Style{Heat: true}, setup.Voxel),
	)
}

func export(stem string, a array.Array, style picture.Style, voxel [3]float64) error {
	var png, nii bytes.Buffer
	compressor := gzip.NewWriter(&nii)
	if err := errors.Join(picture.WritePNG(&png, a, style), nifti.Write(compressor, a, voxel), compressor.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", stem, err)
	}
	return errors.Join(os.WriteFile(stem+".png", png.Bytes(), 0o666), os.WriteFile(stem+".nii.gz", nii.Bytes(), 0o666))
}
