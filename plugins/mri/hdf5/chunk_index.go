package hdf5

import (
	"cmp"
	"slices"
)

// maxChunks bounds the memory that an index takes.
const maxChunks = 1 << 22

// A chunkIndex gathers the chunks of a data set from whichever of the six structures lists them.
type chunkIndex struct {
	*chunked
	walk    *walk
	limits  []uint64 // how far each axis may grow
	address uint64
	chunks  []chunk
}

// choose reads the end of a version 4 layout message, and gives the function that lists the chunks.
func (x *chunkIndex) choose(c *cursor, flags int) (list func() error) {
	switch kind := c.u8(); kind {
	case 1:
		only := chunk{extent: extent{size: uint64(x.chunkSize)}}
		if flags&2 != 0 {
			only.size, only.skipped = c.length(), c.u32()
		}
		list = func() error {
			only.address = x.address
			return x.add(make([]uint64, len(x.grid)), only)
		}
	case 2:
		list = x.fromSequence
	case 3:
		c.skip(1)
		list = x.fromFixedArray
	case 4:
		c.skip(5)
		list = x.fromExtensibleArray
	case 5:
		c.skip(6)
		list = x.fromRecordTree
	default:
		c.keep(unsupported("chunk index %d", kind))
	}
	x.address = c.address()
	return list
}

func (x *chunkIndex) load(list func() error) ([]chunk, error) {
	if x.address == undefined {
		return nil, nil
	}
	if err := list(); err != nil {
		return nil, err
	}
	slices.SortFunc(x.chunks, func(a, b chunk) int { return cmp.Compare(a.number, b.number) })
	total := uint64(0)
	for i, c := range x.chunks {
		if total += c.size; total > x.file.size || i > 0 && c.number == x.chunks[i-1].number {
			return nil, damaged("its chunks overlap")
		}
	}
	return x.chunks, nil
}

// add keeps a chunk, given its place in the grid, unless it is unallocated or left over from a larger shape.
func (x *chunkIndex) add(place []uint64, c chunk) error {
	if c.address == undefined {
		return nil
	}
	for axis, i := range place {
		if i >= uint64(x.grid[axis]) {
			return nil
		}
		c.number = c.number*x.grid[axis] + int(i)
	}
	if x.chunks = append(x.chunks, c); len(x.chunks) > maxChunks {
		return unsupported("over %d chunks in a data set", maxChunks)
	}
	return x.file.holds(c.address, c.size)
}

// place finds element n of an array index. Those run in C order over the largest shape that the data set may take,
// except that an unlimited axis comes first.
func (x *chunkIndex) place(n uint64) []uint64 {
	place, slowest := make([]uint64, len(x.grid)), max(0, slices.Index(x.limits, undefined))
	for axis := len(place) - 1; axis >= 0; axis-- {
		if axis != slowest {
			across := (max(x.limits[axis], 1)-1)/uint64(x.chunkShape[axis]) + 1
			place[axis], n = n%across, n/across
		}
	}
	place[slowest] = n
	return place
}

// entry reads an address, followed by a size and a filter mask if the entry is long enough for them.
func (x *chunkIndex) entry(c *cursor, size int) chunk {
	found := chunk{extent: extent{c.address(), uint64(x.chunkSize)}}
	if rest := size - x.file.offsetSize; rest != 0 {
		found.size, found.skipped = c.uint(rest-4), c.u32()
	}
	return found
}

func (x *chunkIndex) fromTree() error {
	place := make([]uint64, len(x.grid))
	return x.walk.eachLeaf(x.address, 16+8*len(place), 0, func(key *cursor, address uint64) error {
		found := chunk{extent: extent{address, key.uint(4)}, skipped: key.u32()}
		for axis, length := range x.chunkShape {
			place[axis] = key.uint(8) / uint64(length)
		}
		return x.add(place, found)
	})
}

func (x *chunkIndex) fromRecordTree() error {
	place := make([]uint64, len(x.grid))
	return x.file.eachRecord(x.address, func(record *cursor) error {
		found := x.entry(record, record.left()-8*len(place))
		for axis := range place {
			place[axis] = record.uint(8)
		}
		record.keep(x.add(place, found))
		return record.err
	})
}

// fromSequence lists chunks that were all allocated at once, one after another.
func (x *chunkIndex) fromSequence() error {
	size := uint64(x.chunkSize)
	for n, wanted := uint64(0), product(x.grid, 1); len(x.chunks) < wanted; n++ {
		if err := x.file.holds(x.address, (n+1)*size); err != nil {
			return err
		}
		if err := x.add(x.place(n), chunk{extent: extent{x.address + n*size, size}}); err != nil {
			return err
		}
	}
	return nil
}
