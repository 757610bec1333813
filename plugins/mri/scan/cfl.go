package scan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/array"
)

// BART's dimensions. The first varies fastest on disk.
const (
	bartCoil  = 3
	bartSlice = 13
	bartDims  = 16
)

// openCFL reads BART's k-space. Every dimension besides space, coil and slice counts volumes.
func openCFL(f file) (*Scan, error) {
	dims, err := readDimensions(f.Name(), f.size)
	if err != nil {
		return nil, err
	}
	// A slice of 3-D data has its two phase axes in dimensions 1 and 2.
	size := slices.DeleteFunc(slices.Clone(dims[:bartCoil]), func(n int) bool { return n == 1 })
	if len(size) == 3 {
		return openVolumeCFL(f, dims)
	}
	if len(size) != 2 {
		return nil, fmt.Errorf("its first dimensions are %v, but Cartesian k-space has two or three of them", dims[:bartCoil])
	}
	coils, inner, depth := dims[bartCoil], product(dims[bartCoil+1:bartSlice]), dims[bartSlice]
	s := &Scan{Description: whole([2]int(size), coils, depth, inner*product(dims[bartSlice+1:])), bare: true}
	s.kspace = func(i int) ([]complex64, error) {
		volume, values := i/depth, make([]complex64, coils*size[0]*size[1])
		position := (volume/inner*depth+i%depth)*inner + volume%inner
		if _, err := f.ReadAt(array.New(values).Bytes(), 8*int64(position*len(values))); err != nil {
			return nil, err
		}
		return transposed(values, size[1], size[0]), nil
	}
	return s, s.selectRepetition(f.Options)
}

// openVolumeCFL reads 3-D k-space, as (readout, phase, partition, coil).
func openVolumeCFL(f file, dims []int) (*Scan, error) {
	if dims[bartSlice] > 1 {
		return nil, fmt.Errorf("it has %d slabs of 3-D k-space in dimension %d, and only one is supported", dims[bartSlice], bartSlice)
	}
	readout, partitions, coils := dims[0], dims[2], dims[bartCoil]
	s := &Scan{Description: whole([2]int(dims), coils, partitions, product(dims[bartCoil+1:])), bare: true}
	s.Setup.Slab = cartesian.Slab{Grid: partitions, Centre: partitions / 2, Partitions: cartesian.Span{0, partitions}}
	s.line = func(volume, line int) ([]complex64, error) {
		values := make([]complex64, coils*readout)
		for coil := range coils {
			position := (volume*coils+coil)*s.Setup.Points() + line
			if _, err := f.ReadAt(array.New(values[coil*readout:][:readout]).Bytes(), 8*int64(position*readout)); err != nil {
				return nil, err
			}
		}
		return values, nil
	}
	return s, s.selectRepetition(f.Options)
}

func product(lengths []int) int {
	n := 1
	for _, length := range lengths {
		n *= length
	}
	return n
}

// readDimensions reads the .hdr file beside a .cfl file, and checks it against that file's size.
func readDimensions(path string, size int64) ([]int, error) {
	stem := path[:len(path)-len(".cfl")]
	header, _, err := openRegular(stem + ".hdr")
	if errors.Is(err, fs.ErrNotExist) {
		header, _, err = openRegular(stem + ".HDR")
	}
	if err != nil {
		return nil, fmt.Errorf("its header %s.hdr cannot be opened: %w", stem, errors.Unwrap(err))
	}
	defer header.Close()
	text, err := io.ReadAll(io.LimitReader(header, 1<<16))
	if err != nil {
		return nil, err
	}
	return parseDimensions(string(text), size)
}

func parseDimensions(text string, size int64) ([]int, error) {
	_, after, _ := strings.Cut(text, "# Dimensions")
	section, _, _ := strings.Cut(after, "#")
	fields := strings.Fields(section)
	if len(fields) == 0 {
		return nil, errors.New(`its .hdr file has no numbers under "# Dimensions"`)
	}
	dims, room := slices.Repeat([]int{1}, max(bartDims, len(fields))), size
	for i, field := range fields {
		n, err := strconv.Atoi(field)
		if err != nil || n < 1 {
			return nil, fmt.Errorf("its .hdr file gives the dimension %.20q, where a positive whole number is needed", field)
		}
		if dims[i] = n; room%int64(n) != 0 {
			room = 0
		}
		room /= int64(n)
	}
	if room != 8 { // the bytes in one sample
		return nil, fmt.Errorf("it is truncated, or its .hdr file is another's: %d bytes are not complex samples of dimensions %.80s",
			size, strings.Join(fields, " "))
	}
	return dims, nil
}
