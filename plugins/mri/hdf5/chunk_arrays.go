package hdf5

// A chunkArray is the part that fixed and extensible arrays share: blocks of entries, the large ones split in pages.
type chunkArray struct {
	*chunkIndex
	entrySize int
	pageLen   uint64
}

func (a chunkArray) pageCount(entries uint64) uint64 { return (entries + a.pageLen - 1) / a.pageLen }

// entries reads count entries, the first of which is element n.
func (a chunkArray) entries(c *cursor, n, count uint64) {
	for i := uint64(0); i < count && c.err == nil; i++ {
		found := a.entry(c, a.entrySize)
		c.keep(a.add(a.place(n+i), found))
	}
}

// block reads a checksummed run of entries that follows a signature and prefix bytes in all.
func (a chunkArray) block(address uint64, signature string, prefix int, n, count uint64) error {
	c := a.walk.at(address, uint64(prefix)+min(count, maxBlock)*uint64(a.entrySize)+4)
	c.expect(signature)
	c.skip(prefix - len(signature))
	a.entries(c, n, count)
	c.checksum()
	return c.err
}

// pages reads those pages of a block that have been written. The bit for its first page has index firstBit in written.
func (a chunkArray) pages(address, n, count uint64, written []byte, firstBit uint64) error {
	for page := uint64(0); page*a.pageLen < count; page++ {
		if bit := firstBit + page; written[bit/8]&(0x80>>(bit%8)) == 0 {
			continue
		}
		start := page * a.pageLen
		if err := a.block(address+start*uint64(a.entrySize)+4*page, "", 0, n+start, min(a.pageLen, count-start)); err != nil {
			return err
		}
	}
	return nil
}

func (x *chunkIndex) fromFixedArray() error {
	c := x.file.upTo(x.address, 28)
	c.expect("FAHD")
	c.skip(2)
	a := chunkArray{x, c.u8(), 1 << min(c.u8(), 32)}
	count, address := min(c.length(), maxLength), c.address()
	if c.checksum(); c.err != nil || address == undefined {
		return c.err
	}
	prefix := 6 + x.file.offsetSize
	if count <= a.pageLen {
		return a.block(address, "FADB", prefix, 0, count)
	}
	bitmap := (a.pageCount(count) + 7) / 8
	c = x.file.at(address, uint64(prefix)+bitmap+4)
	c.expect("FADB")
	c.skip(prefix - 4)
	written := c.bytes(int(bitmap))
	if c.checksum(); c.err != nil {
		return c.err
	}
	return a.pages(address+uint64(c.pos), 0, count, written, 0)
}

// An extensibleArray keeps its first entries in an index block, and the rest in data blocks. These come in tiers:
// tier t has 2^⌊t/2⌋ blocks of 2^⌈t/2⌉ times the smallest length. The index block points to the data blocks of the
// first tiers, and to a super block for each of the others.
type extensibleArray struct {
	chunkArray
	prefix int // of a data block or a super block
}

func (x *chunkIndex) fromExtensibleArray() error {
	f := x.file
	c := f.upTo(x.address, 72)
	c.expect("EAHD")
	c.skip(2)
	entrySize, bits, n, smallest, fewest := c.u8(), c.u8(), c.uint(1), c.uint(1), c.uint(1)
	a := extensibleArray{chunkArray{x, entrySize, 1 << min(c.u8(), 32)}, 6 + f.offsetSize + (bits+7)/8}
	c.skip(6 * f.lengthSize) // statistics
	address := c.address()
	if c.checksum(); bits > 48 || smallest == 0 || fewest == 0 {
		c.fail("a chunk index has impossible sizes")
	}
	if c.err != nil || address == undefined {
		return c.err
	}
	c = f.upTo(address, 1<<17)
	c.expect("EAIB")
	c.skip(2 + f.offsetSize)
	a.entries(c, 0, n)
	for tier := 0; tier <= bits-log2(smallest) && c.err == nil; tier++ {
		blocks, length := uint64(1)<<(tier/2), smallest<<((tier+1)/2)
		if tier < 2*log2(fewest) {
			a.dataBlocks(c, n, blocks, length, nil)
		} else if super := c.address(); super != undefined {
			c.keep(a.superBlock(super, n, blocks, length))
		}
		n += blocks * length
	}
	c.checksum()
	return c.err
}

func (a extensibleArray) superBlock(address, n, blocks, length uint64) error {
	bitmap := uint64(0)
	if length > a.pageLen {
		bitmap = blocks * ((a.pageCount(length) + 7) / 8)
	}
	c := a.walk.at(address, uint64(a.prefix)+bitmap+blocks*uint64(a.file.offsetSize)+4)
	c.expect("EASB")
	c.skip(a.prefix - 4)
	a.dataBlocks(c, n, blocks, length, c.bytes(int(bitmap)))
	c.checksum()
	return c.err
}

// dataBlocks reads the blocks whose addresses are next in c. They are paged if there is a bitmap of written pages.
func (a extensibleArray) dataBlocks(c *cursor, n, blocks, length uint64, written []byte) {
	for i := uint64(0); i < blocks && c.err == nil; i++ {
		switch address := c.address(); {
		case address == undefined:
		case len(written) == 0:
			c.keep(a.block(address, "EADB", a.prefix, n+i*length, length))
		default:
			c.keep(a.pages(address+uint64(a.prefix)+4, n+i*length, length, written, i*a.pageCount(length)))
		}
	}
}
