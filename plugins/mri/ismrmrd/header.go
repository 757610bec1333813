// Package ismrmrd turns an ISMRMRD header and its acquisitions into the setup and lines of a Cartesian scan.
//
// Files and the live MRD stream both go through [Layout], so that they give the same numbers to the last bit.
package ismrmrd

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// A Header is the part of the XML header that matters here.
type Header struct {
	XMLName   xml.Name `xml:"ismrmrdHeader"`
	Namespace string   `xml:"xmlns,attr,omitempty"`
	// The identifiers serve only to group recordings. The frame of reference is one for all the scans of a visit.
	Patient   *string `xml:"subjectInformation>patientID"`
	Study     *string `xml:"studyInformation>studyInstanceUID"`
	Reference *string `xml:"measurementInformation>frameOfReferenceUID"`
	// NoiseBandwidth is the mean noise power over a readout's band, relative to that in its flat middle.
	NoiseBandwidth *float64    `xml:"acquisitionSystemInformation>relativeReceiverNoiseBandwidth"`
	Frequency      string      `xml:"experimentalConditions>H1resonanceFrequency_Hz"` // which the schema requires
	Encodings      []Encoding  `xml:"encoding"`
	Parameters     []Parameter `xml:"userParameters>userParameterLong"`
}

// A Parameter is a number that the standard leaves to its users.
type Parameter struct {
	Name  string `xml:"name"`
	Value string `xml:"value"`
}

// simulated marks the header of a scan that was made from magnitude images.
var simulated = Parameter{"suffice_simulated", "1"}

// An Encoding describes how k-space is sampled, and the image that is wanted.
type Encoding struct {
	Encoded    Space   `xml:"encodedSpace"`
	Recon      Space   `xml:"reconSpace"`
	Limits     Limits  `xml:"encodingLimits"`
	Trajectory string  `xml:"trajectory"`
	Variant    *string `xml:"trajectoryDescription>identifier"`
	// Calibration says how the reference lines of parallel imaging were taken.
	Calibration *string `xml:"parallelImaging>calibrationMode"`
	Multiband   *int    `xml:"parallelImaging>multiband>multiband_factor"`
}

// A Space is a matrix and its field of view in millimetres.
type Space struct {
	Matrix      XYZ[int]     `xml:"matrixSize"`
	FieldOfView XYZ[float64] `xml:"fieldOfView_mm"`
}

// XYZ is a size along the readout, phase and slice axes.
type XYZ[T int | float64] struct {
	X T `xml:"x"`
	Y T `xml:"y"`
	Z T `xml:"z"`
}

// Limits gives the range of each counter that is used.
type Limits struct {
	Line       *Limit `xml:"kspace_encoding_step_1"`
	Partition  *Limit `xml:"kspace_encoding_step_2"`
	Average    *Limit `xml:"average"`
	Slice      *Limit `xml:"slice"`
	Contrast   *Limit `xml:"contrast"`
	Phase      *Limit `xml:"phase"`
	Repetition *Limit `xml:"repetition"`
	Set        *Limit `xml:"set"`
}

// A Limit is the range of a counter, both ends included.
type Limit struct {
	Minimum uint16 `xml:"minimum"`
	Maximum uint16 `xml:"maximum"`
	Centre  uint16 `xml:"center"`
}

// Count is the number of values in the range; 1 if there is no limit.
func (l *Limit) Count() int {
	if l == nil {
		return 1
	}
	return max(1, int(l.Maximum)-int(l.Minimum)+1)
}

// ParseHeader reads the XML header. It refuses any encoding but Cartesian lines of one slice at a time.
func ParseHeader(text string) (Header, error) {
	var h Header
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&h); err != nil {
		return Header{}, fmt.Errorf("the ISMRMRD header cannot be read: %w", err)
	}
	if len(h.Encodings) == 0 {
		return Header{}, errors.New("the ISMRMRD header has no encoding")
	}
	return h, h.Encodings[0].check()
}

func (e Encoding) check() error {
	name := cmp.Or(strings.TrimSpace(e.Trajectory), "cartesian")
	if variant := given(e.Variant); strings.Contains(variant, "EPI") { // which Siemens' converter calls cartesian
		name = variant
	}
	if !strings.EqualFold(name, "cartesian") {
		return fmt.Errorf("the trajectory %.40q is not supported, only cartesian", name)
	}
	if given(e.Multiband) > 1 {
		return errors.New("simultaneous multi-slice (multiband) encoding is not supported")
	}
	return nil
}

// given is the value of an optional element, or zero.
func given[T any](element *T) (value T) {
	if element != nil {
		value = *element
	}
	return value
}

// Anonymous keeps only what a [Layout] needs.
func (h Header) Anonymous() Header {
	parameters := slices.DeleteFunc(slices.Clone(h.Parameters), func(p Parameter) bool { return p != simulated })
	return Header{NoiseBandwidth: h.NoiseBandwidth, Encodings: h.Encodings, Parameters: parameters}
}

// XML is the header as a document.
func (h Header) XML() (string, error) {
	h.Namespace, h.Frequency = "http://www.ismrm.org/ISMRMRD", "0"
	text, err := xml.MarshalIndent(h, "", " ")
	return xml.Header + string(text), err
}

// Identifiers gives what the header has to tell subjects apart: the patient's ID, and those of the visit, the best first.
func (h Header) Identifiers() (patient string, visit []string) {
	return given(h.Patient), []string{given(h.Study), given(h.Reference)}
}

// Voxel is the size of a voxel in millimetres; zero along an axis where that is unknown.
func (s Space) Voxel() (voxel [3]float64) {
	matrix := [3]int{s.Matrix.X, s.Matrix.Y, max(s.Matrix.Z, 1)}
	for axis, length := range [3]float64{s.FieldOfView.X, s.FieldOfView.Y, s.FieldOfView.Z} {
		if matrix[axis] > 0 && length > 0 && length < 1e6 {
			voxel[axis] = length / float64(matrix[axis])
		}
	}
	return voxel
}
