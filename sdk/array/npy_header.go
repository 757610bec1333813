package array

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const (
	npyMagic     = "\x93NUMPY"
	maxNPYHeader = 1 << 16
	maxAxes      = 64 // as in NumPy
)

// A Header describes the elements that follow it in a .npy file.
type Header struct {
	Shape     []int
	Fortran   bool // the first axis varies fastest
	BigEndian bool
	Kind      byte // NumPy's letter: b, i, u, f, c, U or S
	ItemSize  int  // bytes in an element
}

var (
	descrField   = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)([A-Za-z])(\d{0,6})['"]`)
	fortranField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`)
	shapeField   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
	digits       = regexp.MustCompile(`\d+`)
)

// ReadHeader reads the header of a .npy file, and leaves r at the first element.
func ReadHeader(r io.Reader) (Header, error) {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:10]); err != nil || string(start[:6]) != npyMagic {
		return Header{}, errors.New("it is not a NumPy .npy file")
	}
	if start[6] > 1 {
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return Header{}, truncated(err)
		}
	}
	length := binary.LittleEndian.Uint32(start[8:])
	if length > maxNPYHeader {
		return Header{}, fmt.Errorf("its header claims %d bytes; the limit is %d", length, maxNPYHeader)
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(r, text); err != nil {
		return Header{}, truncated(err)
	}
	return parseHeader(string(text))
}

func parseHeader(text string) (Header, error) {
	descr, shape := descrField.FindStringSubmatch(text), shapeField.FindStringSubmatch(text)
	if descr == nil || shape == nil {
		return Header{}, errors.New("it is not a plain array of numbers or text; save each field as an array of its own")
	}
	h := Header{Shape: []int{}, Fortran: fortranField.MatchString(text), BigEndian: descr[1] == ">", Kind: descr[2][0]}
	if h.Kind == 'O' {
		return Header{}, errors.New("it holds pickled Python objects; convert them with astype(float) or astype(str) before saving")
	}
	h.ItemSize, _ = strconv.Atoi(descr[3]) // a missing size stays 0, which no type has
	if h.Kind == 'U' {
		h.ItemSize *= 4
	}
	if h.ItemSize == 0 {
		return Header{}, fmt.Errorf("its element type %q has no size", descr[2])
	}
	for _, field := range digits.FindAllString(shape[1], -1) {
		length, err := strconv.Atoi(field)
		if err != nil {
			return Header{}, fmt.Errorf("its shape is (%s): %w", shape[1], err)
		}
		h.Shape = append(h.Shape, length)
	}
	if len(h.Shape) > maxAxes {
		return Header{}, fmt.Errorf("it has %d axes; the limit is %d", len(h.Shape), maxAxes)
	}
	return h, nil
}

// encode gives a version 1 header, padded so that the elements start at a multiple of 64 bytes.
func (h Header) encode() []byte {
	var shape strings.Builder
	for _, length := range h.Shape {
		shape.WriteString(strconv.Itoa(length) + ",")
	}
	size := h.ItemSize
	if h.Kind == 'U' {
		size /= 4
	}
	text := fmt.Sprintf("{'descr': '<%c%d', 'fortran_order': False, 'shape': (%s), }", h.Kind, size, shape.String())
	text += strings.Repeat(" ", 63-(10+len(text))%64) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(text))), text...)
}

func truncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is truncated; copy or save it again")
	}
	return err
}
