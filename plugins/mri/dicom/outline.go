package dicom

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/suyashkumar/dicom/pkg/tag"
	"github.com/suyashkumar/dicom/pkg/uid"
)

const preambleSize = 132 // with "DICM"

var errUnknownSequence = errors.New("the sequences that describe its frames have lost their types (UN); convert it with dcmconv +uc +ti")

// neededSequences change what the pixels mean.
var neededSequences = []tag.Tag{tag.SharedFunctionalGroupsSequence, tag.PerFrameFunctionalGroupsSequence, tag.ModalityLUTSequence}

// An outline says where the parts of a file lie. The parser allocates whatever a length claims and follows sequences to
// any depth, so it is given only elements that an outline has found to be whole.
type outline struct {
	class, syntax string
	// parts are the preamble and the elements before the pixels that the parser can read, as offset and end.
	parts [][2]int64
	// offset and bytes are those of the pixels, as far as the file has them. offset is 0 if there are none.
	offset, bytes int64
}

// readOutline gives the class and the syntax even if the rest of the file is damaged.
func readOutline(r io.ReaderAt, size int64) (o outline, err error) {
	w := &walker{stream: bufio.NewReader(io.NewSectionReader(r, 0, size)), order: binary.LittleEndian}
	if start, err := w.take(preambleSize); err != nil || string(start[128:]) != "DICM" {
		return o, ErrNotDICOM
	}
	o.keep(0, w.at)
	if err := o.readMeta(w, size); err != nil {
		return outline{}, err
	}
	if o.syntax == "" || o.syntax == uid.DeflatedExplicitVRLittleEndian {
		return o, errSyntax(o.syntax)
	}
	w.order, w.implicit = o.order(), o.syntax == uid.ImplicitVRLittleEndian
	for w.at < size {
		start := w.at
		e, err := w.next()
		if err != nil {
			return o, err
		}
		if e.Tag == tag.PixelData {
			o.offset, o.bytes = w.at, min(int64(e.length), size-w.at)
			break
		}
		w.unreadable = false
		if err := w.skipValue(e, size, 0); err != nil {
			return o, err
		}
		untyped := w.unreadable || e.vr == "UN"
		if untyped && slices.Contains(neededSequences, e.Tag) {
			return o, errUnknownSequence
		}
		if !w.unreadable {
			o.keep(start, w.at)
		}
	}
	return o, nil
}

// readMeta keeps only the syntax for the parser, which would believe the group's own length over those of its elements.
func (o *outline) readMeta(w *walker, size int64) error {
	for {
		if group, err := w.stream.Peek(2); err != nil || binary.LittleEndian.Uint16(group) != tag.MetadataGroup {
			return truncatedIf(err)
		}
		start := w.at
		e, err := w.next()
		if err != nil {
			return err
		}
		switch e.Tag {
		case tag.MediaStorageSOPClassUID:
			o.class, err = w.uid(e)
		case tag.TransferSyntaxUID:
			o.syntax, err = w.uid(e)
		default:
			err = w.skipValue(e, size, 0)
		}
		if err != nil {
			return err
		}
		if e.Tag == tag.TransferSyntaxUID {
			o.keep(start, w.at)
		}
	}
}

func (o *outline) keep(start, end int64) {
	if last := len(o.parts) - 1; last >= 0 && o.parts[last][1] == start {
		o.parts[last][1] = end
		return
	}
	o.parts = append(o.parts, [2]int64{start, end})
}

// joined reads the parts one after another.
func (o outline) joined(r io.ReaderAt) (_ io.Reader, size int64) {
	var parts []io.Reader
	for _, part := range o.parts {
		parts, size = append(parts, io.NewSectionReader(r, part[0], part[1]-part[0])), size+part[1]-part[0]
	}
	return io.MultiReader(parts...), size
}

func (o outline) order() binary.ByteOrder {
	if o.syntax == uid.ExplicitVRBigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (o outline) isNative() bool {
	return o.syntax == uid.ImplicitVRLittleEndian || o.syntax == uid.ExplicitVRLittleEndian || o.syntax == uid.ExplicitVRBigEndian
}
