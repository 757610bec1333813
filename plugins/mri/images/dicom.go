package images

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/dicom"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// addDICOM adds a series for the estimate and one for its uncertainty, with a file for each slice.
func addDICOM(files plugin.Files, s cartesian.Setup, request plugin.ExportRequest) error {
	comment := "RESEARCH ONLY, NOT FOR DIAGNOSIS. " + claim(request.Certificate)
	study := fmt.Sprintf("%x %x %s", request.Case.Setup.Digest(), sha256.Sum256(request.Estimate.Bytes()), comment)
	for n, series := range []struct {
		name   string
		values array.Array
	}{{"estimate", request.Estimate}, {"sd", request.SD}} {
		levels, err := Quantise(series.values, math.MaxUint16)
		if err != nil {
			return err
		}
		size := s.Image[0] * s.Image[1]
		if len(levels.Pixels) != s.Slices*size {
			return fmt.Errorf("the %s is %v, but the case has shape %v", series.name, series.values, s.Shape())
		}
		for slice := range s.Slices {
			image := dicom.Derived{
				Study: study, Series: n + 1, Instance: slice + 1, Description: "suffice " + series.name + ", not for diagnosis", Comment: comment,
				Rows: s.Image[0], Columns: s.Image[1], Pixels: levels.Pixels[slice*size:][:size], Slope: levels.Slope, Window: levels.Peak,
				Voxel: s.Voxel, Is3D: s.Is3D(),
			}
			if s.Placed() {
				p := s.Places[slice]
				image.Plane = &dicom.Plane{Corner: s.Corner(p), Across: p.Phase, Down: p.Readout}
			}
			name := fmt.Sprintf("dicom/%s-%04d.dcm", series.name, slice+1)
			files[name], err = image.Encode()
			if err != nil {
				return fmt.Errorf("writing %s: %w", name, err)
			}
		}
	}
	return nil
}

// claim names the certificate, by its run and calibration.
func claim(certificate []byte) string {
	var c struct{ ID, Outcome, Calibration string }
	if json.Unmarshal(certificate, &c) != nil {
		return "It has no certificate."
	}
	return fmt.Sprintf("Certificate of run %+.200q, outcome %+.40q, calibration %+.100q.", c.ID, c.Outcome, c.Calibration)
}
