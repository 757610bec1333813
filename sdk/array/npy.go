package array

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/x448/float16"

	"github.com/suffice-acq/suffice/sdk/ram"
)

// ReadNPY reads a .npy file in either byte order and either axis order.
func ReadNPY(r io.Reader) (Array, error) {
	h, err := ReadHeader(r)
	if err != nil {
		return Array{}, err
	}
	return h.Read(r)
}

// Read reads the elements that h describes. To read a part of a file, shorten h.Shape and position r.
func (h Header) Read(r io.Reader) (Array, error) {
	size, err := Count(append([]int{h.ItemSize}, h.Shape...))
	if err != nil {
		return Array{}, fmt.Errorf("an array of shape %v is over the limit of %d GiB", h.Shape, MaxBytes>>30)
	}
	// The buffer grows with what arrives, so a header alone cannot claim much memory.
	var raw []byte
	for len(raw) < size {
		length := min(size, max(4*len(raw), 64<<20))
		if err := ram.Check(length); err != nil {
			return Array{}, err
		}
		grown := make([]byte, length)
		if _, err := io.ReadFull(r, grown[copy(grown, raw):]); err != nil {
			return Array{}, truncated(err)
		}
		raw = grown
	}
	return h.array(raw)
}

// array takes over the memory of the elements that h describes.
func (h Header) array(raw []byte) (Array, error) {
	a, err := h.decode(raw)
	if err != nil {
		return Array{}, err
	}
	a.shape = append([]int{}, h.Shape...)
	if !h.Fortran {
		return a, nil
	}
	slices.Reverse(a.shape)
	axes := make([]int, len(a.shape))
	for i := range axes {
		axes[i] = len(axes) - 1 - i
	}
	return a.Transpose(axes...), nil
}

var npyCodes = map[DType]string{Uint8: "u1", Int64: "i8", Float32: "f4", Float64: "f8", Complex64: "c8", Complex128: "c16"}

func (h Header) decode(raw []byte) (Array, error) {
	if h.BigEndian && h.Kind != 'S' {
		word := map[byte]int{'c': max(h.ItemSize/2, 1), 'U': 4}[h.Kind]
		if word == 0 {
			word = h.ItemSize
		}
		for w := range slices.Chunk(raw, word) {
			slices.Reverse(w)
		}
	}
	le := binary.LittleEndian
	code := fmt.Sprintf("%c%d", h.Kind, h.ItemSize)
	if h.Kind == 'S' || h.Kind == 'U' {
		code = string(h.Kind)
	}
	switch code {
	case "S":
		return widen(raw, h.ItemSize, func(b []byte) string { return strings.TrimRight(string(b), "\x00") }), nil
	case "U":
		return widen(raw, h.ItemSize, fromUTF32), nil
	case "f2":
		return widen(raw, 2, func(b []byte) float32 { return float16.Frombits(le.Uint16(b)).Float32() }), nil
	case "i1":
		return widen(raw, 1, func(b []byte) int64 { return int64(int8(b[0])) }), nil
	case "i2":
		return widen(raw, 2, func(b []byte) int64 { return int64(int16(le.Uint16(b))) }), nil
	case "i4":
		return widen(raw, 4, func(b []byte) int64 { return int64(int32(le.Uint32(b))) }), nil
	case "u2":
		return widen(raw, 2, func(b []byte) int64 { return int64(le.Uint16(b)) }), nil
	case "u4":
		return widen(raw, 4, func(b []byte) int64 { return int64(le.Uint32(b)) }), nil
	case "b1", "u1":
		return New(raw), nil
	case "i8", "u8":
		values := view[int64](raw)
		if code == "u8" && slices.ContainsFunc(values, func(v int64) bool { return v < 0 }) {
			return Array{}, errors.New("it holds unsigned integers of 2⁶³ or more; convert them with astype(str) or astype(float)")
		}
		return New(values), nil
	case "f4":
		return New(view[float32](raw)), nil
	case "f8":
		return New(view[float64](raw)), nil
	case "c8":
		return New(view[complex64](raw)), nil
	case "c16":
		return New(view[complex128](raw)), nil
	}
	return Array{}, fmt.Errorf("its element type %q is not supported; save it as float64 or complex128", code)
}

func widen[T Element](raw []byte, size int, decode func([]byte) T) Array {
	out := make([]T, len(raw)/size)
	for i := range out {
		out[i] = decode(raw[i*size : (i+1)*size])
	}
	return New(out)
}

func fromUTF32(b []byte) string {
	var text strings.Builder
	for word := range slices.Chunk(b, 4) {
		text.WriteRune(rune(binary.LittleEndian.Uint32(word)))
	}
	return strings.TrimRight(text.String(), "\x00")
}

// WriteNPY writes a as a .npy file.
func WriteNPY(w io.Writer, a Array) error { return writeNPY(w, a, writeElements) }

// An elementWriter writes the memory of a numeric array.
type elementWriter func(io.Writer, Array) error

func writeNPY(w io.Writer, a Array, write elementWriter) error {
	if a.IsZero() {
		return fmt.Errorf("cannot write %v", a)
	}
	h := Header{Shape: a.shape, ItemSize: a.DType().Size()}
	if text, ok := a.data.(elementsOf[string]); ok {
		h.Kind, h.ItemSize = 'U', 4
		for _, s := range text {
			h.ItemSize = max(h.ItemSize, 4*utf8.RuneCountInString(s))
		}
		body := make([]byte, len(text)*h.ItemSize)
		for i, s := range text {
			for j, r := range []rune(s) {
				binary.LittleEndian.PutUint32(body[i*h.ItemSize+4*j:], uint32(r))
			}
		}
		a = New(body)
	} else {
		h.Kind = npyCodes[a.DType()][0]
	}
	if _, err := w.Write(h.encode()); err != nil {
		return err
	}
	return write(w, a)
}
