package hdf5

import "encoding/binary"

// A fractalHeap holds the links or attributes of an object that has many. Its blocks form a table of fixed width,
// whose first two rows have the starting size and whose later rows double it.
type fractalHeap struct {
	file                   *File
	checksummed            bool
	hugeTree               uint64
	width                  uint64
	startSize, directLimit uint64
	offsetSize, lengthSize int // in an ID
	root                   uint64
	rootRows               int
	verified               map[uint64]bool // direct blocks
	total                  uint64          // bytes handed out
}

func (f *File) fractalHeap(address uint64) (*fractalHeap, error) {
	c := f.upTo(address, 160)
	c.expect("FRHP")
	c.skip(3)
	if c.u16() != 0 {
		return nil, unsupported("compressed groups")
	}
	h := &fractalHeap{file: f, checksummed: c.u8()&2 != 0, verified: map[uint64]bool{}}
	largest, _ := c.uint(4), c.length()
	h.hugeTree = c.address()
	c.skip(9*f.lengthSize + f.offsetSize) // statistics
	h.width, h.startSize, h.directLimit = c.uint(2), c.length(), c.length()
	h.offsetSize, _ = (c.u16()+7)/8, c.u16()
	h.root, h.rootRows = c.address(), c.u16()
	c.checksum()
	h.lengthSize = min((log2(h.directLimit)+7)/8, bytesFor(largest))
	if h.width == 0 || h.startSize == 0 || h.startSize > h.directLimit || h.directLimit > maxBlock || h.rootRows > 64 {
		c.fail("a heap has impossible sizes")
	}
	return h, c.err
}

// object reads the object with the given ID.
func (h *fractalHeap) object(id []byte) *cursor {
	c := h.file.cursor(id)
	var address, length uint64
	switch first := c.u8(); first >> 4 {
	case 0:
		offset := c.uint(h.offsetSize)
		length = c.uint(h.lengthSize)
		address = h.locate(c, offset)
	case 1:
		address, length = h.locateHuge(c)
	default: // a tiny object is its own ID
		return h.file.cursor(c.bytes(first&15 + 1))
	}
	if h.total += min(length, maxBlock); h.total > h.file.size {
		c.fail("the objects in a heap overlap")
	}
	if c.err != nil {
		return c
	}
	return h.file.at(address, length)
}

// locate turns an offset within the heap into an address. A failure is left in c.
func (h *fractalHeap) locate(c *cursor, offset uint64) uint64 {
	f := h.file
	prefix := uint64(5 + f.offsetSize + h.offsetSize)
	block, size := h.root, h.startSize
	for indirect := h.rootRows > 0; indirect && c.err == nil; indirect = size > h.directLimit {
		row, span := 0, h.width*h.startSize
		size = h.startSize
		if offset >= span {
			row = log2(offset/span) + 1
			offset, size = offset-span<<(row-1), size<<(row-1)
		}
		entry := f.at(block+prefix+(uint64(row)*h.width+offset/size)*uint64(f.offsetSize), uint64(f.offsetSize))
		block, offset = entry.address(), offset%size
		c.keep(entry.err)
	}
	if c.err == nil && !h.verified[block] {
		c.keep(h.verify(block, size, int(prefix)))
		h.verified[block] = true
	}
	return block + offset
}

// verify checks a direct block, whose checksum covers all of it with zeros in its own place.
func (h *fractalHeap) verify(address, size uint64, prefix int) error {
	c := h.file.at(address, size)
	c.expect("FHDB")
	c.skip(prefix - 4)
	if stored := c.bytes(4); h.checksummed && c.err == nil {
		sum := binary.LittleEndian.Uint32(stored)
		if clear(stored); lookup3(c.data) != sum {
			c.fail("a checksum of its structure is wrong")
		}
	}
	return c.err
}

// locateHuge finds an object that is too large for a block, and so is listed in a tree.
func (h *fractalHeap) locateHuge(id *cursor) (address, length uint64) {
	if id.left() >= h.file.offsetSize+h.file.lengthSize {
		return id.address(), id.length()
	}
	wanted := id.uint(id.left())
	id.keep(h.file.eachRecord(h.hugeTree, func(record *cursor) error {
		if a, l, key := record.address(), record.length(), record.length(); key == wanted {
			address, length = a, l
		}
		return record.err
	}))
	return address, length
}
