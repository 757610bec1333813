package dicom

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A tag is a group and an element number.
type tag uint32

const (
	tagTransferSyntax   tag = 0x0002_0010
	tagImageType        tag = 0x0008_0008
	tagPatientID        tag = 0x0010_0020
	tagSliceThickness   tag = 0x0018_0050
	tagSliceSpacing     tag = 0x0018_0088
	tagPhaseDirection   tag = 0x0018_1312
	tagStudyUID         tag = 0x0020_000d
	tagSeriesUID        tag = 0x0020_000e
	tagInstanceNumber   tag = 0x0020_0013
	tagPosition         tag = 0x0020_0032
	tagOrientation      tag = 0x0020_0037
	tagSamplesPerPixel  tag = 0x0028_0002
	tagPhotometric      tag = 0x0028_0004
	tagFrames           tag = 0x0028_0008
	tagRows             tag = 0x0028_0010
	tagColumns          tag = 0x0028_0011
	tagPixelSpacing     tag = 0x0028_0030
	tagBitsAllocated    tag = 0x0028_0100
	tagBitsStored       tag = 0x0028_0101
	tagSigned           tag = 0x0028_0103
	tagRescaleIntercept tag = 0x0028_1052
	tagRescaleSlope     tag = 0x0028_1053
	tagPixelData        tag = 0x7fe0_0010

	tagItem        tag = 0xfffe_e000
	tagItemEnd     tag = 0xfffe_e00d
	tagSequenceEnd tag = 0xfffe_e0dd
)

// openSequences are those in which a multi-frame image keeps its spacing, rescaling and phase axis: the shared and
// per-frame functional groups, and within them the pixel measures, the value transformation and the MR field of view.
var openSequences = []tag{0x5200_9229, 0x5200_9230, 0x0028_9110, 0x0028_9145, 0x0018_9125}

const (
	undefinedLength = 0xffff_ffff
	maxValue        = 256 // bytes in a value that is kept
	maxElements     = 1 << 12
	maxDepth        = 32
)

// An encoding is how elements are framed.
type encoding struct {
	order    binary.ByteOrder
	implicit bool
}

// elements reads a data set up to its pixels. It keeps the first short value of each tag, and skips the rest.
type elements struct {
	r        *bufio.Reader
	position int64
	values   map[tag][]byte
	encoding // of the data set itself
}

func (e *elements) take(n int) ([]byte, error) {
	data := make([]byte, n)
	_, err := io.ReadFull(e.r, data)
	e.position += int64(n)
	return data, err
}

// next reads the header of an element.
func (e *elements) next(in encoding) (t tag, vr string, length uint32, err error) {
	head, err := e.take(8)
	t = tag(in.order.Uint16(head))<<16 | tag(in.order.Uint16(head[2:]))
	if vr = string(head[4:6]); err != nil || in.implicit || t>>16 == 0xfffe {
		return t, "", in.order.Uint32(head[4:]), err
	}
	if !slices.Contains([]string{"OB", "OD", "OF", "OL", "OV", "OW", "SQ", "SV", "UC", "UN", "UR", "UT", "UV"}, vr) {
		return t, vr, uint32(in.order.Uint16(head[6:])), nil
	}
	head, err = e.take(4)
	return t, vr, in.order.Uint32(head), cutShort(err)
}

// value reads the value of an element, and keeps it if it is wanted.
func (e *elements) value(in encoding, t tag, vr string, length uint32, keep bool, depth int) (err error) {
	container := t == tagItem || slices.Contains(openSequences, t)
	switch {
	case length == undefinedLength || container && keep:
		if vr == "UN" {
			in = encoding{binary.LittleEndian, true}
		}
		return e.nested(in, length, container && keep, depth+1)
	case keep && length <= maxValue && e.values[t] == nil && len(e.values) < maxElements && t>>16%2 == 0:
		e.values[t], err = e.take(int(length))
	default:
		_, err = e.r.Discard(int(length))
		e.position += int64(length)
	}
	return cutShort(err)
}

// nested reads a sequence or an item.
func (e *elements) nested(in encoding, length uint32, keep bool, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("its sequences are nested over %d deep", maxDepth)
	}
	for end := e.position + int64(length); e.position < end; {
		t, vr, length, err := e.next(in)
		if err != nil || t == tagItemEnd || t == tagSequenceEnd {
			return cutShort(err)
		}
		if err := e.value(in, t, vr, length, keep, depth); err != nil {
			return err
		}
	}
	return nil
}

var errTruncated = errors.New("it is truncated or damaged; copy it again")

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}

func (e *elements) text(t tag) string { return strings.Trim(string(e.values[t]), " \x00") }

// short is an unsigned 16-bit value; 0 if it is missing.
func (e *elements) short(t tag) int {
	if len(e.values[t]) != 2 {
		return 0
	}
	return int(e.order.Uint16(e.values[t]))
}

// numbers is the first n values of a decimal or integer string, with 0 for those that are missing or absurd.
func (e *elements) numbers(t tag, n int) []float64 {
	numbers, fields := make([]float64, n), strings.Split(e.text(t), `\`)
	for i, field := range fields[:min(n, len(fields))] {
		if v, err := strconv.ParseFloat(strings.TrimSpace(field), 64); err == nil && -1e15 < v && v < 1e15 {
			numbers[i] = v
		}
	}
	return numbers
}

func (e *elements) number(t tag) float64 { return e.numbers(t, 1)[0] }
