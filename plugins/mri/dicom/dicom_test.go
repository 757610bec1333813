package dicom

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"
	"github.com/suyashkumar/dicom/pkg/uid"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
)

func read(data []byte) (Image, error) { return ReadHeader(bytes.NewReader(data), int64(len(data))) }

func TestFilesFromPydicom(t *testing.T) {
	fixture.EachExpected(t, "data/formats/dicom", func(t *testing.T, path string, want fixture.Expected) {
		data := fixture.Must(os.ReadFile(path))
		m := fixture.Must(read(data))
		values := array.New(fixture.Must(m.Read(bytes.NewReader(data), m.Frames[0])))
		want.Check(t, []int{m.Rows, m.Columns}, fixture.Must(array.Values[complex128](values)))
		if !slices.Equal(m.Frames[0].Voxel[:2], want.PixelSpacing) || m.Patient != "4MR1" {
			t.Errorf("it is read as %+v", m)
		}
	})
}

// A set has, for each tag, a text, a short, bytes, pixels or the items of a sequence.
type set map[tag.Tag]any

func (s set) elements() (elements []*dicom.Element) {
	for _, t := range slices.SortedFunc(maps.Keys(s), tag.Tag.Compare) {
		value := s[t]
		switch v := value.(type) {
		case string:
			value = strings.Split(v, `\`)
		case int:
			value = []int{v}
		case []uint16:
			value = dicom.PixelDataInfo{IntentionallyUnprocessed: true, UnprocessedValueData: fixture.Must(binary.Append(nil, binary.LittleEndian, v))}
		case []set:
			items := [][]*dicom.Element{}
			for _, item := range v {
				items = append(items, item.elements())
			}
			value = items
		case []byte:
			elements = append(elements, &dicom.Element{Tag: t, RawValueRepresentation: "OB", Value: fixture.Must(dicom.NewValue(v))})
			continue
		}
		elements = append(elements, fixture.Must(dicom.NewElement(t, value)))
	}
	return elements
}

// file is an image of 1 × 2 pixels, but for the changes. A nil value removes an element.
func file(changes set) []byte {
	s := set{
		tag.TransferSyntaxUID: uid.ImplicitVRLittleEndian, tag.MediaStorageSOPClassUID: mrImageStorage,
		tag.Rows: 1, tag.Columns: 2, tag.BitsAllocated: 16, tag.PixelData: []uint16{1, 2},
	}
	maps.Copy(s, changes)
	maps.DeleteFunc(s, func(_ tag.Tag, v any) bool { return v == nil })
	var written bytes.Buffer
	return fixture.Must(&written, dicom.Write(&written, dicom.Dataset{Elements: s.elements()}, dicom.SkipVRVerification())).Bytes()
}

func allValues(data []byte) (m Image, values []float32) {
	m = fixture.Must(read(data))
	for _, frame := range m.Frames {
		values = append(values, fixture.Must(m.Read(bytes.NewReader(data), frame))...)
	}
	return m, values
}

// enhanced has three frames of signed 12-bit pixels, of which the second is a phase map, and an icon of another size.
func enhanced() []byte {
	frame := func(component, slope, position string) set {
		return set{
			tag.MRImageFrameTypeSequence:         []set{{tag.ComplexImageComponent: component}},
			tag.PixelValueTransformationSequence: []set{{tag.RescaleSlope: slope, tag.RescaleIntercept: "10"}},
			tag.PlanePositionSequence:            []set{{tag.ImagePositionPatient: position}},
		}
	}
	return file(set{
		tag.NumberOfFrames: "3", tag.BitsStored: 12, tag.PixelRepresentation: 1, tag.ComplexImageComponent: "MIXED",
		tag.IconImageSequence: []set{{tag.Rows: 9, tag.PixelData: []uint16{7, 7}}},
		tag.SharedFunctionalGroupsSequence: []set{{
			tag.MRFOVGeometrySequence:    []set{{tag.InPlanePhaseEncodingDirection: "COLUMN"}},
			tag.PixelMeasuresSequence:    []set{{tag.SliceThickness: "3", tag.PixelSpacing: `0.5\2`}},
			tag.PlaneOrientationSequence: []set{{tag.ImageOrientationPatient: `1\0\0\0\1\0`}},
		}},
		tag.PerFrameFunctionalGroupsSequence: []set{frame("MAGNITUDE", "1", `0\0\6`), frame("PHASE", "1", `0\0\6`), frame("MAGNITUDE", "2", `0\0\3`)},
		tag.PixelData:                        []uint16{1, 2, 9, 9, 0x8003, 0x0fff},
	})
}

func TestEachFrameHasItsOwnKindScaleAndPlace(t *testing.T) {
	m, values := allValues(enhanced())
	last := m.Frames[len(m.Frames)-1]
	if !slices.Equal(values, []float32{11, 12, 16, 8}) || last.Height() != 3 || !last.PhaseAlongColumns || last.Voxel != [3]float64{0.5, 2, 3} {
		t.Errorf("it is read as %+v with values %v", m, values)
	}
}

func csa(name string, items ...string) []byte {
	entry := append([]byte(name), make([]byte, 84-len(name))...)
	for _, item := range items {
		entry = fixture.Must(binary.Append(entry, binary.LittleEndian, []uint32{8, 8, 77, 8}))
		entry = append(entry, (item + "       ")[:7]+"\x00"...)
	}
	return entry
}

func TestAMosaicGivesItsSlices(t *testing.T) {
	for _, private := range []set{
		{imagesInMosaic: []byte{3, 0}},
		{csaImageHeader: slices.Concat([]byte("SV10"), csa("NumberOfImagesInMosaic", "3"), csa("SliceNormalVector", "0", "0", "-1"))},
	} {
		maps.Copy(private, set{
			tag.ImageType: `ORIGINAL\PRIMARY\M\MOSAIC`, tag.Rows: 2, tag.Columns: 4, tag.PixelData: []uint16{1, 2, 3, 4, 5, 6, 0, 0},
			tag.PixelSpacing: `2\2`, tag.SpacingBetweenSlices: "5", tag.ImagePositionPatient: `0\0\0`, tag.ImageOrientationPatient: `1\0\0\0\1\0`,
		})
		m, values := allValues(file(private))
		if m.Rows != 1 || m.Columns != 2 || !slices.Equal(values, []float32{1, 2, 3, 4, 5, 6}) {
			t.Errorf("it is read as %+v with values %v", m, values)
		}
		if corner := m.Frames[2].Corner; private[csaImageHeader] != nil && corner != (r3.Vec{X: 2, Y: 1, Z: -10}) {
			t.Errorf("the last slice is at %v", corner)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, changes := range map[string]set{
		"JPEG 2000":       {tag.TransferSyntaxUID: "1.2.840.10008.1.2.4.90"},
		"truncated":       {tag.PixelData: nil},
		"how many slices": {tag.ImageType: `ORIGINAL\PRIMARY\M\MOSAIC`},
		"MONOCHROME1":     {tag.PhotometricInterpretation: "MONOCHROME1"},
		"Modality LUT":    {tag.ModalityLUTSequence: []set{{tag.ModalityLUTType: "US"}}},
		"MIXED":           {tag.ComplexImageComponent: "MIXED"},
		"fill 2 frames":   {tag.PixelData: []uint16{1, 2, 3, 4}},
		"describes 2":     {tag.PerFrameFunctionalGroupsSequence: []set{{tag.Rows: 1}, {tag.Rows: 1}}},
	} {
		if _, err := read(file(changes)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("it gives %v, want %q", err, want)
		}
	}
}

func TestOtherObjectsAreNoImages(t *testing.T) {
	for name, changes := range map[string]set{
		"a report":            {tag.MediaStorageSOPClassUID: "1.2.840.10008.5.1.4.1.1.88.11", tag.PixelData: nil, tag.Rows: nil},
		"a spectrum":          {tag.MediaStorageSOPClassUID: "1.2.840.10008.5.1.4.1.1.4.2", tag.PixelData: nil},
		"a private object":    {tag.MediaStorageSOPClassUID: "1.3.12.2.1107.5.9.1", tag.PixelData: nil, tag.Rows: nil},
		"one with rows":       {tag.MediaStorageSOPClassUID: "1.3.12.2.1107.5.9.1", tag.PixelData: nil},
		"a phase map":         {tag.ImageType: `ORIGINAL\PRIMARY\P\ND`},
		"an enhanced one":     {tag.ComplexImageComponent: "REAL"},
		"one of GE":           {tag.Manufacturer: "GE MEDICAL SYSTEMS", geImageType: []byte{1, 0}},
		"a colour snapshot":   {tag.TransferSyntaxUID: "1.2.840.10008.1.2.4.50", tag.SamplesPerPixel: 3},
		"a result of our own": {tag.Manufacturer: manufacturer},
	} {
		if _, err := read(file(changes)); !errors.Is(err, ErrNoImage) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestEveryTruncationIsNoticed(t *testing.T) {
	data := enhanced()
	for length := range data {
		if _, err := read(data[:length]); err == nil || errors.Is(err, ErrNoImage) {
			t.Fatalf("%d of %d bytes give %v", length, len(data), err)
		}
	}
}

func TestFramesAtOnePositionFollowTheFilesDimensions(t *testing.T) {
	frame := func(index int) set { return set{tag.FrameContentSequence: []set{{tag.DimensionIndexValues: index}}} }
	m := fixture.Must(read(file(set{
		tag.NumberOfFrames: "2", tag.PixelData: []uint16{1, 2, 3, 4}, tag.PerFrameFunctionalGroupsSequence: []set{frame(2), frame(1)},
	})))
	if slices.Compare(m.Frames[1].Rank, m.Frames[0].Rank) >= 0 {
		t.Errorf("the frames are %+v", m.Frames)
	}
}

// beforePixels is an image in the explicit syntax, with some bytes as its last element but the pixels.
func beforePixels(element string) []byte {
	data := file(set{tag.TransferSyntaxUID: uid.ExplicitVRLittleEndian})
	return slices.Insert(data, bytes.LastIndex(data, []byte("\xe0\x7f\x10\x00")), []byte(element)...)
}

const undefined, item = "\xff\xff\xff\xff", "\xfe\xff\x00\xe0" + undefined

func TestAPrivateSequenceThatLostItsTypeIsPassedOver(t *testing.T) {
	const value = "UN\x00\x00" + undefined + item + "\x29\x00\x01\x10\x02\x00\x00\x00ab" + "\xfe\xff\x0d\xe0\x00\x00\x00\x00\xfe\xff\xdd\xe0\x00\x00\x00\x00"
	if _, values := allValues(beforePixels("\x29\x00\x40\x11" + value)); !slices.Equal(values, []float32{1, 2}) {
		t.Errorf("the pixels are %v", values)
	}
	if _, err := read(beforePixels("\x00\x52\x29\x92" + value)); !errors.Is(err, errUnknownSequence) {
		t.Errorf("as the shared functional groups it gives %v", err)
	}
}

func FuzzLengths(f *testing.F) {
	const private = "\x29\x00\x40\x11"
	samples := [][]byte{
		enhanced(), beforePixels(private + "OB\x00\x00\xf0\xff\xff\xff"), beforePixels(strings.Repeat(private+"SQ\x00\x00"+undefined+item, 2000)),
	}
	fixture.Fuzz(f, samples, 500, 8<<20, func(_ *testing.T, data []byte) { _, _ = read(data) })
}
