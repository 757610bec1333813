package dicom

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"
	"github.com/suyashkumar/dicom/pkg/uid"
)

var errTruncated = errors.New("it is truncated or damaged; copy it again")

// A header is a file up to its pixels.
type header struct {
	attributes
	syntax        string
	offset, bytes int64 // of the pixels, as far as the file has them
}

func (h header) order() binary.ByteOrder {
	if h.syntax == uid.ExplicitVRBigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (h header) isNative() bool {
	return h.syntax == uid.ImplicitVRLittleEndian || h.syntax == uid.ExplicitVRLittleEndian || h.syntax == uid.ExplicitVRBigEndian
}

func parse(r io.ReaderAt, size int64) (h header, err error) {
	defer func() {
		if recover() != nil { // the parser trusts the types of some elements
			err = errTruncated
		}
	}()
	section := io.NewSectionReader(r, 0, size)
	stream := bufio.NewReader(section) // which the parser shares, so that the next tag can be seen here
	if start, err := stream.Peek(132); err != nil || string(start[128:]) != "DICM" {
		return h, ErrNotDICOM
	}
	parser, err := dicom.NewParser(stream, size, nil, dicom.SkipPixelData(), dicom.AllowMissingMetaElementGroupLength(), dicom.AllowUnknownSpecificCharacterSet())
	if err != nil {
		return h, errTruncated
	}
	h.attributes = parser.GetMetadata().Elements
	h.syntax = h.text(tag.TransferSyntaxUID)
	class, unknown := uid.Lookup(h.text(tag.MediaStorageSOPClassUID))
	switch {
	case unknown == nil && !strings.Contains(class.Name, "Image Storage"):
		return h, ErrNoImage
	case h.syntax == "" || h.syntax == uid.DeflatedExplicitVRLittleEndian:
		return h, errSyntax(h.syntax)
	}
	parser.SetTransferSyntax(h.order(), h.syntax == uid.ImplicitVRLittleEndian)
	for !h.findPixels(stream, section) {
		element, err := parser.Next()
		switch {
		case errors.Is(err, dicom.ErrorEndOfDICOM) && unknown != nil && !h.needsPixels():
			return h, ErrNoImage
		case err != nil:
			return h, errTruncated
		}
		h.attributes = append(h.attributes, element)
	}
	return h, nil
}

// needsPixels is for a file that does not say what it is. Spectra and maps of real numbers have rows too.
func (h header) needsPixels() bool {
	other := h.value(tag.SpectroscopyData) != nil || h.value(tag.FloatPixelData) != nil || h.value(tag.DoubleFloatPixelData) != nil
	return h.whole(tag.Rows) > 0 && !other
}

// findPixels reports whether the pixels come next, and if so notes where they are.
func (h *header) findPixels(stream *bufio.Reader, section *io.SectionReader) bool {
	width, order := 12, h.order() // of the tag, the type and the length
	if h.syntax == uid.ImplicitVRLittleEndian {
		width = 8
	}
	next, err := stream.Peek(width)
	if err != nil || (tag.Tag{Group: order.Uint16(next), Element: order.Uint16(next[2:])}) != tag.PixelData {
		return false
	}
	read, _ := section.Seek(0, io.SeekCurrent) // which cannot fail
	h.offset = read - int64(stream.Buffered()) + int64(width)
	h.bytes = min(int64(order.Uint32(next[width-4:])), section.Size()-h.offset)
	return true
}

func errSyntax(syntax string) error {
	name := ""
	if known, err := uid.Lookup(syntax); err == nil {
		name = " (" + known.Name + ")"
	}
	return fmt.Errorf("its transfer syntax %q%s is not supported; decompress it, as with gdcmconv --raw", syntax, name)
}
