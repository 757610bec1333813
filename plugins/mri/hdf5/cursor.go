package hdf5

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// A cursor decodes the little-endian fields of a block. After its first failure it yields zeros and keeps the error,
// so that a parser checks once, at its end.
type cursor struct {
	file *File
	data []byte
	pos  int
	err  error
}

func (f *File) cursor(data []byte) *cursor { return &cursor{file: f, data: data} }

func (c *cursor) fail(format string, args ...any) {
	if c.err == nil {
		c.err = damaged(format, args...)
	}
}

// keep records err unless there is an earlier one.
func (c *cursor) keep(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *cursor) left() int {
	if c.err != nil {
		return 0
	}
	return len(c.data) - c.pos
}

func (c *cursor) bytes(n int) []byte {
	if n < 0 || n > c.left() {
		c.fail("a structure ends early")
	}
	if c.err != nil {
		return nil
	}
	c.pos += n
	return c.data[c.pos-n : c.pos]
}

func (c *cursor) skip(n int) { c.bytes(n) }

func (c *cursor) uint(size int) uint64 {
	var word [8]byte
	copy(word[:], c.bytes(size))
	return binary.LittleEndian.Uint64(word[:])
}

func (c *cursor) u8() int        { return int(c.uint(1)) }
func (c *cursor) u16() int       { return int(c.uint(2)) }
func (c *cursor) u32() int       { return int(c.uint(4)) }
func (c *cursor) length() uint64 { return c.uint(c.file.lengthSize) }

func (c *cursor) address() uint64 { return c.uintOrUndefined(c.file.offsetSize) }

func (c *cursor) uintOrUndefined(size int) uint64 {
	if v := c.uint(size); v != undefined>>(64-8*size) {
		return v
	}
	return undefined
}

// text reads a string that ends in a zero byte and is padded to a multiple of align.
func (c *cursor) text(align int) string {
	n := bytes.IndexByte(c.data[c.pos:], 0)
	s := string(c.bytes(n))
	c.skip(roundUp(n+1, align) - n)
	return s
}

func (c *cursor) expect(signature string) {
	if string(c.bytes(len(signature))) != signature {
		c.fail("a %s structure is missing", signature)
	}
}

// checksum compares the next four bytes with the hash of all that came before.
func (c *cursor) checksum() {
	if sum := lookup3(c.data[:c.pos]); c.uint(4) != uint64(sum) {
		c.fail("a checksum of its structure is wrong")
	}
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// bytesFor is the width of a field that holds values up to limit.
func bytesFor(limit uint64) int { return max(1, (bits.Len64(limit)+7)/8) }

func log2(n uint64) int { return bits.Len64(n) - 1 }

// lookup3 is Bob Jenkins's hash of that name, with seed 0.
func lookup3(data []byte) uint32 {
	start := 0xdeadbeef + uint32(len(data))
	s := [3]uint32{start, start, start}
	for len(data) > 0 {
		var block [12]byte
		data = data[copy(block[:], data):]
		for i := range s {
			s[i] += binary.LittleEndian.Uint32(block[4*i:])
		}
		if len(data) == 0 {
			for i, turn := range [...]int{14, 11, 25, 16, 4, 14, 24} {
				x, y := (i+2)%3, (i+1)%3
				s[x] = (s[x] ^ s[y]) - bits.RotateLeft32(s[y], turn)
			}
			break
		}
		for i, turn := range [...]int{4, 6, 8, 16, 19, 4} {
			x, y, z := i%3, (i+1)%3, (i+2)%3
			s[x] = (s[x] - s[z]) ^ bits.RotateLeft32(s[z], turn)
			s[z] += s[y]
		}
	}
	return s[2]
}
