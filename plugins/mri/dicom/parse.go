package dicom

import (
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
	outline
}

func parse(r io.ReaderAt, size int64) (h header, err error) {
	h.outline, err = readOutline(r, size)
	class, unknown := uid.Lookup(h.class)
	switch {
	case unknown == nil && !strings.Contains(class.Name, "Image Storage"):
		return h, ErrNoImage
	case err != nil:
		return h, err
	}
	h.attributes, err = h.readAttributes(r)
	switch {
	case err != nil || h.offset > 0:
		return h, err
	case unknown != nil && !h.needsPixels():
		return h, ErrNoImage
	}
	return h, errTruncated
}

func (o outline) readAttributes(r io.ReaderAt) (all attributes, err error) {
	defer func() {
		if recover() != nil { // the parser trusts the types of some elements
			err = errTruncated
		}
	}()
	stream, size := o.joined(r)
	parser, err := dicom.NewParser(stream, size, nil, dicom.SkipPixelData(), dicom.AllowMissingMetaElementGroupLength(), dicom.AllowUnknownSpecificCharacterSet())
	if err != nil {
		return nil, errTruncated
	}
	parser.SetTransferSyntax(o.order(), o.syntax == uid.ImplicitVRLittleEndian)
	for {
		element, err := parser.Next()
		if errors.Is(err, dicom.ErrorEndOfDICOM) {
			return all, nil
		}
		if err != nil {
			return nil, errTruncated
		}
		all = append(all, element)
	}
}

// needsPixels is for a file that is of no standard class. A vendor's own objects, spectra and maps of real numbers have rows too.
func (h header) needsPixels() bool {
	other := h.value(tag.SpectroscopyData) != nil || h.value(tag.FloatPixelData) != nil || h.value(tag.DoubleFloatPixelData) != nil
	return h.class == "" && h.whole(tag.Rows) > 0 && !other
}

func errSyntax(syntax string) error {
	name := ""
	if known, err := uid.Lookup(syntax); err == nil {
		name = " (" + known.Name + ")"
	}
	return fmt.Errorf("its transfer syntax %q%s is not supported; decompress it, as with gdcmconv --raw", syntax, name)
}
