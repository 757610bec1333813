// Package array holds the n-dimensional arrays that pass between plugins, and reads and writes them as NumPy files.
//
// Arrays are in C order. They share their elements with the slices they were made from and hand out,
// so treat one as read-only once it has been passed on.
package array

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/suffice-acq/suffice/sdk/ram"
)

// A DType is an element type, under its NumPy name.
type DType string

// The element types. Files with narrower types are widened on reading.
const (
	Uint8      DType = "uint8"
	Int64      DType = "int64"
	Float32    DType = "float32"
	Float64    DType = "float64"
	Complex64  DType = "complex64"
	Complex128 DType = "complex128"
	Text       DType = "str"
)

// Size is the number of bytes in an element; 0 for Text and for unknown types.
func (d DType) Size() int {
	return dtypeSizes[d]
}

var dtypeSizes = map[DType]int{Uint8: 1, Int64: 8, Float32: 4, Float64: 8, Complex64: 8, Complex128: 16}

// IsComplex reports whether elements have an imaginary part.
func (d DType) IsComplex() bool { return d == Complex64 || d == Complex128 }

// Element is the set of Go types that an array can hold.
type Element interface {
	uint8 | int64 | float32 | float64 | complex64 | complex128 | string
}

// An Array is a shape and its elements. The zero Array stands for "no array".
type Array struct {
	shape []int
	data  elements
}

// elements is a []T behind the operations that do not depend on T.
type elements interface {
	dtype() DType
	len() int
	slice(from, to int) elements
	gather(index []int, width int) elements
	stride(shape, strides []int) elements
	join(others []Array) elements
	bytes() []byte
}

type elementsOf[T Element] []T

func (e elementsOf[T]) dtype() DType {
	switch any((*T)(nil)).(type) {
	case *uint8:
		return Uint8
	case *int64:
		return Int64
	case *float32:
		return Float32
	case *float64:
		return Float64
	case *complex64:
		return Complex64
	case *complex128:
		return Complex128
	}
	return Text
}

func (e elementsOf[T]) len() int                    { return len(e) }
func (e elementsOf[T]) slice(from, to int) elements { return e[from:to:to] }

func (e elementsOf[T]) gather(index []int, width int) elements {
	out := make(elementsOf[T], 0, len(index)*width)
	for _, i := range index {
		out = append(out, e[i*width:(i+1)*width]...)
	}
	return out
}

// stride copies the elements that a walk over shape meets, if a step along each axis moves by its stride.
func (e elementsOf[T]) stride(shape, strides []int) elements {
	out := make(elementsOf[T], 0, len(e))
	var walk func(axis, at int)
	walk = func(axis, at int) {
		for range shape[axis] {
			if axis == len(shape)-1 {
				out = append(out, e[at])
			} else {
				walk(axis+1, at)
			}
			at += strides[axis]
		}
	}
	if len(shape) == 0 || len(e) == 0 {
		return append(out, e...)
	}
	walk(0, 0)
	return out
}

func (e elementsOf[T]) join(others []Array) elements {
	parts := []elementsOf[T]{e}
	for _, a := range others {
		parts = append(parts, a.loaded().(elementsOf[T]))
	}
	return slices.Concat(parts...)
}

func (e elementsOf[T]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(e))), len(e)*e.dtype().Size())
}

// New wraps data, without copying. With no shape the array has one axis. It panics if shape and data disagree.
func New[T Element](data []T, shape ...int) Array {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	if n, err := Count(shape); err != nil || n != len(data) {
		panic(fmt.Sprintf("array: %d elements do not have shape %v", len(data), shape))
	}
	return Array{slices.Clone(shape), elementsOf[T](slices.Clip(data))}
}

// Scalar is an array with no axes and one element.
func Scalar[T Element](v T) Array { return Array{[]int{}, elementsOf[T]{v}} }

// Ints is a one-axis Int64 array with the given elements.
func Ints(values ...int) Array {
	data := make([]int64, len(values))
	for i, v := range values {
		data[i] = int64(v)
	}
	return New(data)
}

// Zeros allocates a numeric array, to be filled through [Array.Bytes]. It is for shapes that come from outside.
func Zeros(dtype DType, shape ...int) (Array, error) {
	n, err := Count(shape)
	if err != nil {
		return Array{}, err
	}
	if n*dtype.Size() > MaxBytes {
		return Array{}, fmt.Errorf("a %s array of shape %v is over the limit of %d GiB", dtype, shape, MaxBytes>>30)
	}
	if err := ram.Check(n * dtype.Size()); err != nil {
		return Array{}, err
	}
	data := makeElements(dtype, n)
	if data == nil {
		return Array{}, fmt.Errorf("%q is not a numeric element type", dtype)
	}
	return Array{append([]int{}, shape...), data}, nil
}

// makeElements is nil unless the type is numeric.
func makeElements(dtype DType, n int) elements {
	switch dtype {
	case Uint8:
		return make(elementsOf[uint8], n)
	case Int64:
		return make(elementsOf[int64], n)
	case Float32:
		return make(elementsOf[float32], n)
	case Float64:
		return make(elementsOf[float64], n)
	case Complex64:
		return make(elementsOf[complex64], n)
	case Complex128:
		return make(elementsOf[complex128], n)
	}
	return nil
}

// MaxBytes limits the size of one array that comes from a file or a plugin.
const MaxBytes = 8 << 30

// Count is the number of elements in a shape. It refuses negative lengths and counts above MaxBytes.
func Count(shape []int) (int, error) {
	n := 1
	for _, length := range shape {
		if length < 0 || length > 0 && n > MaxBytes/length {
			return 0, fmt.Errorf("shape %v is negative or over the limit of %d GiB", shape, MaxBytes>>30)
		}
		n *= length
	}
	return n, nil
}

// IsZero reports whether a is the zero Array.
func (a Array) IsZero() bool { return a.data == nil }

// Shape is the length of each axis. The caller must not change it.
func (a Array) Shape() []int { return a.shape }

// DType is the element type; "" for the zero Array.
func (a Array) DType() DType {
	if a.IsZero() {
		return ""
	}
	return a.data.dtype()
}

// Size is the number of elements.
func (a Array) Size() int {
	if a.IsZero() {
		return 0
	}
	return a.data.len()
}

// ByteSize is the length of [Array.Bytes].
func (a Array) ByteSize() int { return a.Size() * a.DType().Size() }

// Len is the length of the first axis; 0 if there is none.
func (a Array) Len() int {
	if len(a.shape) == 0 {
		return 0
	}
	return a.shape[0]
}

// Bytes is the memory of a numeric array, which is little-endian on every supported processor.
func (a Array) Bytes() []byte {
	if a.IsZero() {
		return nil
	}
	return a.data.bytes()
}

// String gives the type and shape, for messages.
func (a Array) String() string {
	if a.IsZero() {
		return "no array"
	}
	return fmt.Sprintf("%s%v", a.DType(), a.shape)
}
