package array

import (
	"errors"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/ram"
)

// Reshape gives the same elements another shape.
func (a Array) Reshape(shape ...int) (Array, error) {
	if n, err := Count(shape); err != nil || n != a.Size() || a.IsZero() {
		return Array{}, fmt.Errorf("%v cannot take shape %v", a, shape)
	}
	return Array{append([]int{}, shape...), a.data}, nil
}

// Row is a[i], sharing memory. It panics if i is out of range.
func (a Array) Row(i int) Array {
	width := a.Size() / a.shape[0]
	return Array{a.shape[1:], a.data.slice(i*width, (i+1)*width)}
}

// Rows is a copy of a[index]. It panics if an index is out of range.
func (a Array) Rows(index []int) Array {
	shape := append([]int{len(index)}, a.shape[1:]...)
	return Array{shape, a.data.gather(index, a.Size()/max(a.shape[0], 1))}
}

// Concat joins arrays along their first axis.
func Concat(parts ...Array) (Array, error) {
	shape, bytes, err := joinedShape(parts)
	if err != nil {
		return Array{}, err
	}
	if err := ram.Check(bytes); err != nil {
		return Array{}, err
	}
	return Array{shape, parts[0].data.join(parts[1:])}, nil
}

func joinedShape(parts []Array) (shape []int, bytes int, err error) {
	if len(parts) == 0 || len(parts[0].shape) == 0 {
		return nil, 0, errors.New("there is no axis to join along")
	}
	first := parts[0]
	shape, bytes = slices.Clone(first.shape), first.ByteSize()
	for _, p := range parts[1:] {
		if p.DType() != first.DType() || len(p.shape) == 0 || !slices.Equal(p.shape[1:], shape[1:]) {
			return nil, 0, fmt.Errorf("%v cannot be joined to %v", p, first)
		}
		shape[0] += p.shape[0]
		bytes += p.ByteSize()
	}
	return shape, bytes, nil
}

// Transpose is a copy of a with its axes in the given order, as in NumPy. It panics unless axes is a permutation.
func (a Array) Transpose(axes ...int) Array {
	if len(axes) != len(a.shape) || len(slices.Compact(slices.Sorted(slices.Values(axes)))) != len(axes) {
		panic(fmt.Sprintf("array: %v is not an order of the axes of %v", axes, a))
	}
	shape, strides := make([]int, len(axes)), make([]int, len(axes))
	for i, axis := range axes {
		shape[i] = a.shape[axis]
		strides[i], _ = Count(a.shape[axis+1:]) // which fails only if there are no elements
	}
	return Array{shape, a.data.stride(shape, strides)}
}
