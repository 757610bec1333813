// Package images puts the result of an MRI case into the formats that viewers read.
package images

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/nifti"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Files gives estimate.nii.gz and sd.nii.gz, with the case's voxel size.
func Files(request plugin.ExportRequest) (plugin.Files, error) {
	setup, err := cartesian.ParseSetup(request.Case.Setup)
	if err != nil {
		return nil, err
	}
	files := plugin.Files{}
	for name, values := range map[string]array.Array{"estimate.nii.gz": request.Estimate, "sd.nii.gz": request.SD} {
		var nii bytes.Buffer
		compressor := gzip.NewWriter(&nii)
		if err := errors.Join(nifti.Write(compressor, values, setup.Voxel), compressor.Close()); err != nil {
			return nil, fmt.Errorf("writing %s: %w", name, err)
		}
		files[name] = nii.Bytes()
	}
	return files, nil
}
