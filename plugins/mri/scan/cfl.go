package scan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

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
	if len(size) != 2 {
		return nil, fmt.Errorf("its first dimensions are %v, but only 2-D Cartesian k-space is supported, not 3-D or non-Cartesian; "+
			"slices belong in dimension %d (bart fft -iu 4, then bart transpose 2 %[2]d)", dims[:bartCoil], bartSlice)
	}
	count := func(dims []int) int {
		n := 1
		for _, length := range dims {
			n *= length
		}
		return n
	}
	coils, inner, depth := dims[bartCoil], count(dims[bartCoil+1:bartSlice]), dims[bartSlice]
	s := &Scan{Description: whole([2]int(size), coils, depth, inner*count(dims[bartSlice+1:])), bare: true}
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
