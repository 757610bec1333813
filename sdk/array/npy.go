package array

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/x448/float16"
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
	raw := bytes.NewBuffer(make([]byte, 0, min(size, 64<<20)+bytes.MinRead))
	if _, err := io.CopyN(raw, r, int64(size)); err != nil {
		return Array{}, truncated(err)
	}
	a, err := h.decode(raw.Bytes())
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
	switch {
	case h.Kind == 'S':
		return widen(raw, h.ItemSize, func(b []byte) string { return strings.TrimRight(string(b), "\x00") }), nil
	case h.Kind == 'U':
		return widen(raw, h.ItemSize, fromUTF32), nil
	case code == "b1":
		return New(raw), nil
	case code == "f2":
		return widen(raw, 2, func(b []byte) float32 { return float16.Frombits(le.Uint16(b)).Float32() }), nil
	case slices.Contains([]string{"i1", "i2", "i4", "u2", "u4", "u8"}, code):
		return widen(raw, h.ItemSize, func(b []byte) int64 {
			var word [8]byte
			copy(word[8-len(b):], b)
			if h.Kind == 'u' {
				return int64(le.Uint64(word[:]) >> (64 - 8*len(b)))
			}
			return int64(le.Uint64(word[:])) >> (64 - 8*len(b))
		}), nil
	}
	for dtype, own := range npyCodes {
		if own == code {
			a, err := Zeros(dtype, len(raw)/h.ItemSize)
			copy(a.Bytes(), raw)
			return a, err
		}
	}
	return Array{}, fmt.Errorf("its element type %q is not supported; save it as float64 or complex128", code)
}

func widen[T Element](raw []byte, size int, decode func([]byte) T) Array {
	out := make([]T, 0, len(raw)/size)
	for item := range slices.Chunk(raw, size) {
		out = append(out, decode(item))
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
func WriteNPY(w io.Writer, a Array) error {
	if a.IsZero() {
		return fmt.Errorf("cannot write %v", a)
	}
	h, body := Header{Shape: a.shape, ItemSize: a.DType().Size()}, a.Bytes()
	if text, ok := a.data.(elementsOf[string]); ok {
		h.Kind, h.ItemSize = 'U', 4
		for _, s := range text {
			h.ItemSize = max(h.ItemSize, 4*utf8.RuneCountInString(s))
		}
		body = make([]byte, len(text)*h.ItemSize)
		for i, s := range text {
			for j, r := range []rune(s) {
				binary.LittleEndian.PutUint32(body[i*h.ItemSize+4*j:], uint32(r))
			}
		}
	} else {
		h.Kind = npyCodes[a.DType()][0]
	}
	if _, err := w.Write(h.encode()); err != nil {
		return err
	}
	_, err := w.Write(body)
	return err
}
