package scan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
)

// arrays is a file of named arrays in the fastMRI layout, in HDF5 or NumPy's form.
type arrays struct {
	find     func(name string) (*stored, error) // nil if there is none
	encoding *ismrmrd.Encoding
	// slicesFirst says that three axes are (slice, readout, phase), and not (coil, readout, phase).
	// A reference image overrules it.
	slicesFirst bool
}

func (f arrays) open() (*Scan, error) {
	kspace, err := f.find("kspace")
	if err != nil {
		return nil, err
	}
	shape, err := complexShape(kspace)
	if err != nil {
		return nil, err
	}
	if err := f.checkCartesian(); err != nil {
		return nil, err
	}
	reference, err := f.reference(len(shape) < 4 || shape[1] == 1)
	if err != nil {
		return nil, err
	}
	if reference != nil {
		f.slicesFirst = len(reference.shape) == 3 && reference.shape[0] == shape[0]
	}
	hasSlices := len(shape) == 4 || len(shape) == 3 && f.slicesFirst
	mask, err := f.mask(shape, hasSlices)
	if err != nil {
		return nil, err
	}
	s, size := &Scan{bare: reference == nil && f.encoding == nil}, fourAxes(shape, hasSlices)
	if err := checkAxes(size); err != nil && s.bare {
		return nil, err
	}
	s.Description = f.describe(size, reference)
	s.centreIsDeclared = f.encoding != nil && f.encoding.Limits.Line.Count() < max(size[3], f.encoding.Encoded.Matrix.Y)
	s.kspace = func(i int) ([]complex64, error) {
		values, err := readComplex(kspace.slice(i, hasSlices))
		if err == nil {
			err = mask.apply(values, i, size)
		}
		if err != nil {
			return nil, err
		}
		return s.place(values, size[3]), nil
	}
	if reference == nil {
		return s, nil
	}
	if rank := len(reference.shape); rank < 2 || rank > 3 || reference.isComplex || fourAxes(reference.shape, rank == 3)[0] != size[0] {
		return nil, fmt.Errorf("its reference has shape %v, where %d real images are needed", reference.shape, size[0])
	}
	s.reference = func(i int) ([]float32, error) { return readImage(reference.slice(i, len(reference.shape) == 3)) }
	return s, nil
}

// checkCartesian refuses a file that says where its samples lie, under any of the usual names.
func (f arrays) checkCartesian() error {
	for _, name := range []string{"traj", "trajectory", "ktraj", "coord", "coords", "dcf"} {
		if found, _ := f.find(name); found != nil {
			return fmt.Errorf("its array %s shows that its samples lie on no grid; only Cartesian k-space is supported", name)
		}
	}
	return nil
}

// complexShape is the shape of k-space, without the last axis in which PyTorch keeps real and imaginary parts.
func complexShape(kspace *stored) ([]int, error) {
	if kspace == nil {
		return nil, fmt.Errorf("%w: none of its arrays is called kspace", ErrNotScan)
	}
	shape := kspace.shape
	if !kspace.isComplex {
		if len(shape) < 3 || shape[len(shape)-1] != 2 {
			return nil, fmt.Errorf("%w: its array of shape %v is not complex, as k-space is; save magnitude images as NIfTI", ErrNotScan, shape)
		}
		shape = shape[:len(shape)-1]
	}
	if len(shape) < 2 {
		return nil, fmt.Errorf("%w: its array of shape %v has no lines", ErrNotScan, shape)
	}
	if len(shape) > 4 || slices.Contains(shape, 0) {
		return nil, fmt.Errorf("its k-space has shape %v, where (slice, coil, readout, phase) is needed; slice and coil may be left out", shape)
	}
	return shape, nil
}

// fourAxes gives a shape of two to four axes as (slice, coil, readout, phase).
func fourAxes(shape []int, hasSlices bool) [4]int {
	size := [4]int{1, 1, 1, 1}
	copy(size[4-len(shape):], shape)
	if hasSlices && len(shape) == 3 {
		size[0], size[1] = size[1], 1
	}
	return size
}

// reference finds the true images. In fastMRI's single-coil files reconstruction_rss comes from coils that they lack.
func (f arrays) reference(singleCoil bool) (*stored, error) {
	if singleCoil {
		if images, err := f.find("reconstruction_esc"); images != nil || err != nil {
			return images, err
		}
	}
	return f.find("reconstruction_rss")
}

// describe looks only at shapes and the header, so that no value in the file can change what a case is.
func (f arrays) describe(size [4]int, reference *stored) Description {
	rows, columns := size[2], size[3]
	s := cartesian.Setup{Slices: size[0], Coils: size[1], Image: [2]int{rows, columns}, Centre: [2]int{0, columns / 2}}
	lines := cartesian.Span{0, columns}
	if e := f.encoding; e != nil {
		s.Image, s.Voxel = [2]int{cmp.Or(e.Recon.Matrix.X, rows), cmp.Or(e.Recon.Matrix.Y, columns)}, e.Recon.Voxel()
		// fastMRI puts the header's centre line in the middle of a wider array. Limits that neither match the array
		// nor fill half of it belong to some other scan.
		if l := e.Limits.Line; l.Count() > 1 && int(l.Maximum) < columns && l.Centre > 0 && l.Centre <= l.Maximum &&
			(e.Encoded.Matrix.Y == columns || 2*l.Count() > columns) {
			offset := max(0, min(columns/2-int(l.Centre), columns-1-int(l.Maximum)))
			lines, s.Centre[1] = cartesian.Span{offset + int(l.Minimum), offset + int(l.Maximum) + 1}, offset+int(l.Centre)
		}
	}
	if reference != nil && len(reference.shape) >= 2 {
		s.Image = [2]int(reference.shape[len(reference.shape)-2:])
	}
	s.Grid = [2]int{max(rows, s.Image[0]), max(columns, s.Image[1])}
	// A reference may be another crop than the header's image, but it has the pixels of the grid.
	if e := f.encoding; e != nil && e.Encoded.Matrix.X == rows && e.Encoded.Matrix.Y == columns && s.Image != [2]int{e.Recon.Matrix.X, e.Recon.Matrix.Y} {
		pixel := e.Encoded.Voxel()
		s.Voxel[0], s.Voxel[1] = pixel[0]*float64(rows)/float64(s.Grid[0]), pixel[1]*float64(columns)/float64(s.Grid[1])
	}
	s.Centre[0] = s.Grid[0] / 2
	s.Echo = [2]int{s.Centre[0] - rows/2, s.Centre[0] - rows/2 + rows}
	return Description{Setup: s, Lines: lines, Volumes: 1}
}

// place puts stored k-space on the grid, with zeros outside the declared lines. It may reuse values.
func (d Description) place(values []complex64, columns int) []complex64 {
	s, first, end := d.Setup, d.Lines[0], d.Lines[1]
	if len(values) == s.Coils*s.Grid[0]*s.Grid[1] {
		for row := range slices.Chunk(values, columns) {
			clear(row[:first])
			clear(row[end:])
		}
		return values
	}
	grid, rows := make([]complex64, s.Coils*s.Grid[0]*s.Grid[1]), s.Echo[1]-s.Echo[0]
	for i := range s.Coils * rows {
		copy(grid[(i/rows*s.Grid[0]+s.Echo[0]+i%rows)*s.Grid[1]+first:], values[i*columns:][first:end])
	}
	return grid
}
