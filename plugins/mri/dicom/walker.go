package dicom

import (
	"bufio"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/suyashkumar/dicom/pkg/tag"
)

const (
	maxNesting = 64
	maxUID     = 256
)

var (
	// longTypes have a length of 32 bits in an explicit syntax. The parser does not know that of newTypes.
	longTypes = append([]string{"OB", "OD", "OF", "OL", "OW", "SQ", "UC", "UN", "UR", "UT"}, newTypes...)
	newTypes  = []string{"OV", "SV", "UV"}
)

// A walker goes from element to element by their lengths, as PS3.5 section 7 lays them out, and keeps no value.
type walker struct {
	stream   *bufio.Reader
	at       int64
	order    binary.ByteOrder
	implicit bool
	// unreadable is set by a sound element that the parser would lose its way in.
	unreadable bool
}

// An element is what comes before a value. Items and delimiters have no type.
type element struct {
	tag.Tag
	vr     string
	length uint32
}

func truncatedIf(err error) error {
	if err != nil {
		return errTruncated
	}
	return nil
}

// take gives bytes that are valid until the next call.
func (w *walker) take(count int) ([]byte, error) {
	data, err := w.stream.Peek(count)
	if err != nil {
		return nil, errTruncated
	}
	return data, w.skip(int64(count))
}

func (w *walker) skip(count int64) error {
	w.at += count
	_, err := w.stream.Discard(int(count))
	return truncatedIf(err)
}

func (w *walker) next() (element, error) {
	head, err := w.take(8)
	if err != nil {
		return element{}, err
	}
	e := element{Tag: tag.Tag{Group: w.order.Uint16(head), Element: w.order.Uint16(head[2:])}, length: w.order.Uint32(head[4:])}
	switch {
	case e.Group == tag.Item.Group:
	case w.implicit:
		e.vr = "UN"
		if known, err := tag.Find(e.Tag); err == nil {
			e.vr = known.VRs[0]
		}
	case slices.Contains(longTypes, string(head[4:6])):
		e.vr = string(head[4:6])
		length, err := w.take(4)
		if err != nil {
			return e, err
		}
		e.length = w.order.Uint32(length)
	default:
		e.vr, e.length = string(head[4:6]), uint32(w.order.Uint16(head[6:]))
		if e.vr == "NA" || e.length == 0xffff { // which the parser would take for other lengths
			return e, errTruncated
		}
	}
	return e, nil
}

func (w *walker) uid(e element) (string, error) {
	if e.length > maxUID || e.vr != "UI" {
		return "", errTruncated
	}
	text, err := w.take(int(e.length))
	return strings.Trim(string(text), " \x00"), err
}

// skipValue passes over a value, which must lie before end.
func (w *walker) skipValue(e element, end int64, depth int) error {
	undefined := e.length == tag.VLUndefinedLength
	switch {
	case e.Group == tag.Item.Group || depth > maxNesting:
		return errTruncated
	case e.vr == "SQ":
		return w.skipItems(e, end, depth)
	case undefined && e.vr == "UN": // a sequence, and always in the implicit syntax
		inner := *w
		inner.order, inner.implicit = binary.LittleEndian, true
		err := inner.skipItems(e, end, depth)
		w.at, w.unreadable = inner.at, inner.unreadable || !w.implicit
		return err
	case undefined && (e.vr == "OB" || e.vr == "OW"): // fragments, as of a compressed icon
		return w.each(e, end, tag.SequenceDelimitationItem, func(fragment element, end int64) error { return w.skipBytes(fragment, end) })
	}
	w.unreadable = w.unreadable || slices.Contains(newTypes, e.vr)
	return w.skipBytes(e, end)
}

func (w *walker) skipBytes(e element, end int64) error {
	if int64(e.length) > end-w.at {
		return errTruncated
	}
	return w.skip(int64(e.length))
}

func (w *walker) skipItems(sequence element, end int64, depth int) error {
	return w.each(sequence, end, tag.SequenceDelimitationItem, func(item element, end int64) error {
		if item.Tag != tag.Item {
			return errTruncated
		}
		return w.each(item, end, tag.ItemDelimitationItem, func(e element, end int64) error { return w.skipValue(e, end, depth+1) })
	})
}

// each visits what a sequence or an item holds: up to its length, or to the delimiter if that is undefined.
func (w *walker) each(parent element, end int64, delimiter tag.Tag, visit func(e element, end int64) error) error {
	undefined := parent.length == tag.VLUndefinedLength
	if !undefined {
		if int64(parent.length) > end-w.at {
			return errTruncated
		}
		end = w.at + int64(parent.length)
	}
	for undefined || w.at < end {
		e, err := w.next()
		if err != nil || w.at > end {
			return errTruncated
		}
		if undefined && e == (element{Tag: delimiter}) {
			return nil
		}
		if err := visit(e, end); err != nil {
			return err
		}
	}
	return nil
}
