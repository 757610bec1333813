package array

import (
	"errors"
	"fmt"
	"unsafe"
)

// Values returns the elements of a as T: its own memory if that is its type, else a converted copy.
// A conversion may round, but it never drops an imaginary part or a fraction, nor mixes text and numbers.
func Values[T Element](a Array) ([]T, error) {
	a.data = a.loaded()
	if own, ok := a.data.(elementsOf[T]); ok {
		return own, nil
	}
	if a.IsZero() {
		return nil, errors.New("the array is missing")
	}
	out := make([]T, a.Size())
	var ok bool
	switch from := a.data.(type) {
	case elementsOf[uint8]:
		ok = fromReal(out, from)
	case elementsOf[int64]:
		ok = fromReal(out, from)
	case elementsOf[float32]:
		ok = fromReal(out, from)
	case elementsOf[float64]:
		ok = fromReal(out, from)
	case elementsOf[complex64]:
		ok = fromComplex(out, from)
	case elementsOf[complex128]:
		ok = fromComplex(out, from)
	}
	if !ok {
		return nil, fmt.Errorf("it is %v, where %s is needed", a, elementsOf[T]{}.dtype())
	}
	return out, nil
}

type realNumber interface {
	uint8 | int64 | float32 | float64
}

func fromReal[F realNumber](out any, from []F) bool {
	switch out := out.(type) {
	case []uint8:
		return cast(out, from, true)
	case []int64:
		return cast(out, from, true)
	case []float32:
		return cast(out, from, false)
	case []float64:
		return cast(out, from, false)
	case []complex64:
		for i, v := range from {
			out[i] = complex(float32(v), 0)
		}
	case []complex128:
		for i, v := range from {
			out[i] = complex(float64(v), 0)
		}
	default:
		return false
	}
	return true
}

func cast[T, F realNumber](out []T, from []F, exactly bool) bool {
	for i, v := range from {
		out[i] = T(v)
		if exactly && float64(out[i]) != float64(v) {
			return false
		}
	}
	return true
}

func fromComplex[F complex64 | complex128](out any, from []F) bool {
	switch out := out.(type) {
	case []complex64:
		for i, v := range from {
			out[i] = complex64(v)
		}
	case []complex128:
		for i, v := range from {
			out[i] = complex128(v)
		}
	default:
		return false
	}
	return true
}

// NonFinite is the flat index of the first NaN or infinity, or -1.
func (a Array) NonFinite() int {
	a.data = a.loaded()
	switch e := a.data.(type) {
	case elementsOf[float32]:
		return nonFinite(e)
	case elementsOf[float64]:
		return nonFinite(e)
	case elementsOf[complex64]:
		return nonFinite(view[float32](a.Bytes())) >> 1 // which leaves -1 as it is
	case elementsOf[complex128]:
		return nonFinite(view[float64](a.Bytes())) >> 1
	}
	return -1
}

func nonFinite[F float32 | float64](values []F) int {
	for i, v := range values {
		if v*0 != 0 {
			return i
		}
	}
	return -1
}

// view reinterprets memory, which must be aligned for T.
func view[T Element](raw []byte) elementsOf[T] {
	if len(raw) == 0 {
		return elementsOf[T]{}
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&raw[0])), len(raw)/int(unsafe.Sizeof(*new(T))))
}
