package mrd

import (
	"encoding/xml"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

// An Image is pixels with their place and description.
type Image struct {
	Head       ImageHead
	Attributes string    // XML
	Pixels     []float32 // the readout varies fastest; nil if the image has another type
	Levels     []uint16  // in place of Pixels. A [Reader] passes them over.
}

// An ImageHead is the 198-byte header of an image.
type ImageHead struct {
	Version              uint16
	DataType             uint16
	Flags                uint64
	MeasurementUID       uint32
	Matrix               [3]uint16
	FieldOfView          [3]float32
	Channels             uint16
	Position             [3]float32
	ReadDirection        [3]float32
	PhaseDirection       [3]float32
	SliceDirection       [3]float32
	TablePosition        [3]float32
	Average, Slice       uint16
	Contrast, Phase      uint16
	Repetition, Set      uint16
	TimeStamp            uint32
	PhysiologyTimeStamps [3]uint32
	ImageType            uint16
	Index, Series        uint16
	UserInts             [8]int32
	UserFloats           [8]float32
	AttributeLength      uint32
}

// The series in which suffice sends its images.
const (
	SeriesEstimate = 1
	SeriesSD       = 2
	SeriesPlain    = 3 // the transform of whatever arrived, unless the run cleared
)

const (
	typeUnsignedShort = 1
	typeFloat         = 5
	imageMagnitude    = 1
)

// typeSizes has the bytes in an element of each data type.
var typeSizes = map[uint16]uint64{1: 2, 2: 2, 3: 4, 4: 4, typeFloat: 4, 6: 8, 7: 8, 8: 16}

// NewImage is a magnitude image with no pixels yet, placed where one of its acquisitions was taken.
func NewImage(size [2]int, voxel [3]float64, at ismrmrd.Head, series uint16, attributes Attributes) (Image, error) {
	head := ImageHead{
		Version: 1, ImageType: imageMagnitude, Channels: 1, Series: series, Index: at.Index.Slice + 1,
		MeasurementUID: at.MeasurementUID, TimeStamp: at.TimeStamp, PhysiologyTimeStamps: at.PhysiologyTimeStamps,
		Position: at.Position, TablePosition: at.TablePosition,
		ReadDirection: at.ReadDirection, PhaseDirection: at.PhaseDirection, SliceDirection: at.SliceDirection,
		Slice: at.Index.Slice, Contrast: at.Index.Contrast, Phase: at.Index.Phase, Repetition: at.Index.Repetition, Set: at.Index.Set,
	}
	for axis, length := range [3]int{size[0], size[1], 1} {
		head.Matrix[axis], head.FieldOfView[axis] = uint16(length), float32(voxel[axis]*float64(length))
	}
	var m meta
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		m.Entries = append(m.Entries, entry{name, attributes[name]})
	}
	text, err := xml.Marshal(m)
	head.AttributeLength = uint32(len(text))
	return Image{Head: head, Attributes: string(text)}, err
}

// Attributes are an image's meta attributes, each with one value or more.
type Attributes map[string][]string

// WithFloats gives the image pixels in single precision, with the readout varying fastest.
func (m Image) WithFloats(pixels []float32) Image {
	m.Head.DataType, m.Pixels = typeFloat, pixels
	return m
}

// WithLevels gives it whole numbers likewise.
func (m Image) WithLevels(levels []uint16) Image {
	m.Head.DataType, m.Levels = typeUnsignedShort, levels
	return m
}

// Slice is the image as (readout, phase). It is the zero Array unless the image is one plane of single-precision numbers.
func (m Image) Slice() array.Array {
	readout, phase := int(m.Head.Matrix[0]), int(m.Head.Matrix[1])
	if len(m.Pixels) == 0 || len(m.Pixels) != readout*phase {
		return array.Array{}
	}
	return array.New(m.Pixels, phase, readout).Transpose(1, 0)
}

type meta struct {
	XMLName xml.Name `xml:"ismrmrdMeta"`
	Entries []entry  `xml:"meta"`
}

type entry struct {
	Name   string   `xml:"name"`
	Values []string `xml:"value"`
}
