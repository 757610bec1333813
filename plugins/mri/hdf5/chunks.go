package hdf5

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A chunk is one stored block of a data set.
type chunk struct {
	number int // in C order over the grid of chunks
	extent
	skipped int // a bit for each filter that was not applied
}

// chunked reads a data set that is stored as a grid of blocks.
type chunked struct {
	*Dataset
	chunkShape []int
	grid       []int // chunks along each axis
	chunkSize  int   // bytes, before filters
	filters    []filter
	rawEdges   bool // chunks that reach over an edge are not filtered
	fill       []byte
	index      func() ([]chunk, error) // sorted by number
}

// chunked reads the rest of a layout message. A failure is left in c.
func (d *Dataset) chunked(c *cursor, version int, limits []uint64, filters []filter, fill []byte) *chunked {
	s := &chunked{Dataset: d, filters: filters, fill: fill}
	x := &chunkIndex{chunked: s, walk: d.file.walk(), limits: limits}
	flags, rank, width := 0, 0, 4
	if version == 3 {
		rank, x.address = c.u8()-1, c.address()
	} else {
		flags, rank, width = c.u8(), c.u8()-1, c.u8()
	}
	for range rank {
		s.chunkShape = append(s.chunkShape, int(min(c.uint(width), maxLength)))
	}
	c.skip(width) // the element's size
	s.chunkSize, s.rawEdges = product(s.chunkShape, d.kind.size), flags&1 != 0
	if rank < 1 || rank != len(d.Shape) || s.chunkSize == 0 || uint64(s.chunkSize/maxRatio) > d.file.size {
		c.fail("chunks of shape %v do not fit a data set of shape %v", s.chunkShape, d.Shape)
		return s
	}
	if s.chunkSize > MaxRead {
		c.keep(unsupported("chunks of over %d GiB", MaxRead>>30))
	}
	if len(filters) > 0 {
		d.Span = s.chunkShape[0]
	}
	for axis, length := range d.Shape {
		s.grid = append(s.grid, roundUp(length, s.chunkShape[axis])/s.chunkShape[axis])
	}
	list := x.fromTree
	if version > 3 {
		list = x.choose(c, flags)
	}
	s.index = sync.OnceValues(func() ([]chunk, error) { return x.load(list) })
	return s
}

func (s *chunked) read(into []byte, row int) error {
	all, err := s.index()
	if err != nil {
		return err
	}
	perRow, end := product(s.grid[1:], 1), row+len(into)/s.rowSize()
	search := func(gridRow int) int {
		i, _ := slices.BinarySearchFunc(all, gridRow*perRow, func(c chunk, n int) int { return cmp.Compare(c.number, n) })
		return i
	}
	first, last := row/s.chunkShape[0], (end-1)/s.chunkShape[0]
	wanted := all[search(first):search(last+1)]
	if len(wanted) < (last+1-first)*perRow {
		repeat(into, s.fill)
	}
	var workers errgroup.Group
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(wanted), max(1, maxBlock/4/s.chunkSize)) {
		workers.Go(func() error {
			space := scratchPool.Get().(*scratch)
			defer scratchPool.Put(space)
			for i := next.Add(1); i <= int64(len(wanted)); i = next.Add(1) {
				if err := s.copyChunk(into, row, end, wanted[i-1], space); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

// copyChunk puts the part of a chunk that lies in the rows from row to end into its place.
func (s *chunked) copyChunk(into []byte, row, end int, c chunk, space *scratch) error {
	counts := make([]int, len(s.grid))
	corner, stride, filters := 0, s.kind.size, s.filters
	skipped := 0 // rows of the chunk that come before row
	for axis, number := len(s.grid)-1, c.number; axis >= 0; axis-- {
		start := number % s.grid[axis] * s.chunkShape[axis]
		counts[axis] = min(s.chunkShape[axis], s.Shape[axis]-start)
		if s.rawEdges && counts[axis] < s.chunkShape[axis] {
			filters = nil
		}
		if axis == 0 {
			skipped = max(0, row-start)
			counts[0], start = min(counts[0], end-start)-skipped, start+skipped-row
		}
		corner, stride, number = corner+start*stride, stride*s.Shape[axis], number/s.grid[axis]
	}
	chunkRow := s.chunkSize / s.chunkShape[0]
	from, to := skipped*chunkRow, (skipped+counts[0])*chunkRow
	if len(filters) == 0 && slices.Equal(s.chunkShape[1:], s.Shape[1:]) {
		return s.file.readAt(into[corner:corner+to-from], c.address+uint64(from))
	}
	part, err := space.load(s.file, c, filters, s.chunkSize, from, to)
	if err == nil {
		s.copyBlock(into[corner:], part, counts, 0, s.rowSize(), chunkRow)
	}
	return err
}

// copyBlock copies counts elements along each axis from the given one on. The strides are that axis's, in bytes.
func (s *chunked) copyBlock(into, from []byte, counts []int, axis, intoStride, fromStride int) {
	if slices.Equal(s.chunkShape[axis+1:], s.Shape[axis+1:]) {
		copy(into, from[:counts[axis]*fromStride])
		return
	}
	intoNext, fromNext := intoStride/s.Shape[axis+1], fromStride/s.chunkShape[axis+1]
	for i := range counts[axis] {
		if axis+2 == len(counts) {
			copy(into[i*intoStride:], from[i*fromStride:][:counts[axis+1]*fromNext])
		} else {
			s.copyBlock(into[i*intoStride:], from[i*fromStride:], counts, axis+1, intoNext, fromNext)
		}
	}
}
