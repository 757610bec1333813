package mrd

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

// Limits on the parts of a message, in bytes. A readout of 8,192 samples in 512 coils has half of maxData.
const (
	maxText = 16 << 20
	maxData = 64 << 20
)

// ErrMalformed marks a stream that cannot be followed any further.
var ErrMalformed = errors.New("the MRD stream cannot be read")

// A Reader takes messages from a stream. It never holds more than one, and none is over a fixed limit.
type Reader struct {
	stream *bufio.Reader
	stopID uint16
	err    error // once it is set, nothing more is read
}

// NewReader reads the standard messages, and a [Stop] with the given id unless that is 0.
func NewReader(r io.Reader, stopID uint16) *Reader {
	return &Reader{stream: bufio.NewReaderSize(r, 64<<10), stopID: stopID}
}

// Next reads a message. It passes over the content of a waveform or an array, and returns nil for it.
// A stream that ends gives [io.ErrUnexpectedEOF], since a sound one is not read beyond its [Close].
func (r *Reader) Next() (Message, error) {
	message := r.message(fixed[uint16](r))
	if r.err == io.EOF { //nolint:errorlint // io returns it unwrapped
		r.err = io.ErrUnexpectedEOF
	}
	if r.err != nil {
		return nil, r.err
	}
	return message, nil
}

func (r *Reader) message(id uint16) Message {
	switch id {
	case idConfigFile:
		name, _, _ := strings.Cut(r.text(1024), "\x00")
		return Config(name)
	case idConfigText:
		return Config(r.counted())
	case idHeader:
		return Header(r.counted())
	case idText:
		return Text(r.counted())
	case idClose:
		return Close{}
	case idQuery:
		head := fixed[struct{ _, Number, Length uint64 }](r)
		r.skip("a query", head.Length)
		return Query(head.Number)
	case idAcquisition:
		return r.acquisition()
	case idImage:
		return r.image()
	case idWaveform:
		head := fixed[waveformHead](r)
		r.skip("a waveform", 4, uint64(head.Samples), uint64(head.Channels))
	case idArray:
		r.skipArray()
	default:
		if id != 0 && id == r.stopID {
			return Stop{id, r.counted(), []byte(r.text(uint64(fixed[uint32](r))))}
		}
		r.refuse("there is no message with the id %d", id)
	}
	return nil
}

func (r *Reader) acquisition() (a Acquisition) {
	r.decode(&a.Head)
	if a.Head.Flags.Has(ismrmrd.Compressed) {
		r.refuse("its acquisitions are compressed, which is not supported; turn compression off in the client")
	}
	samples := uint64(a.Head.Samples)
	if a.Head.TrajectoryDimensions > 0 {
		a.Trajectory = make([]float32, r.size("a trajectory", maxData, 4, samples, uint64(a.Head.TrajectoryDimensions))/4)
		r.fill(array.New(a.Trajectory).Bytes())
	}
	a.Data = make([]complex64, r.size("an acquisition", maxData, 8, samples, uint64(a.Head.Channels))/8)
	r.fill(array.New(a.Data).Bytes())
	return a
}

func (r *Reader) image() (m Image) {
	r.decode(&m.Head)
	m.Attributes = strings.TrimRight(r.text(fixed[uint64](r)), "\x00")
	h := m.Head
	factors := []uint64{r.typeSize(h.DataType), uint64(h.Matrix[0]), uint64(h.Matrix[1]), uint64(h.Matrix[2]), uint64(h.Channels)}
	if h.DataType != typeFloat {
		r.skip("an image", factors...)
		return m
	}
	m.Pixels = make([]float32, r.size("an image", 4*maxData, factors...)/4)
	r.fill(array.New(m.Pixels).Bytes())
	return m
}

// waveformHead has 40 bytes, padding included.
type waveformHead struct {
	_                 [28]byte
	Samples, Channels uint16
	_                 [8]byte
}

func (r *Reader) skipArray() {
	head := fixed[struct{ DataType, Version, Axes uint16 }](r)
	shape := make([]uint64, head.Axes)
	r.decode(shape)
	r.skip("an array", append(shape, r.typeSize(head.DataType))...)
}

func (r *Reader) typeSize(dataType uint16) uint64 {
	if typeSizes[dataType] == 0 {
		r.refuse("there is no data type %d", dataType)
	}
	return typeSizes[dataType]
}

// counted reads text after its length, without the zero bytes that some writers end it with.
func (r *Reader) counted() string {
	return strings.TrimRight(r.text(uint64(fixed[uint32](r))), "\x00")
}

func (r *Reader) text(length uint64) string {
	text := make([]byte, r.size("a text", maxText, length))
	r.fill(text)
	return string(text)
}

func (r *Reader) skip(what string, factors ...uint64) {
	if size := r.size(what, 16*maxData, factors...); size > 0 {
		_, r.err = r.stream.Discard(size)
	}
}

// size is the product of the factors, or 0 if the stream has failed or fails by that product being over the limit.
func (r *Reader) size(what string, limit int, factors ...uint64) int {
	size := 1.0
	for _, factor := range factors {
		size *= float64(factor)
	}
	if !(size <= float64(limit)) {
		r.refuse("%s claims %.0f bytes, and the limit is %d MiB", what, size, limit>>20)
	}
	if r.err != nil {
		return 0
	}
	return int(size)
}

func (r *Reader) refuse(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
	}
}

func (r *Reader) fill(data []byte) {
	if r.err == nil {
		_, r.err = io.ReadFull(r.stream, data)
	}
}

func (r *Reader) decode(into any) {
	if r.err == nil {
		r.err = binary.Read(r.stream, binary.LittleEndian, into)
	}
}

func fixed[T any](r *Reader) (value T) {
	r.decode(&value)
	return value
}
