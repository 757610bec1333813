package live

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/plugins/mri/images"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

// topLevel fits the 12 bits that a scanner's DICOM images have at the least.
const topLevel = 1<<12 - 1

var descriptions = map[uint16]string{mrd.SeriesEstimate: "suffice_estimate", mrd.SeriesSD: "suffice_sd", mrd.SeriesPlain: "suffice_plain"}

// sendSeries sends an image for each slice, with the attributes from which a scanner makes its DICOM files.
func (s *session) sendSeries(values array.Array, series uint16, comment string) error {
	setup, header := s.lines.Setup, s.lines.header
	values, err := values.Reshape(setup.Slices, setup.Image[0], setup.Image[1])
	if err != nil {
		return err
	}
	values = values.Transpose(0, 2, 1)
	levels, err := images.Quantise(values, topLevel)
	if err != nil {
		return err
	}
	floats, _ := array.Values[float32](values) // as Quantise has read them
	asFloats := s.Images == floatImages || slices.Contains(header.Switches, ismrmrd.FloatImages)
	if asFloats {
		levels.Slope = 1
	}
	size := setup.Image[0] * setup.Image[1]
	for slice, head := range s.lines.slices() {
		attributes := describeSeries(series, comment, levels)
		if place := header.Place(head); place.Known() {
			attributes["ImageRowDir"], attributes["ImageColumnDir"] = direction(place.Readout), direction(place.Phase)
		}
		image, err := mrd.NewImage(setup.Image, setup.Voxel, head, series, attributes)
		if err != nil {
			return err
		}
		if asFloats {
			image = image.WithFloats(floats[slice*size:][:size])
		} else {
			image = image.WithLevels(levels.Pixels[slice*size:][:size])
		}
		if err := s.send(image); err != nil {
			return err
		}
	}
	return nil
}

func describeSeries(series uint16, comment string, levels images.Levels) mrd.Attributes {
	// The standard has the window in whole rescaled units. Where those are too coarse, decimals are the only way to give one.
	width := levels.Peak
	if width >= 100 {
		width = 2 * math.Ceil(width/2)
	}
	return mrd.Attributes{
		"DataRole": {"Image"}, "SeriesDescription": {descriptions[series]}, "ImageComments": {"RESEARCH ONLY: " + comment},
		"RescaleSlope": {decimal(levels.Slope)}, "RescaleIntercept": {"0"}, "WindowCenter": {decimal(width / 2)}, "WindowWidth": {decimal(width)},
	}
}

// decimal keeps within the 16 characters that DICOM allows.
func decimal(v float64) string { return strconv.FormatFloat(v, 'g', 9, 64) }

func direction(v r3.Vec) []string { return []string{decimal(v.X), decimal(v.Y), decimal(v.Z)} }
