package plugin

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/suffice-acq/suffice/sdk/array"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// alignment lets a receiver use the elements of any array where they lie.
const alignment = 16

var padding [alignment]byte

// An encoder turns values into the messages of one request or response, and gathers the elements of their arrays.
type encoder struct {
	parts []io.Reader
	size  int
	// byFile says that the receiver opens the files in which large arrays lie. They stay open while files lists them.
	byFile bool
	files  []*os.File
}

func (e *encoder) array(a array.Array) *pb.Array {
	if a.IsZero() {
		return nil
	}
	message := &pb.Array{Dtype: string(a.DType()), Shape: converted[int64](a.Shape()), Offset: uint64(e.size)}
	if a.DType() == array.Text {
		message.Text, _ = array.Values[string](a)
		return message
	}
	if file, offset := a.File(); file != nil && e.byFile {
		if message.File = hostFile(fmt.Sprint("fd/", file.Fd())); message.File != nil {
			message.Offset, e.files = uint64(offset), append(e.files, file)
			return message
		}
	}
	gap := padding[:-a.ByteSize()&(alignment-1)]
	e.parts = append(e.parts, a.Reader(), bytes.NewReader(gap))
	e.size += a.ByteSize() + len(gap)
	return message
}

func (e *encoder) bundle(b array.Bundle) map[string]*pb.Array {
	if len(b) == 0 {
		return nil
	}
	messages := make(map[string]*pb.Array, len(b))
	for name, a := range b {
		if !a.IsZero() {
			messages[name] = e.array(a)
		}
	}
	return messages
}

// send hands over the gathered elements in one chunk or more. Each is valid only during its call.
func (e *encoder) send(chunk func(*pb.Chunk) error) error {
	elements, data := io.MultiReader(e.parts...), make([]byte, min(e.size, pb.ChunkSize))
	for {
		data = data[:min(e.size, len(data))]
		if _, err := io.ReadFull(elements, data); err != nil {
			return err
		}
		e.size -= len(data)
		if err := chunk(&pb.Chunk{Data: data, More: e.size > 0}); err != nil || e.size == 0 {
			return err
		}
	}
}

// A decoder turns the messages of one request or response into values. It keeps its first fault in err.
type decoder struct {
	arrays   map[*pb.Array]array.Array
	fromHost bool
	err      error
}

// maxData limits the arrays of one request or response together.
const maxData = 2 * array.MaxBytes

// A landing is the part of an array that has yet to arrive, and where that starts in the joined data.
type landing struct {
	message *pb.Array
	at      uint64
	rest    []byte
}

// receive reads a request or response, with the chunks that continue it. It makes the arrays that the first message
// describes, and copies each chunk into them as it comes, so that no data is held twice.
func receive[M interface {
	proto.Message
	GetChunk() *pb.Chunk
}](next func() (M, error)) (M, *decoder, error) {
	first, err := next()
	if err != nil {
		return first, nil, err
	}
	_, fromHost := any(first).(*pb.CallRequest)
	d := &decoder{arrays: map[*pb.Array]array.Array{}, fromHost: fromHost}
	landings := d.allocate(arraysIn(nil, first.ProtoReflect()))
	var size uint64
	for chunk := first.GetChunk(); ; {
		landings = land(landings, chunk.GetData(), size)
		if size += uint64(len(chunk.GetData())); size > maxData {
			return first, d, errTooMuchData
		}
		if !chunk.GetMore() {
			break
		}
		message, err := next()
		if err != nil {
			return first, d, err
		}
		chunk = message.GetChunk()
	}
	if len(landings) > 0 {
		m := landings[0].message
		d.err = fmt.Errorf("a %s array of shape %v at offset %d does not fit in the %d bytes that were sent", m.Dtype, m.Shape, m.Offset, size)
	}
	return first, d, nil
}

var errTooMuchData = fmt.Errorf("the arrays of one call are over the limit of %d GiB", maxData>>30)

// arraysIn appends the arrays that a message holds, however deep.
func arraysIn(found []*pb.Array, m protoreflect.Message) []*pb.Array {
	if a, ok := m.Interface().(*pb.Array); ok {
		return append(found, a)
	}
	for field, value := range m.Range {
		switch {
		case field.IsMap() && field.MapValue().Message() != nil:
			for _, entry := range value.Map().Range {
				found = arraysIn(found, entry.Message())
			}
		case field.IsMap() || field.Message() == nil || field.Message().Name() == "Action": // of which there may be a million
		case field.IsList():
			for i := range value.List().Len() {
				found = arraysIn(found, value.List().Get(i).Message())
			}
		default:
			found = arraysIn(found, value.Message())
		}
	}
	return found
}

func (d *decoder) allocate(messages []*pb.Array) (landings []landing) {
	if !d.fromHost {
		ram.Release(declaredSize(messages)) // or the last large reply would stay resident beside this one
	}
	total := 0
	for _, m := range messages {
		var a array.Array
		if dtype, shape := array.DType(m.Dtype), converted[int](m.Shape); dtype == array.Text {
			a, d.err = array.New(m.Text).Reshape(shape...)
		} else {
			a, d.err = array.Zeros(dtype, shape...)
		}
		total += a.ByteSize()
		switch {
		case a.ByteSize() == 0:
		case m.File == nil:
			landings = append(landings, landing{m, m.Offset, a.Bytes()})
		case d.fromHost:
			d.err = readHostFile(m, a.Bytes())
		default:
			d.err = errors.New("a plugin sends its arrays in chunks, not in files")
		}
		if total > maxData {
			d.err = errTooMuchData
		}
		if d.err != nil {
			return nil
		}
		d.arrays[m] = a
	}
	return landings
}

func declaredSize(messages []*pb.Array) (size int) {
	for _, m := range messages {
		count, _ := array.Count(converted[int](m.Shape)) // a bad shape is refused when its array is made
		size += count * array.DType(m.Dtype).Size()
	}
	return size
}

// land copies data, which starts at the given offset, and returns the landings that still wait for more.
func land(landings []landing, data []byte, offset uint64) []landing {
	for i := range landings {
		if l := &landings[i]; l.at < offset+uint64(len(data)) {
			n := copy(l.rest, data[l.at-offset:])
			l.at, l.rest = l.at+uint64(n), l.rest[n:]
		}
	}
	return slices.DeleteFunc(landings, func(l landing) bool { return len(l.rest) == 0 })
}

func (d *decoder) array(message *pb.Array) array.Array { return d.arrays[message] }

func (d *decoder) bundle(messages map[string]*pb.Array) array.Bundle {
	if len(messages) == 0 {
		return nil
	}
	b := make(array.Bundle, len(messages))
	for name, message := range messages {
		b[name] = d.array(message)
	}
	return b
}

func converted[To, From int | int64](values []From) []To {
	out := make([]To, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}
