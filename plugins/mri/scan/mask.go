package scan

import (
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A mask is zero wherever k-space was not acquired. The zero mask keeps everything.
type mask struct {
	*stored
	bySlice bool   // its first axis is that of the slices
	strides [4]int // along slice, coil, readout and phase; 0 where the mask is the same throughout
}

// mask finds the array "mask", which is matched to the shape of k-space as NumPy would.
func (f arrays) mask(kspace []int, hasSlices bool) (m mask, err error) {
	found, err := f.find("mask")
	if found == nil || err != nil {
		return m, err
	}
	shape := found.shape
	for len(shape) > len(kspace) && shape[0] == 1 {
		shape = shape[1:]
	}
	shape = append(slices.Repeat([]int{1}, max(0, len(kspace)-len(shape))), shape...)
	if !slices.EqualFunc(shape, kspace, func(have, want int) bool { return have == want || have == 1 }) {
		return m, fmt.Errorf("its mask of shape %v does not broadcast to k-space of shape %v", found.shape, kspace)
	}
	size := fourAxes(shape, hasSlices)
	for axis, stride := 3, 1; axis >= 0; axis-- {
		if size[axis] > 1 {
			m.strides[axis] = stride
		}
		stride *= size[axis]
	}
	if m.stored, m.bySlice = found, size[0] > 1 && found.shape[0] == size[0]; m.bySlice {
		m.strides[0] = 0
	}
	return m, nil
}

// apply assigns zeros, because a product with zero would keep a sign or a NaN.
func (m mask) apply(values []complex64, slice int, size [4]int) error {
	if m.stored == nil {
		return nil
	}
	part, err := m.slice(slice, m.bySlice)
	if err != nil {
		return err
	}
	weights, err := array.Values[complex64](part)
	if err != nil {
		return fmt.Errorf("its mask: %w", err)
	}
	for row := range size[1] * size[2] {
		keep := weights[slice*m.strides[0]+row/size[2]*m.strides[1]+row%size[2]*m.strides[2]:]
		for line := range size[3] {
			if keep[line*m.strides[3]] == 0 {
				values[row*size[3]+line] = 0
			}
		}
	}
	return nil
}
