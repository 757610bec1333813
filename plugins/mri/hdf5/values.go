package hdf5

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/x448/float16"
)

// Values are elements of a data set or attribute, in C order.
type Values struct {
	file *File
	kind *datatype
	data []byte
}

// Len is the number of elements.
func (v Values) Len() int { return len(v.data) / v.kind.size }

// At is the element with index i.
func (v Values) At(i int) Values {
	return Values{v.file, v.kind, v.data[i*v.kind.size : (i+1)*v.kind.size]}
}

// Field is the named field of every record.
func (v Values) Field(name string) (Values, error) {
	i := slices.IndexFunc(v.kind.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		return Values{}, fmt.Errorf("the field %q was %w", name, ErrNotFound)
	}
	return v.field(v.kind.fields[i]), nil
}

func (v Values) field(f field) Values {
	data := make([]byte, 0, v.Len()*f.size)
	for record := range slices.Chunk(v.data, v.kind.size) {
		data = append(data, record[f.offset:f.offset+f.size]...)
	}
	return Values{v.file, f.datatype, data}
}

// Packed is the numbers in the elements, little-endian and without padding, with fields in their declared order.
func (v Values) Packed() []byte {
	packed := make([]byte, 0, len(v.data))
	var pack func(t *datatype, data []byte)
	pack = func(t *datatype, data []byte) {
		switch {
		case t.class == classCompound:
			for _, f := range t.fields {
				pack(f.datatype, data[f.offset:])
			}
		case t.class == classArray && (t.base.bigEndian || t.base.class > classFloat):
			for at := 0; at+t.base.size <= t.size; at += t.base.size {
				pack(t.base, data[at:])
			}
		default:
			if packed = append(packed, data[:t.size]...); t.bigEndian {
				slices.Reverse(packed[len(packed)-t.size:])
			}
		}
	}
	for element := range slices.Chunk(v.data, v.kind.size) {
		pack(v.kind, element)
	}
	return packed
}

// Sequence is the contents of the variable-length element with index i.
func (v Values) Sequence(i int) (Values, error) {
	if v.kind.class != classVariable {
		return Values{}, fmt.Errorf("it holds %v, where sequences are needed", v.kind)
	}
	data, err := v.file.variable(v.At(i).data, v.kind.base.size)
	return Values{v.file, v.kind.base, data}, err
}

// Text is the first element, which is a string or a number, as text. It is empty if there is no element.
func (v Values) Text() (string, error) {
	switch {
	case v.Len() == 0:
		return "", nil
	case v.kind.class == classString:
		text, _, _ := bytes.Cut(v.At(0).data, []byte{0})
		return string(text), nil
	case v.kind.text:
		characters, err := v.Sequence(0)
		return string(characters.data), err
	}
	number, err := v.kind.decoder()
	if err != nil {
		return "", err
	}
	return strconv.FormatFloat(number(v.data), 'f', -1, 64), nil
}

// Float32s converts real elements. The result may share memory with v.
func (v Values) Float32s() ([]float32, error) {
	if v.kind.isFloat32() {
		return view[float32](v.data), nil
	}
	number, err := v.kind.decoder()
	if err != nil {
		return nil, err
	}
	out := make([]float32, v.Len())
	for i := range out {
		out[i] = float32(number(v.data[i*v.kind.size:]))
	}
	return out, nil
}

// Complex64s converts complex elements. The result may share memory with v.
func (v Values) Complex64s() ([]complex64, error) {
	if v.kind.isComplex64() {
		return view[complex64](v.data), nil
	}
	parts := v.kind.parts()
	if parts == nil {
		return nil, fmt.Errorf("it holds %v, where complex numbers are needed", v.kind)
	}
	re, err := parts[0].decoder()
	if err != nil {
		return nil, err
	}
	im, err := parts[1].decoder()
	if err != nil {
		return nil, err
	}
	out := make([]complex64, v.Len())
	for i := range out {
		element := v.data[i*v.kind.size:]
		out[i] = complex(float32(re(element[parts[0].offset:])), float32(im(element[parts[1].offset:])))
	}
	return out, nil
}

// view reinterprets little-endian data, which is the byte order of every supported processor.
func view[T float32 | complex64](data []byte) []T {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/int(unsafe.Sizeof(*new(T))))
}

// decoder gives the function that reads a real number of this type from the start of a slice.
func (t *datatype) decoder() (func([]byte) float64, error) {
	var order binary.ByteOrder = binary.LittleEndian
	if t.bigEndian {
		order = binary.BigEndian
	}
	word := map[int]func([]byte) uint64{
		1: func(b []byte) uint64 { return uint64(b[0]) },
		2: func(b []byte) uint64 { return uint64(order.Uint16(b)) },
		4: func(b []byte) uint64 { return uint64(order.Uint32(b)) },
		8: order.Uint64,
	}[t.size]
	switch spare := 64 - 8*t.size; {
	case word == nil:
	case t.class == classInteger && t.signed:
		return func(b []byte) float64 { return float64(int64(word(b)<<spare) >> spare) }, nil
	case t.class == classInteger:
		return func(b []byte) float64 { return float64(word(b)) }, nil
	case t.class == classFloat && t.size == 2:
		return func(b []byte) float64 { return float64(float16.Frombits(order.Uint16(b)).Float32()) }, nil
	case t.class == classFloat && t.size == 4:
		return func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) }, nil
	case t.class == classFloat && t.size == 8:
		return func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) }, nil
	}
	return nil, fmt.Errorf("it holds %v, where real numbers are needed", t)
}
