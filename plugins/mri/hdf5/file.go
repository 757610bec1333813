// Package hdf5 reads the part of HDF5 that h5py and ISMRMRD write: groups, attributes, and data sets that are compact,
// contiguous or chunked, with the gzip, LZF, shuffle and Fletcher-32 filters.
//
// It trusts nothing in a file. Every address is checked against the file's size, every structure that has a checksum
// is verified, no tree node is visited twice, and nothing is allocated that the file could not hold.
// A File and what comes from it may be used from several goroutines.
package hdf5

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

const (
	signature = "\x89HDF\r\n\x1a\n"
	// undefined is the address of a structure that has not been allocated.
	undefined = math.MaxUint64
	// maxBlock limits one piece of metadata, and one variable-length element.
	maxBlock = 256 << 20
	// maxDepth limits the nesting of trees, types and soft links.
	maxDepth = 32
)

// ErrNotFound says that there is no object or attribute of the given name.
var ErrNotFound = errors.New("not found")

// A File is an HDF5 file.
type File struct {
	r                      io.ReaderAt
	size                   uint64 // counted from the superblock, as addresses are
	offsetSize, lengthSize int
	root                   uint64

	mutex sync.Mutex
	heaps map[uint64]collection
}

// Open reads the superblock of a file of the given size.
func Open(r io.ReaderAt, size int64) (*File, error) {
	// A user block, as in MATLAB's files, moves the superblock to a power of two.
	for base := int64(0); base+int64(len(signature)) <= size; base = max(512, 2*base) {
		f := &File{r: io.NewSectionReader(r, base, size-base), size: uint64(size - base)}
		c := f.upTo(0, 128)
		if c.err != nil {
			return nil, c.err
		}
		if string(c.bytes(len(signature))) == signature {
			return f, f.readSuperblock(c)
		}
	}
	return nil, errors.New("it is not an HDF5 file")
}

func (f *File) readSuperblock(c *cursor) error {
	version := c.u8()
	if version > 3 {
		return unsupported("version %d of the file format", version)
	}
	if version < 2 {
		c.skip(4)
	}
	f.offsetSize, f.lengthSize = c.u8(), c.u8()
	if c.err == nil && (f.offsetSize < 2 || f.offsetSize > 8 || f.lengthSize < 2 || f.lengthSize > 8) {
		return damaged("its addresses have %d bytes", f.offsetSize)
	}
	c.skip([]int{9, 13, 1, 1}[version])
	base, _, end := c.address(), c.address(), c.address()
	if version < 2 {
		c.skip(2 * f.offsetSize)
	}
	f.root = c.address()
	if version >= 2 {
		c.checksum()
	}
	if c.err == nil && end > base && end-base > f.size {
		return fmt.Errorf("it is truncated, with %d of %d bytes; copy it again", f.size, end-base)
	}
	return c.err
}

// holds reports an error unless the file has length bytes at address.
func (f *File) holds(address, length uint64) error {
	if address > f.size || length > f.size-address {
		return damaged("it refers to %d bytes at address %d, beyond its end", length, address)
	}
	return nil
}

func (f *File) readAt(into []byte, address uint64) error {
	if err := f.holds(address, uint64(len(into))); err != nil || len(into) == 0 {
		return err
	}
	if n, err := f.r.ReadAt(into, int64(address)); n < len(into) {
		return fmt.Errorf("reading at address %d: %w", address, err)
	}
	return nil
}

// readLarge is readAt on every core, because copying from the page cache takes longer than anything else about a slice.
func (f *File) readLarge(into []byte, address uint64) error {
	share := max(2<<20, len(into)/runtime.GOMAXPROCS(0)+1)
	var readers errgroup.Group
	for start := share; start < len(into); start += share {
		readers.Go(func() error { return f.readAt(into[start:min(start+share, len(into))], address+uint64(start)) })
	}
	return cmp.Or(f.readAt(into[:min(share, len(into))], address), readers.Wait())
}

// at reads a block of metadata. A failure is left in the cursor.
func (f *File) at(address, length uint64) *cursor {
	c := &cursor{file: f, err: f.holds(address, length)}
	if length > maxBlock {
		c.fail("a structure claims %d bytes", length)
	}
	if c.err == nil {
		c.data = make([]byte, length)
		c.err = f.readAt(c.data, address)
	}
	return c
}

// upTo is at for a structure that may be shorter than length.
func (f *File) upTo(address, length uint64) *cursor {
	return f.at(address, min(length, f.size-min(address, f.size)))
}

// A walk reads the nodes of a linked structure. It refuses loops, and nodes that add up to more than the file.
type walk struct {
	file  *File
	seen  map[uint64]bool
	total uint64
}

func (f *File) walk() *walk { return &walk{file: f, seen: map[uint64]bool{}} }

func (w *walk) at(address, length uint64) *cursor {
	w.total += min(length, maxBlock)
	if w.seen[address] || w.total > w.file.size {
		return &cursor{file: w.file, err: damaged("its structure at address %d loops or overlaps itself", address)}
	}
	w.seen[address] = true
	return w.file.at(address, length)
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("it is damaged or truncated (%s); copy it again", fmt.Sprintf(format, args...))
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("it uses %s, which is not supported; save a plain copy with h5py", fmt.Sprintf(format, args...))
}
