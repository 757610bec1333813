// Package dicom reads uncompressed grey DICOM images a frame at a time, and writes derived ones.
package dicom

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/suyashkumar/dicom/pkg/tag"
	"github.com/suyashkumar/dicom/pkg/uid"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/sdk/array"
)

var (
	// ErrNotDICOM marks a file that does not start as the standard's do.
	ErrNotDICOM = errors.New("it is not a DICOM file, or it is truncated")
	// ErrNoImage marks a sound DICOM file that holds something else, such as a report, a spectrum or a phase map.
	ErrNoImage = errors.New("it holds no magnitude image")
)

// maxFrames limits a file, and maxTiles a mosaic.
const maxFrames, maxTiles = 1 << 18, 1 << 12

// An Image describes the magnitude frames of a file. It has at least one.
type Image struct {
	Rows, Columns          int
	Patient, Study, Series string
	Frames                 []Frame

	offset              int64
	stored              array.Header // of a whole frame in the file, which in a mosaic holds many
	bitsStored, highBit int
}

// A Plane says where a frame lies, in millimetres towards the patient's left, posterior and head.
type Plane struct {
	Corner r3.Vec // the centre of the first pixel
	// Across and Down are unit vectors along a row and down a column. They are zero if the place is unknown.
	Across, Down r3.Vec
}

// Height is the distance along the plane's normal.
func (p Plane) Height() float64 { return r3.Dot(p.Corner, r3.Cross(p.Across, p.Down)) }

// A Frame is one slice.
type Frame struct {
	Plane
	Voxel [3]float64 // millimetres between rows, columns and slices; zero where unknown
	// PhaseAlongColumns is set if phase is encoded from top to bottom.
	PhaseAlongColumns bool
	// Rank orders the frames of one position: by time point, echo time, instance, the file's own dimensions and place in the file.
	Rank []float64

	index            int // in the file
	top, left        int // within a mosaic
	slope, intercept float64
}

// ReadHeader reads a file of the given size up to its pixels.
func ReadHeader(r io.ReaderAt, size int64) (Image, error) {
	h, err := parse(r, size)
	if err != nil {
		return Image{}, err
	}
	if !h.isGrey() || h.text(tag.Manufacturer) == manufacturer {
		return Image{}, ErrNoImage
	}
	rows, columns, bits := h.whole(tag.Rows), h.whole(tag.Columns), h.whole(tag.BitsAllocated)
	m := Image{
		Rows: rows, Columns: columns, Patient: h.text(tag.PatientID), Study: h.text(tag.StudyInstanceUID), Series: h.text(tag.SeriesInstanceUID),
		offset: h.offset, bitsStored: min(cmp.Or(h.whole(tag.BitsStored), bits), bits),
		stored: array.Header{Shape: []int{rows, columns}, Kind: "ui"[h.whole(tag.PixelRepresentation)&1], ItemSize: bits / 8, BigEndian: h.syntax == uid.ExplicitVRBigEndian},
	}
	m.highBit = min(max(h.whole(tag.HighBit), m.bitsStored-1), bits-1)
	count := max(1, h.whole(tag.NumberOfFrames))
	switch {
	case !h.isNative() && h.isMagnitude():
		return Image{}, errSyntax(h.syntax)
	case !h.isNative():
		return Image{}, ErrNoImage
	case bits != 8 && bits != 16 && bits != 32:
		return Image{}, fmt.Errorf("its pixels have %d bits, where 8, 16 or 32 are needed", bits)
	case min(rows, columns, m.bitsStored) < 1 || max(rows, columns) > math.MaxUint16 || int64(count) > h.bytes/m.frameBytes():
		return Image{}, errTruncated
	case count > maxFrames:
		return Image{}, fmt.Errorf("its %d frames are over the limit of %d", count, maxFrames)
	case h.bytes/m.frameBytes() > int64(count) && m.frameBytes() > 1: // one byte may be padding
		return Image{}, fmt.Errorf("its pixels fill %d frames, but its Number of Frames is %d", h.bytes/m.frameBytes(), count)
	}
	m.Frames, err = h.frames(count)
	if err != nil {
		return Image{}, err
	}
	if slices.Contains(h.texts(tag.ImageType), "MOSAIC") {
		return m.tiled(h.attributes)
	}
	return m, nil
}

func (a attributes) isGrey() bool {
	return a.whole(tag.SamplesPerPixel) <= 1 && a.whole(tag.BitsAllocated) != 1 && a.text(tag.PhotometricInterpretation) != "PALETTE COLOR"
}

// geImageType is 1, 2 or 3 for the phase, real and imaginary images of a GE scanner, whose Image Type does not tell.
var geImageType = tag.Tag{Group: 0x0043, Element: 0x102f}

