package mrd

import (
	"encoding/xml"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

// An Image is pixels with their place and description.
type Image struct {
	Head       ImageHead
	Attributes string    // XML
	Pixels     []float32 // the readout varies fastest; nil if the image has another type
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
	typeFloat      = 5
	imageMagnitude = 1
)

// typeSizes has the bytes in an element of each data type.
var typeSizes = map[uint16]uint64{1: 2, 2: 2, 3: 4, 4: 4, typeFloat: 4, 6: 8, 7: 8, 8: 16}

// NewImage places a slice of shape (readout, phase) where one of its acquisitions was taken. Voxel is in millimetres.
func NewImage(slice array.Array, voxel [3]float64, at ismrmrd.Head, series uint16, comment string) (Image, error) {
	pixels, err := array.Values[float32](slice.Transpose(1, 0))
	if err != nil {
		return Image{}, err
	}
	head := ImageHead{
		Version: 1, DataType: typeFloat, ImageType: imageMagnitude, Channels: 1, Series: series, Index: at.Index.Slice + 1,
		MeasurementUID: at.MeasurementUID, TimeStamp: at.TimeStamp, PhysiologyTimeStamps: at.PhysiologyTimeStamps,
		Position: at.Position, TablePosition: at.TablePosition,
		ReadDirection: at.ReadDirection, PhaseDirection: at.PhaseDirection, SliceDirection: at.SliceDirection,
		Slice: at.Index.Slice, Contrast: at.Index.Contrast, Phase: at.Index.Phase, Repetition: at.Index.Repetition, Set: at.Index.Set,
	}
	for axis, size := range [3]int{slice.Shape()[0], slice.Shape()[1], 1} {
		head.Matrix[axis], head.FieldOfView[axis] = uint16(size), float32(voxel[axis]*float64(size))
	}
	attributes, err := xml.Marshal(meta{Entries: []entry{{"DataRole", "Image"}, {"ImageComments", comment}}})
	head.AttributeLength = uint32(len(attributes))
	return Image{head, string(attributes), pixels}, err
}

// Slice undoes [NewImage]. It is the zero Array unless the image is one plane of single-precision numbers.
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
	Name  string `xml:"name"`
	Value string `xml:"value"`
}
