package nifti

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// An Image is an open NIfTI file.
type Image struct {
	// Shape is (i, j, k, volumes). On disk i varies fastest. Axes beyond the fourth count as more volumes.
	Shape [4]int
	Voxel [3]float64 // millimetres along i, j and k; zero where unknown
	Space Space
	// Axes says which of i, j and k (0, 1 and 2) are readout, phase and slice. Unless the header says, they are j, i and k.
	Axes [3]int
	// Derived is set for labels, statistics and vectors, and for what [Write] wrote.
	Derived bool

	r                io.ReaderAt
	offset           int64
	slice            array.Header
	sliceBytes       int64
	slope, intercept float64
}

var elementTypes = map[int16]array.Header{
	2: {Kind: 'u', ItemSize: 1}, 512: {Kind: 'u', ItemSize: 2}, 768: {Kind: 'u', ItemSize: 4}, 1280: {Kind: 'u', ItemSize: 8},
	256: {Kind: 'i', ItemSize: 1}, 4: {Kind: 'i', ItemSize: 2}, 8: {Kind: 'i', ItemSize: 4}, 1024: {Kind: 'i', ItemSize: 8},
	typeFloat32: {Kind: 'f', ItemSize: 4}, 64: {Kind: 'f', ItemSize: 8},
	32: {Kind: 'c', ItemSize: 8}, 1792: {Kind: 'c', ItemSize: 16},
}

// Open reads the header of an uncompressed image that has at most size bytes.
func Open(r io.ReaderAt, size int64) (*Image, error) {
	h, order, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	element, ok := elementTypes[h.Datatype]
	if !ok {
		return nil, fmt.Errorf("its NIfTI data type %d is not supported; save it as grey values", h.Datatype)
	}
	if h.Dim[0] < 1 || h.Dim[0] > 7 {
		return nil, fmt.Errorf("its header is damaged: it claims %d axes", h.Dim[0])
	}
	// Some writers leave the offset at 0, and mean the first possible one.
	m := &Image{Shape: [4]int{1, 1, 1, 1}, r: r, offset: max(h.VoxOffset, int64(h.Size)+4), slope: 1}
	m.Axes, err = axesOf(h.DimInfo)
	if err != nil {
		return nil, err
	}
	m.Derived = !isImage(h.Intent) || bytes.HasPrefix(h.Description[:], []byte(result))
	room := (size - m.offset) / int64(element.ItemSize)
	for axis, length := range h.Dim[1 : 1+h.Dim[0]] {
		if length < 1 || length > room {
			return nil, fmt.Errorf("it is truncated or damaged: it cannot hold shape %v; copy it again", h.Dim[1:1+h.Dim[0]])
		}
		m.Shape[min(axis, 3)] *= int(length)
		room /= length
	}
	unit := [8]float64{1, 1000, 1, 0.001, 1, 1, 1, 1}[h.Units&7]
	m.Space = h.space(unit)
	for axis, length := range h.PixDim[1:4] {
		if isFinite(length * unit) {
			m.Voxel[axis] = math.Abs(length * unit)
		}
	}
	if h.Slope != 0 && isFinite(h.Slope) { // else neither it nor the intercept applies
		if m.slope = h.Slope; isFinite(h.Intercept) {
			m.intercept = h.Intercept
		}
	}
	element.Shape, element.BigEndian = []int{m.Shape[1], m.Shape[0]}, order == binary.BigEndian
	m.slice, m.sliceBytes = element, int64(m.Shape[0]*m.Shape[1]*element.ItemSize)
	return m, nil
}

// isImage reports whether an intent code is none, an estimate, a dimensionless value or a time series.
func isImage(intent int32) bool { return slices.Contains([]int32{0, 1001, 1011, 2001}, intent) }

// axesOf reads dim_info, which has two bits each for frequency, phase and slice: 0 for unknown, or an axis from 1.
// Of the axes that it leaves open, the last goes to the slices and the first to the phase.
func axesOf(info uint8) (axes [3]int, err error) {
	open := []int{0, 1, 2}
	for role := range axes {
		axes[role] = int(info>>(2*role)&3) - 1
		if axes[role] < 0 {
			continue
		}
		at := slices.Index(open, axes[role])
		if at < 0 {
			return axes, fmt.Errorf("its dim_info gives axis %d two roles among frequency, phase and slice", axes[role]+1)
		}
		open = slices.Delete(open, at, at+1)
	}
	for _, role := range []int{1, 0, 2} {
		if axes[role] < 0 {
			axes[role], open = open[0], open[1:]
		}
	}
	return axes, nil
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// readHeader tells version and byte order from the header's first field, which is its size.
func readHeader(r io.ReaderAt) (h header2, order binary.ByteOrder, err error) {
	for _, order = range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		var short header1
		if err = binary.Read(io.NewSectionReader(r, 0, size1), order, &short); err == nil && short.Size == size2 {
			err = binary.Read(io.NewSectionReader(r, 0, size2), order, &h)
		} else {
			h = short.widen()
		}
		if err != nil {
			return h, order, fmt.Errorf("it is not a NIfTI file, or it is truncated: %w", err)
		}
		if magic := string(h.Magic[:]); h.Size == size1 && magic == magic1 || h.Size == size2 && magic == magic2 {
			return h, order, nil
		}
	}
	return h, order, errors.New("it is not a NIfTI file with its header and image in one")
}

// Slice reads the scaled values of a slice, with i varying fastest. Slices are numbered through all volumes.
// A complex image gives its magnitude.
func (m *Image) Slice(n int) ([]float32, error) {
	stored, err := m.slice.Read(io.NewSectionReader(m.r, m.offset+int64(n)*m.sliceBytes, m.sliceBytes))
	if err != nil {
		return nil, err
	}
	scaled := make([]float32, stored.Size())
	if stored.DType().IsComplex() {
		values, err := array.Values[complex128](stored)
		for i, v := range values {
			scaled[i] = float32(cmplx.Abs(v*complex(m.slope, 0) + complex(m.intercept, m.intercept)))
		}
		return scaled, err
	}
	values, err := array.Values[float64](stored)
	for i, v := range values {
		scaled[i] = float32(float64(v*m.slope) + m.intercept) // the conversion forbids a fused multiply-add
	}
	return scaled, err
}
