// Package images puts the result of an MRI case into the formats that viewers read.
package images

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/nifti"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Files gives the estimate and its uncertainty map as NIfTI, and as DICOM under dicom/.
func Files(request plugin.ExportRequest) (plugin.Files, error) {
	setup, err := cartesian.ParseSetup(request.Case.Setup)
	if err != nil {
		return nil, err
	}
	files := plugin.Files{}
	for name, values := range map[string]array.Array{"estimate.nii.gz": request.Estimate, "sd.nii.gz": request.SD} {
		var nii bytes.Buffer
		compressor := gzip.NewWriter(&nii)
		if err := errors.Join(nifti.Write(compressor, values, setup.Voxel, spaceOf(setup)), compressor.Close()); err != nil {
			return nil, fmt.Errorf("writing %s: %w", name, err)
		}
		files[name] = nii.Bytes()
	}
	return files, addDICOM(files, setup, request)
}

// spaceOf claims nothing unless the slices are parallel and evenly spaced: a wrong left and right would be worse than none.
func spaceOf(s cartesian.Setup) nifti.Space {
	if !s.Placed() {
		return nifti.Space{}
	}
	first := s.Places[0]
	step := r3.Scale(max(s.Voxel[2], 0.001), first.Normal())
	if last := s.Slices - 1; last > 0 {
		step = r3.Scale(1/float64(last), r3.Sub(s.Places[last].Centre, first.Centre))
	}
	for i, p := range s.Places {
		turned := r3.Norm(r3.Sub(p.Readout, first.Readout))+r3.Norm(r3.Sub(p.Phase, first.Phase)) > 0.001
		astray := r3.Norm(r3.Sub(p.Centre, r3.Add(first.Centre, r3.Scale(float64(i), step)))) > 0.05
		if turned || astray || r3.Dot(step, first.Normal()) == 0 {
			return nifti.Space{}
		}
	}
	return nifti.Space{Origin: s.Corner(first), Steps: [3]r3.Vec{r3.Scale(s.Voxel[0], first.Readout), r3.Scale(s.Voxel[1], first.Phase), step}}
}

// Levels are an image as whole numbers, which is all that DICOM's MR images and a scanner's display take.
type Levels struct {
	Pixels []uint16
	Slope  float64 // the value of a pixel of 1
	Peak   float64 // the greatest value; 1 if the image is blank
}

// Quantise gives the image's maximum the level top. Magnitudes below zero become zero.
func Quantise(a array.Array, top uint16) (Levels, error) {
	values, err := array.Values[float32](a)
	if err != nil || len(values) == 0 || a.NonFinite() >= 0 {
		return Levels{}, fmt.Errorf("%v is no real, finite image", a)
	}
	l := Levels{Pixels: make([]uint16, len(values)), Peak: float64(slices.Max(values))}
	if l.Peak <= 0 {
		l.Peak = 1
	}
	l.Slope = l.Peak / float64(top)
	for i, v := range values {
		l.Pixels[i] = uint16(math.Round(max(float64(v), 0) / l.Slope))
	}
	return l, nil
}
