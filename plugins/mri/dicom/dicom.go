// Package dicom reads uncompressed grey DICOM images, a frame at a time.
//
// It allocates nothing on the word of a length field, and reads no pixels until they are asked for.
package dicom

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
)

var (
	// ErrNotDICOM marks a file that does not start as the standard's do.
	ErrNotDICOM = errors.New("it is not a DICOM file, or it is truncated")
	// ErrNoImage marks a sound DICOM file that holds something else, such as a report, a colour screenshot or a phase map.
	ErrNoImage = errors.New("it holds no magnitude image")
)

// An Image describes the pixels of a file.
type Image struct {
	Frames, Rows, Columns int
	Voxel                 [3]float64 // millimetres between rows, columns and slices; zero where unknown
	// PhaseAlongColumns is set if phase is encoded from top to bottom.
	PhaseAlongColumns      bool
	Patient, Study, Series string
	Instance               int
	Height                 float64 // millimetres along the normal of the slice

	offset           int64
	frame            array.Header
	bitsStored       int
	slope, intercept float64
}

var encodings = map[string]encoding{
	"1.2.840.10008.1.2":   {binary.LittleEndian, true},
	"1.2.840.10008.1.2.1": {binary.LittleEndian, false},
	"1.2.840.10008.1.2.2": {binary.BigEndian, false},
}

// ReadHeader reads a file of the given size up to its pixels.
func ReadHeader(r io.ReaderAt, size int64) (Image, error) {
	e := &elements{r: bufio.NewReader(io.NewSectionReader(r, 0, size)), values: map[tag][]byte{}}
	if err := e.readMeta(); err != nil {
		return Image{}, err
	}
	for {
		t, vr, length, err := e.next(e.encoding)
		switch {
		case errors.Is(err, io.EOF) && e.short(tagRows) == 0:
			return Image{}, ErrNoImage
		case err != nil:
			return Image{}, cutShort(err)
		case t == tagPixelData:
			return e.image(min(int64(length), size-e.position))
		}
		if err := e.value(e.encoding, t, vr, length, true, 0); err != nil {
			return Image{}, err
		}
	}
}

// readMeta reads the preamble and group 2, which is always explicit and little-endian, and sets the encoding.
func (e *elements) readMeta() error {
	if preamble, err := e.take(132); err != nil || string(preamble[128:]) != "DICM" {
		return ErrNotDICOM
	}
	meta := encoding{binary.LittleEndian, false}
	for {
		group, err := e.r.Peek(2)
		if err == nil && meta.order.Uint16(group) != 2 {
			break
		}
		t, vr, length, err := e.next(meta)
		if err == nil {
			err = e.value(meta, t, vr, length, true, 0)
		}
		if err != nil {
			return cutShort(err)
		}
	}
	syntax := e.text(tagTransferSyntax)
	if e.encoding = encodings[syntax]; e.order != nil {
		return nil
	}
	if !strings.HasPrefix(syntax, "1.2.840.10008.1.2.4.") && syntax != "1.2.840.10008.1.2.5" {
		return errSyntax(syntax)
	}
	e.encoding = meta // only the pixels are compressed, so what they show can still be told
	return nil
}

func errSyntax(syntax string) error {
	return fmt.Errorf("its transfer syntax %q%s is not supported; decompress it, as with gdcmconv --raw", syntax, compression(syntax))
}

// isMagnitude is false for colour, an overlay, and the other parts of a complex image.
func (e *elements) isMagnitude() bool {
	other := func(kind string) bool {
		return slices.Contains([]string{"P", "PHASE", "PHASE MAP", "R", "REAL", "I", "IMAGINARY"}, strings.TrimSpace(kind))
	}
	return e.short(tagSamplesPerPixel) <= 1 && e.short(tagBitsAllocated) != 1 && e.text(tagPhotometric) != "PALETTE COLOR" &&
		!slices.ContainsFunc(strings.Split(e.text(tagImageType), `\`), other)
}

func compression(syntax string) string {
	for _, known := range [][2]string{{"4.8", "JPEG-LS"}, {"4.9", "JPEG 2000"}, {"4.", "JPEG"}, {"5", "RLE"}, {"1.99", "deflate"}} {
		if strings.HasPrefix(syntax, "1.2.840.10008.1.2."+known[0]) {
			return " (" + known[1] + ")"
		}
	}
	return ""
}

// image describes pixels that start at the current position, and of which the file has the given number of bytes.
func (e *elements) image(bytes int64) (Image, error) {
	spacing, bits := e.numbers(tagPixelSpacing, 2), e.short(tagBitsAllocated)
	m := Image{
		Frames: max(1, int(e.number(tagFrames))), Rows: e.short(tagRows), Columns: e.short(tagColumns),
		Voxel:   [3]float64{max(spacing[0], 0), max(spacing[1], 0), math.Abs(cmp.Or(e.number(tagSliceSpacing), e.number(tagSliceThickness)))},
		Patient: e.text(tagPatientID), Study: e.text(tagStudyUID), Series: e.text(tagSeriesUID),
		Instance: int(e.number(tagInstanceNumber)), PhaseAlongColumns: strings.HasPrefix(e.text(tagPhaseDirection), "COL"),
		offset: e.position, bitsStored: min(cmp.Or(e.short(tagBitsStored), bits), bits),
		slope: cmp.Or(e.number(tagRescaleSlope), 1), intercept: e.number(tagRescaleIntercept),
	}
	m.frame = array.Header{Shape: []int{m.Rows, m.Columns}, Kind: "ui"[e.short(tagSigned)&1], ItemSize: bits / 8, BigEndian: e.order == binary.BigEndian}
	position, axes := e.numbers(tagPosition, 3), e.numbers(tagOrientation, 6)
	for i := range 3 { // position · (row direction × column direction)
		m.Height += position[i] * (axes[(i+1)%3]*axes[3+(i+2)%3] - axes[(i+2)%3]*axes[3+(i+1)%3])
	}
	switch syntax := e.text(tagTransferSyntax); {
	case !e.isMagnitude():
		return Image{}, ErrNoImage
	case encodings[syntax].order == nil:
		return Image{}, errSyntax(syntax)
	case bits != 8 && bits != 16 && bits != 32:
		return Image{}, fmt.Errorf("its pixels have %d bits, where 8, 16 or 32 are needed", bits)
	case m.frameBytes() == 0 || int64(m.Frames) > bytes/m.frameBytes():
		return Image{}, errTruncated
	}
	return m, nil
}

func (m Image) frameBytes() int64 { return int64(m.Rows * m.Columns * m.frame.ItemSize) }

// ReadFrame reads the rescaled values of a frame, as (row, column), from the file that m describes.
func (m Image) ReadFrame(r io.ReaderAt, frame int) ([]float32, error) {
	stored, err := m.frame.Read(io.NewSectionReader(r, m.offset+int64(frame)*m.frameBytes(), m.frameBytes()))
	if err != nil {
		return nil, err
	}
	values, err := array.Values[int64](stored)
	scaled, unused := make([]float32, len(values)), 64-m.bitsStored
	for i, v := range values { // the bits above those stored may hold an overlay
		if v <<= unused; m.frame.Kind == 'i' {
			v >>= unused
		} else {
			v = int64(uint64(v) >> unused)
		}
		scaled[i] = float32(float64(float64(v)*m.slope) + m.intercept) // the conversion forbids a fused multiply-add
	}
	return scaled, err
}
