// Package ismrmrd turns an ISMRMRD header and its acquisitions into the setup and lines of a Cartesian scan.
//
// Files and the live MRD stream both go through [Layout], so that they give the same numbers to the last bit.
package ismrmrd

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/html/charset"
)

// A Header is the part of the XML header that matters here. Its identifiers serve only to group recordings.
type Header struct {
	XMLName   xml.Name   `xml:"ismrmrdHeader"`
	Namespace string     `xml:"xmlns,attr,omitempty"`
	Subject   *Subject   `xml:"subjectInformation"`
	Study     *Study     `xml:"studyInformation"`
	Frequency int64      `xml:"experimentalConditions>H1resonanceFrequency_Hz"`
	Encodings []Encoding `xml:"encoding"`
}

// A Subject identifies the person who was scanned.
type Subject struct {
	ID string `xml:"patientID,omitempty"`
}

// A Study identifies one visit.
type Study struct {
	UID string `xml:"studyInstanceUID,omitempty"`
}

// An Encoding describes how k-space is sampled, and the image that is wanted.
type Encoding struct {
	Encoded    Space     `xml:"encodedSpace"`
	Recon      Space     `xml:"reconSpace"`
	Limits     Limits    `xml:"encodingLimits"`
	Trajectory string    `xml:"trajectory"`
	Parallel   *Parallel `xml:"parallelImaging"`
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

// Parallel says how the reference lines of parallel imaging were taken.
type Parallel struct {
	Calibration string `xml:"calibrationMode"`
}

// ParseHeader reads the XML header. It refuses a trajectory that is not Cartesian.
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
	e := h.Encodings[0]
	if name := cmp.Or(strings.TrimSpace(e.Trajectory), "cartesian"); !strings.EqualFold(name, "cartesian") {
		return Header{}, fmt.Errorf("the trajectory %.40q is not supported, only cartesian", name)
	}
	return h, nil
}

// XML is the header as a document.
func (h Header) XML() (string, error) {
	h.Namespace = "http://www.ismrm.org/ISMRMRD"
	text, err := xml.MarshalIndent(h, "", " ")
	return xml.Header + string(text), err
}

// Identifiers lists what the header has to tell subjects apart, the best first.
func (h Header) Identifiers() []string {
	var ids []string
	if h.Subject != nil {
		ids = append(ids, h.Subject.ID)
	}
	if h.Study != nil {
		ids = append(ids, h.Study.UID)
	}
	return ids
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
