package hdf5

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/suffice-acq/suffice/plugins/mri/hdf5/inflate"
)

// The filters that can be undone.
const (
	filterDeflate  = 1
	filterShuffle  = 2
	filterFletcher = 3
	filterLZF      = 32000
)

var otherFilters = map[int]string{
	4: "szip", 5: "n-bit", 6: "scale-offset", 307: "bzip2", 32001: "Blosc", 32004: "LZ4", 32008: "bitshuffle",
	32013: "ZFP", 32015: "Zstandard", 32026: "Blosc2",
}

type filter struct {
	id        int
	parameter int // the first, which for shuffle is the element's size
}

// filters reads the filter pipeline. A failure is left in layout.
func (o *Object) filters(layout *cursor) (filters []filter) {
	c := o.find(messageFilters)
	if c == nil {
		return nil
	}
	version, count := c.u8(), c.u8()
	if version == 1 {
		c.skip(6)
	}
	for range count {
		id, nameSize := c.u16(), 0
		if version == 1 || id >= 256 {
			nameSize = c.u16()
		}
		_, parameters := c.u16(), c.u16()
		if c.skip(nameSize); version == 1 {
			parameters = roundUp(parameters, 2)
		}
		filters = append(filters, filter{id, o.file.cursor(c.bytes(4 * parameters)).u32()})
		if !slices.Contains([]int{filterDeflate, filterShuffle, filterFletcher, filterLZF}, id) {
			c.keep(unsupported("the filter %s", cmp.Or(otherFilters[id], fmt.Sprint(id))))
		}
	}
	layout.keep(c.err)
	return filters
}

// scratch is the memory in which one goroutine undoes filters, back and forth between two buffers.
type scratch struct {
	data, spare []byte
	inflater    inflate.Decoder
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func resize(buffer []byte, size int) []byte { return slices.Grow(buffer[:0], size)[:size] }

// load gives the bytes between from and to of a chunk that has the given size once its filters are undone.
func (s *scratch) load(f *File, c chunk, filters []filter, size, from, to int) ([]byte, error) {
	if len(filters) == 0 {
		s.data = resize(s.data, to-from)
		return s.data, f.readAt(s.data, c.address+uint64(from))
	}
	if c.size > 2*MaxRead {
		return nil, damaged("a chunk claims %d bytes", c.size)
	}
	s.data = resize(s.data, int(c.size))
	if err := f.readAt(s.data, c.address); err != nil {
		return nil, err
	}
	for i, step := range slices.Backward(filters) {
		if c.skipped>>i&1 != 0 {
			continue
		}
		if i == 0 && step.id == filterShuffle && len(s.data) == size && step.parameter > 0 &&
			size%step.parameter+from%step.parameter+to%step.parameter == 0 {
			s.spare = resize(s.spare, to-from)
			unshuffle(s.spare, s.data[from/step.parameter:], step.parameter, size/step.parameter)
			return s.spare, nil
		}
		if err := s.undo(step, size+4*len(filters)); err != nil {
			return nil, damaged("a chunk at address %d: %v", c.address, err)
		}
	}
	if len(s.data) != size {
		return nil, damaged("a chunk has %d bytes, not %d", len(s.data), size)
	}
	return s.data[from:to], nil
}

// undo replaces s.data by what went into a filter, which is shorter than limit.
func (s *scratch) undo(step filter, limit int) (err error) {
	switch step.id {
	case filterFletcher:
		s.data, err = stripFletcher(s.data)
		return err
	case filterShuffle:
		width := max(step.parameter, 1)
		whole := len(s.data) / width * width
		s.spare = resize(s.spare, len(s.data))
		unshuffle(s.spare[:whole], s.data, width, whole/width)
		copy(s.spare[whole:], s.data[whole:])
	case filterLZF:
		s.spare, err = expandLZF(resize(s.spare, limit), s.data)
	case filterDeflate:
		s.spare, err = s.inflater.Decode(resize(s.spare, limit+inflate.Slack), s.data)
	}
	s.data, s.spare = s.spare, s.data
	return err
}

// unshuffle interleaves planes, which start stride apart and each hold one byte of every element.
func unshuffle(into, planes []byte, width, stride int) {
	count, done := len(into)/width, 0
	if count == 0 {
		return
	}
	if width == 8 {
		done = count &^ 7
		unshuffle8(into[:8*done], planes, stride)
	}
	for b := range width {
		for i, value := range planes[b*stride+done : b*stride+count] {
			into[(done+i)*width+b] = value
		}
	}
}

// unshuffle8 takes eight elements of eight bytes at a time, and transposes that square in three rounds of swaps.
func unshuffle8(into, planes []byte, stride int) {
	le := binary.LittleEndian
	swap := func(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
		t := (a>>shift ^ b) & mask
		return a ^ t<<shift, b ^ t
	}
	const ones, twos, fours = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	for i := 0; i < len(into)/8; i += 8 {
		a, b := swap(le.Uint64(planes[i:]), le.Uint64(planes[i+stride:]), 8, ones)
		c, d := swap(le.Uint64(planes[i+2*stride:]), le.Uint64(planes[i+3*stride:]), 8, ones)
		e, f := swap(le.Uint64(planes[i+4*stride:]), le.Uint64(planes[i+5*stride:]), 8, ones)
		g, h := swap(le.Uint64(planes[i+6*stride:]), le.Uint64(planes[i+7*stride:]), 8, ones)
		a, c = swap(a, c, 16, twos)
		b, d = swap(b, d, 16, twos)
		e, g = swap(e, g, 16, twos)
		f, h = swap(f, h, 16, twos)
		a, e = swap(a, e, 32, fours)
		b, f = swap(b, f, 32, fours)
		c, g = swap(c, g, 32, fours)
		d, h = swap(d, h, 32, fours)
		out := (*[64]byte)(into[8*i:])
		for j, word := range [8]uint64{a, b, c, d, e, f, g, h} {
			le.PutUint64(out[8*j:], word)
		}
	}
}
