// Package ismrmrd turns an ISMRMRD header and its acquisitions into the setup and lines of a Cartesian scan.
//
// Files and the live MRD stream both go through [Layout], so that they give the same numbers to the last bit.
package ismrmrd

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

// A Header is the part of the XML header that matters here.
type Header struct {
	XMLName   xml.Name `xml:"ismrmrdHeader"`
	Namespace string   `xml:"xmlns,attr,omitempty"`
	// The identifiers serve only to group recordings.
	Patient     *string      `xml:"subjectInformation>patientID"`
	Study       *string      `xml:"studyInformation>studyInstanceUID"`
	Measurement *Information `xml:"measurementInformation"`
	Vendor      *string      `xml:"acquisitionSystemInformation>systemVendor"`
	// NoiseBandwidth is the mean noise power over a readout's band, relative to that in its flat middle.
	NoiseBandwidth *float64   `xml:"acquisitionSystemInformation>relativeReceiverNoiseBandwidth"`
	Frequency      string     `xml:"experimentalConditions>H1resonanceFrequency_Hz"` // which the schema requires
	Encodings      []Encoding `xml:"encoding"`
	// RepetitionTime is in milliseconds. It stays text, so that a malformed one does not cost the scan.
	RepetitionTime *string `xml:"sequenceParameters>TR"`
	Sequence       *string `xml:"sequenceParameters>sequence_type"`
	// Diffusion names the counter that tells diffusion encodings apart.
	Diffusion  *string     `xml:"sequenceParameters>diffusionDimension"`
	Switches   []Parameter `xml:"userParameters>userParameterLong"`
	Parameters []Parameter `xml:"userParameters>userParameterDouble"`
}

// Information says which measurement a header belongs to.
type Information struct {
	ID           string       `xml:"measurementID"`
	Protocol     string       `xml:"protocolName"`
	Dependencies []Dependency `xml:"measurementDependency"`
	// FrameOfReference is one for all the scans of a visit.
	FrameOfReference string `xml:"frameOfReferenceUID"`
}

// A Dependency is an earlier measurement that a scan needs, such as one of noise.
type Dependency struct {
	Type string `xml:"dependencyType"`
	ID   string `xml:"measurementID"`
}

// A Parameter is a value that the standard leaves to its users.
type Parameter struct {
	Name  string `xml:"name"`
	Value string `xml:"value"`
}

var (
	// simulated marks the header of a scan that was made from magnitude images.
	simulated = Parameter{"suffice_simulated", "1"}
	// FloatImages is the switch by which a client asks for images in single precision.
	FloatImages = Parameter{"suffice_float_images", "1"}
)

// peakName is that of the parameter with the maximum of the volume from which a lone slice was taken.
const peakName = "suffice_peak"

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
	TrainLength *int    `xml:"echoTrainLength"`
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
	Segment    *Limit `xml:"segment"`
	User0      *Limit `xml:"user_0"`
	User1      *Limit `xml:"user_1"`
	User2      *Limit `xml:"user_2"`
	User3      *Limit `xml:"user_3"`
	User4      *Limit `xml:"user_4"`
	User5      *Limit `xml:"user_5"`
	User6      *Limit `xml:"user_6"`
	User7      *Limit `xml:"user_7"`
}

func (l Limits) users() [8]*Limit {
	return [8]*Limit{l.User0, l.User1, l.User2, l.User3, l.User4, l.User5, l.User6, l.User7}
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

// ParseHeader reads the XML header, which has at least one encoding.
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
	return h, nil
}

// Check refuses any encoding but Cartesian lines of one slice at a time.
func (e Encoding) Check() error {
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
	kept := Header{NoiseBandwidth: h.NoiseBandwidth, Encodings: h.Encodings, Diffusion: h.Diffusion}
	if h.hasTimedLines() {
		kept = kept.WithRepetitionTime(h.repetitionTime())
	}
	if h.isSiemens() {
		kept.Vendor = new(Siemens)
	}
	kept.Switches = slices.DeleteFunc(slices.Clone(h.Switches), func(p Parameter) bool { return p != simulated && p != FloatImages })
	return kept.WithPeak(h.Peak())
}

// Siemens is that vendor's name in a header.
const Siemens = "SIEMENS"

func (h Header) isSiemens() bool { return strings.Contains(strings.ToUpper(given(h.Vendor)), Siemens) }

// Peak is the maximum of the volume that the scan's one slice belongs to, or 0 if the header does not give it.
func (h Header) Peak() float64 {
	for _, p := range h.Parameters {
		peak, err := strconv.ParseFloat(p.Value, 64)
		if p.Name == peakName && err == nil && peak > 0 && peak < 1e38 {
			return peak
		}
	}
	return 0
}

// WithPeak is the header with that [Header.Peak], and no other of its Parameters.
func (h Header) WithPeak(peak float64) Header {
	h.Parameters = nil
	if peak > 0 {
		h.Parameters = []Parameter{{peakName, strconv.FormatFloat(peak, 'g', -1, 64)}}
	}
	return h
}

// XML is the header as a document.
func (h Header) XML() (string, error) {
	h.Namespace, h.Frequency = "http://www.ismrm.org/ISMRMRD", "0"
	text, err := xml.MarshalIndent(h, "", " ")
	return xml.Header + string(text), err
}

// Identifiers gives what the header has to tell subjects apart: the patient's ID, and those of the visit, the best first.
func (h Header) Identifiers() (patient string, visit []string) {
	return given(h.Patient), []string{given(h.Study), given(h.Measurement).FrameOfReference}
}

// ID names the measurement. It may be empty.
func (h Header) ID() string { return strings.TrimSpace(given(h.Measurement).ID) }

// NoiseID names the measurement that holds this scan's noise. It may be empty.
func (h Header) NoiseID() string {
	for _, d := range given(h.Measurement).Dependencies {
		if strings.EqualFold(strings.TrimSpace(d.Type), "noise") {
			return strings.TrimSpace(d.ID)
		}
	}
	return ""
}

// Needs reports whether the header names another measurement as a dependency.
func (h Header) Needs(other Header) bool {
	named := func(d Dependency) bool { return strings.TrimSpace(d.ID) == other.ID() }
	return other.ID() != "" && slices.ContainsFunc(given(h.Measurement).Dependencies, named)
}

// IsAdjustment reports whether the measurement is one that a Siemens scanner takes for itself, such as AdjCoilSens.
func (h Header) IsAdjustment() bool { return adjustment.MatchString(given(h.Measurement).Protocol) }

var adjustment = regexp.MustCompile(`^Adj[A-Z]`)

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
