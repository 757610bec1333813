package dicom

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
)

func header(data []byte) (Image, error) { return ReadHeader(bytes.NewReader(data), int64(len(data))) }

func TestFilesFromPydicom(t *testing.T) {
	fixture.EachExpected(t, "data/formats/dicom", func(t *testing.T, path string, want fixture.Expected) {
		data := fixture.Must(os.ReadFile(path))
		m := fixture.Must(header(data))
		values := array.New(fixture.Must(m.ReadFrame(bytes.NewReader(data), 0)))
		want.Check(t, []int{m.Rows, m.Columns}, fixture.Must(array.Values[complex128](values)))
		if !slices.Equal(m.Voxel[:2], want.PixelSpacing) || m.Patient != "4MR1" {
			t.Errorf("it is read as %+v", m)
		}
	})
}

// implicit is an element in the implicit little-endian syntax.
func implicit(t tag, parts ...string) string {
	value := strings.Join(parts, "")
	return opening(t, uint32(len(value))) + value
}

func opening(t tag, length uint32) string {
	return string(fixture.Must(binary.Append(nil, binary.LittleEndian, []uint32{uint32(t>>16 | t<<16), length})))
}

func file(syntax string, elements ...string) []byte {
	meta := "DICM\x02\x00\x10\x00UI" + string([]byte{byte(len(syntax)), 0}) + syntax
	return append(make([]byte, 128), meta+strings.Join(elements, "")...)
}

// multiFrame has two frames of 1 × 2 signed 12-bit pixels, an icon of another size, and functional groups.
func multiFrame() []byte {
	const tagIcon = 0x0088_0200
	return file("1.2.840.10008.1.2",
		opening(tagIcon, undefinedLength), opening(tagItem, undefinedLength),
		implicit(tagRows, "\x09\x00"), implicit(tagPixelData, "icon"), implicit(tagItemEnd), implicit(tagSequenceEnd),
		implicit(tagFrames, "2 "), implicit(tagRows, "\x01\x00"), implicit(tagColumns, "\x02\x00"),
		implicit(tagBitsAllocated, "\x10\x00"), implicit(tagBitsStored, "\x0c\x00"), implicit(tagSigned, "\x01\x00"),
		implicit(0x5200_9229, implicit(tagItem,
			implicit(0x0018_9125, implicit(tagItem, implicit(tagPhaseDirection, "COLUMN"))),
			implicit(0x0028_9110, implicit(tagItem, implicit(tagSliceThickness, "3 "), implicit(tagPixelSpacing, `0.5\2 `))),
			implicit(0x0028_9145, implicit(tagItem, implicit(tagRescaleIntercept, "10"), implicit(tagRescaleSlope, "2 "))),
		)),
		implicit(tagPixelData, "\x01\x00\x02\x00\x03\x80\xff\x0f"),
	)
}

func TestMultiFrame(t *testing.T) {
	m := fixture.Must(header(multiFrame()))
	values := fixture.Must(m.ReadFrame(bytes.NewReader(multiFrame()), 1))
	if m.Frames != 2 || !m.PhaseAlongColumns || m.Voxel != [3]float64{0.5, 2, 3} || !slices.Equal(values, []float32{16, 8}) {
		t.Errorf("it is read as %+v with a second frame of %v", m, values)
	}
}

func TestRefusals(t *testing.T) {
	const plain, compressedPixels = "1.2.840.10008.1.2", "\xe0\x7f\x10\x00OB\x00\x00\xff\xff\xff\xff"
	for want, data := range map[string][]byte{
		"JPEG 2000": file("1.2.840.10008.1.2.4.90", compressedPixels),
		"deflate":   file("1.2.840.10008.1.2.1.99", "anything"),
		"truncated": file(plain, opening(tagPatientID, 1<<32-2)),
		"nested":    file(plain, strings.Repeat(opening(tagItem, undefinedLength), 100)),
	} {
		if _, err := header(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("it gives %v, want %q", err, want)
		}
	}
	for name, data := range map[string][]byte{
		"a report":     file(plain, implicit(tagPatientID, "id")),
		"a phase map":  file(plain, implicit(tagImageType, `ORIGINAL\PRIMARY\P\ND `), implicit(tagPixelData)),
		"a screenshot": file("1.2.840.10008.1.2.4.50", "\x28\x00\x02\x00US\x02\x00\x03\x00", compressedPixels),
	} {
		if _, err := header(data); !errors.Is(err, ErrNoImage) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func FuzzImage(f *testing.F) {
	fixture.Fuzz(f, [][]byte{multiFrame()}, 2000, 16<<20, func(t *testing.T, data []byte) {
		if m, err := header(data); err == nil {
			if values, err := m.ReadFrame(bytes.NewReader(data), m.Frames-1); err != nil || len(values) != m.Rows*m.Columns {
				t.Errorf("the last frame of %+v has %d values: %v", m, len(values), err)
			}
		}
	})
}
