package scan

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/suffice-acq/suffice/sdk/array"
)

var errTruncated = errors.New("it is truncated; copy or save it again")

func openNPY(f file) (*Scan, error) {
	return arrays{find: func(name string) (*stored, error) {
		if name != "kspace" {
			return nil, nil
		}
		return storedNPY(f, f.size)
	}}.open()
}

// openNPZ reads the arrays of the fastMRI layout, and "voxel": three lengths in millimetres.
// An array that is alone in its file is k-space, whatever it is called.
func openNPZ(f file) (*Scan, error) {
	archive, err := zip.NewReader(f, f.size)
	if err != nil {
		return nil, fmt.Errorf("it is not a NumPy .npz file, or it is truncated: %w", err)
	}
	find := func(name string) (*stored, error) {
		for _, member := range archive.File {
			called := strings.TrimSuffix(member.Name, ".npy")
			if len(archive.File) == 1 {
				called = "kspace"
			}
			if called == name {
				return checkedMember(f, member)
			}
		}
		return nil, nil
	}
	s, err := arrays{find: find}.open()
	if err != nil {
		return nil, err
	}
	voxel, err := find("voxel")
	if voxel == nil || err != nil {
		return s, err
	}
	s.Setup.Voxel, err = readVoxel(voxel)
	return s, err
}

func readVoxel(voxel *stored) ([3]float64, error) {
	wrong := errors.New("its array voxel must hold three lengths: millimetres along readout, phase and slice")
	if count, _ := array.Count(voxel.shape); count != 3 {
		return [3]float64{}, wrong
	}
	values, err := voxel.all()
	if err != nil {
		return [3]float64{}, err
	}
	lengths, err := array.Values[float64](values)
	if err != nil || values.NonFinite() >= 0 || slices.Min(lengths) < 0 {
		return [3]float64{}, wrong
	}
	return [3]float64(lengths), nil
}

// checkedMember compares the member's checksum before it gives any of its values.
func checkedMember(f file, member *zip.File) (*stored, error) {
	a, err := storedMember(f, member)
	if err != nil {
		return nil, err
	}
	rows, checksum := a.rows, f.checksum("its member "+member.Name, func() (io.Reader, error) { return member.Open() })
	a.rows = func(from, count int) (array.Array, error) {
		if err := checksum(); err != nil {
			return array.Array{}, err
		}
		return rows(from, count)
	}
	return a, nil
}

func storedMember(f file, member *zip.File) (*stored, error) {
	if member.Method != zip.Store {
		size := min(member.UncompressedSize64, uint64(f.size)*maxDeflation)
		return storedNPY(&rewinder{open: func() (io.Reader, error) { return member.Open() }}, int64(size))
	}
	offset, err := member.DataOffset()
	if err != nil {
		return nil, err
	}
	size := min(int64(min(member.CompressedSize64, math.MaxInt64)), f.size-offset)
	return storedNPY(io.NewSectionReader(f, offset, size), size)
}

// An npy is an array in NumPy's format, of which only the wanted rows are read.
type npy struct {
	array.Header
	r        io.ReaderAt
	start    int64
	rowBytes int
}

func storedNPY(r io.ReaderAt, size int64) (*stored, error) {
	section := io.NewSectionReader(r, 0, size)
	header, err := array.ReadHeader(section)
	if err != nil {
		return nil, err
	}
	n := &npy{Header: header, r: r}
	n.start, _ = section.Seek(0, io.SeekCurrent) // which cannot fail
	shape := header.Shape
	if len(shape) == 0 {
		n.Shape = []int{1}
	}
	if n.rowBytes, err = array.Count(append([]int{n.ItemSize}, n.Shape[1:]...)); err != nil {
		return nil, err
	}
	if n.rowBytes > 0 && int64(n.Shape[0]) > (size-n.start)/int64(n.rowBytes) {
		return nil, errTruncated
	}
	if n.Fortran && len(shape) > 1 {
		return &stored{shape: shape, isComplex: n.Kind == 'c', rows: n.fortranRows, span: shape[0]}, nil
	}
	return &stored{shape: shape, isComplex: n.Kind == 'c', rows: n.rows}, nil
}

func (n *npy) rows(from, count int) (array.Array, error) {
	return n.part(count).Read(io.NewSectionReader(n.r, n.start+int64(from*n.rowBytes), int64(count*n.rowBytes)))
}

// fortranRows reads rows whose elements are spread through the whole file.
func (n *npy) fortranRows(from, count int) (array.Array, error) {
	whole := io.NewSectionReader(n.r, n.start, int64(n.Shape[0]*n.rowBytes))
	return n.part(count).Read(newComb(whole, from*n.ItemSize, count*n.ItemSize, n.Shape[0]*n.ItemSize))
}

// part describes some of the rows.
func (n *npy) part(rows int) array.Header {
	part := n.Header
	part.Shape = append([]int{rows}, n.Shape[1:]...)
	return part
}
