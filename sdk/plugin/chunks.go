package plugin

import (
	"fmt"
	"sort"

	"github.com/suffice-acq/suffice/sdk/array"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// alignment lets a receiver use the elements of any array where they lie.
const alignment = 16

var padding [alignment]byte

// An encoder turns values into the messages of one request or response, and gathers the elements of their arrays.
type encoder struct {
	parts [][]byte
	size  int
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
	elements := a.Bytes()
	gap := padding[:-len(elements)&(alignment-1)]
	e.parts, e.size = append(e.parts, elements, gap), e.size+len(elements)+len(gap)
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

// send hands over the gathered elements in one chunk or more. Only small arrays and the ends of large ones are copied.
func (e *encoder) send(chunk func(*pb.Chunk) error) error {
	for {
		length := min(e.size, pb.ChunkSize)
		e.size -= length
		if err := chunk(&pb.Chunk{Data: e.take(length), More: e.size > 0}); err != nil || e.size == 0 {
			return err
		}
	}
}

func (e *encoder) take(length int) []byte {
	if length > 0 && len(e.parts[0]) >= length {
		data := e.parts[0][:length]
		e.parts[0] = e.parts[0][length:]
		return data
	}
	data := make([]byte, length)
	for filled := 0; filled < length; {
		n := copy(data[filled:], e.parts[0])
		filled += n
		if e.parts[0] = e.parts[0][n:]; len(e.parts[0]) == 0 {
			e.parts = e.parts[1:]
		}
	}
	return data
}

// A decoder turns the messages of one request or response into values. It keeps its first fault in err.
type decoder struct {
	chunks [][]byte
	ends   []uint64 // of each chunk, within the joined data
	size   uint64
	err    error
}

// maxData limits the arrays of one request or response together.
const maxData = 2 * array.MaxBytes

// receive reads a request or response, with the chunks that continue it.
func receive[M interface{ GetChunk() *pb.Chunk }](next func() (M, error)) (M, *decoder, error) {
	d := &decoder{}
	first, err := next()
	for message := first; err == nil; message, err = next() {
		data := message.GetChunk().GetData()
		d.size += uint64(len(data))
		d.chunks, d.ends = append(d.chunks, data), append(d.ends, d.size)
		if d.size > maxData {
			return first, d, fmt.Errorf("the arrays of one call are over the limit of %d GiB", maxData>>30)
		}
		if !message.GetChunk().GetMore() {
			break
		}
	}
	return first, d, err
}

func (d *decoder) array(message *pb.Array) (a array.Array) {
	if message != nil && d.err == nil {
		a, d.err = d.read(message)
	}
	return a
}

func (d *decoder) read(message *pb.Array) (array.Array, error) {
	dtype, shape, at := array.DType(message.Dtype), converted[int](message.Shape), message.Offset
	if dtype == array.Text {
		return array.New(message.Text).Reshape(shape...)
	}
	count, err := array.Count(shape)
	if err != nil {
		return array.Array{}, err
	}
	if at > d.size || uint64(count*dtype.Size()) > d.size-at {
		return array.Array{}, fmt.Errorf("a %s array of shape %v at offset %d does not fit in the %d bytes that were sent", dtype, shape, at, d.size)
	}
	a, err := array.Zeros(dtype, shape...)
	for i, rest := sort.Search(len(d.ends), func(i int) bool { return d.ends[i] > at }), a.Bytes(); len(rest) > 0; i++ {
		chunk := d.chunks[i]
		n := copy(rest, chunk[len(chunk)-int(d.ends[i]-at):])
		rest, at = rest[n:], at+uint64(n)
	}
	return a, err
}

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