// isMagnitude is false for the other parts of a complex image.
func (a attributes) isMagnitude() bool {
	if component := a.text(tag.ComplexImageComponent); component != "" && component != "MIXED" {
		return component == "MAGNITUDE"
	}
	if strings.HasPrefix(a.text(tag.Manufacturer), "GE") && slices.Contains([]int{1, 2, 3}, a.whole(geImageType)) {
		return false
	}
	kinds := a.texts(tag.FrameType)
	if kinds == nil {
		kinds = a.texts(tag.ImageType)
	}
	return !slices.ContainsFunc(kinds, func(kind string) bool {
		return slices.Contains([]string{"P", "PHASE", "PHASE MAP", "R", "REAL", "I", "IMAGINARY"}, kind)
	})
}

// frames describes each magnitude frame by its own functional groups, then the shared ones, then the file's attributes.
func (a attributes) frames(count int) (frames []Frame, err error) {
	common := a
	if shared := a.items(tag.SharedFunctionalGroupsSequence); len(shared) > 0 {
		common = slices.Concat(shared[0].unpacked(), a)
	}
	own := a.items(tag.PerFrameFunctionalGroupsSequence)
	if a.value(tag.PerFrameFunctionalGroupsSequence) != nil && len(own) != count {
		return nil, fmt.Errorf("it has %d frames, but its Per-frame Functional Groups Sequence describes %d", count, len(own))
	}
	for i := range count {
		described := common
		if own != nil {
			described = slices.Concat(own[i].unpacked(), common)
		}
		if !described.isMagnitude() {
			continue
		}
		if err := described.checkValues(); err != nil {
			return nil, err
		}
		frame := described.frame(i)
		if own == nil && count > 1 { // the position is only the first frame's
			frame.Plane = Plane{}
		}
		frames = append(frames, frame)
	}
	if len(frames) == 0 {
		return nil, ErrNoImage
	}
	return frames, nil
}

// checkValues refuses pixels that slope and intercept do not turn into the magnitudes of one slice.
func (a attributes) checkValues() error {
	switch {
	case a.text(tag.PhotometricInterpretation) == "MONOCHROME1":
		return errors.New("its grey scale is inverted (MONOCHROME1), which is not supported")
	case a.value(tag.ModalityLUTSequence) != nil:
		return errors.New("its values pass through a Modality LUT Sequence, which is not supported")
	case slices.Contains(a.texts(tag.ImageType), "VFRAME"):
		return errors.New("it is a grid of slices (VFRAME), which is not supported; convert it with dcm2niix")
	case a.text(tag.ComplexImageComponent) == "MIXED":
		return errors.New("its Complex Image Component is MIXED, and its frames do not say which of them are magnitudes")
	}
	return nil
}

func (a attributes) frame(index int) Frame {
	spacing, axes := a.numbers(tag.PixelSpacing, 2), a.numbers(tag.ImageOrientationPatient, 6)
	f := Frame{
		Voxel:             [3]float64{max(spacing[0], 0), max(spacing[1], 0), math.Abs(cmp.Or(a.number(tag.SpacingBetweenSlices), a.number(tag.SliceThickness)))},
		PhaseAlongColumns: strings.HasPrefix(a.text(tag.InPlanePhaseEncodingDirection), "COL"),
		Rank:              a.rank(index),
		index:             index, slope: cmp.Or(a.number(tag.RescaleSlope), 1), intercept: a.number(tag.RescaleIntercept),
	}
	if len(a.texts(tag.ImagePositionPatient)) == 3 {
		f.Plane = Plane{vector(a.numbers(tag.ImagePositionPatient, 3)), vector(axes[:3]), vector(axes[3:])}
	}
	return f
}

func (a attributes) rank(index int) []float64 {
	const mostDimensions = 8
	rank := []float64{
		cmp.Or(a.number(tag.TemporalPositionIndex), a.number(tag.TemporalPositionIdentifier)),
		cmp.Or(a.number(tag.EffectiveEchoTime), a.number(tag.EchoTime)), a.number(tag.InstanceNumber),
	}
	return slices.Concat(rank, a.numbers(tag.DimensionIndexValues, mostDimensions), []float64{float64(index)})
}

func (m Image) frameBytes() int64 {
	return int64(m.stored.Shape[0] * m.stored.Shape[1] * m.stored.ItemSize)
}

// Read gives the rescaled values of a frame, as (row, column), from the file that m describes.
func (m Image) Read(r io.ReaderAt, f Frame) ([]float32, error) {
	stored, err := m.stored.Read(io.NewSectionReader(r, m.offset+int64(f.index)*m.frameBytes(), m.frameBytes()))
	if err != nil {
		return nil, err
	}
	values, err := array.Values[int64](stored)
	if err != nil {
		return nil, err
	}
	scaled := make([]float32, 0, m.Rows*m.Columns)
	for row := range m.Rows {
		for _, v := range values[(f.top+row)*m.stored.Shape[1]+f.left:][:m.Columns] {
			scaled = append(scaled, float32(float64(m.pixel(v)*f.slope)+f.intercept)) // the conversion forbids a fused multiply-add
		}
	}
	return scaled, nil
}

// pixel takes the stored bits out of a word. The others may hold an overlay.
func (m Image) pixel(word int64) float64 {
	word <<= 63 - m.highBit
	if m.stored.Kind == 'i' {
		return float64(word >> (64 - m.bitsStored))
	}
	return float64(uint64(word) >> (64 - m.bitsStored))
}
