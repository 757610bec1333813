package hdf5

import (
	"fmt"
	"slices"
)

const (
	// MaxRead limits the bytes in one call of [Dataset.Rows].
	MaxRead = 1 << 30
	// maxLength limits an axis, and the bytes in a data set.
	maxLength = 1 << 48
	// maxRatio limits the bytes in a data set for each byte in the file. One pass of gzip cannot do better than 1,032.
	maxRatio = 1100
)

// A Dataset is an array in a file.
type Dataset struct {
	Shape []int // empty for a scalar
	// Span is how many rows share their filtered chunks, which are read whole; 0 if nothing is filtered.
	Span int
	file *File
	kind *datatype
	// read fills into, which is zero, with whole rows from the given one on.
	read func(into []byte, row int) error
}

// Dataset finds a data set by its path. It reads none of the elements.
func (f *File) Dataset(path string) (*Dataset, error) {
	o, err := f.Get(path)
	if err != nil {
		return nil, err
	}
	space, kind, layout := o.find(messageDataspace), o.find(messageDatatype), o.find(messageLayout)
	if space == nil || kind == nil || layout == nil {
		return nil, fmt.Errorf("a data set %q was %w", path, ErrNotFound)
	}
	if o.find(messageExternalFiles) != nil {
		return nil, unsupported("other files to store %q", path)
	}
	d := &Dataset{file: f, kind: readType(kind, 0)}
	var limits []uint64
	d.Shape, limits = readSpace(space)
	layout.keep(space.err)
	layout.keep(kind.err)
	if size := product(d.Shape, d.kind.size); size > MaxRead/64 && uint64(size/maxRatio) > f.size {
		layout.fail("%q claims shape %v, far more than the file can hold", path, d.Shape)
	}
	if layout.err == nil {
		d.readLayout(layout, o, limits)
	}
	return d, layout.err
}

// IsComplex reports whether the elements are complex numbers.
func (d *Dataset) IsComplex() bool { return d.kind.parts() != nil }

// Len is the length of the first axis; 1 for a scalar.
func (d *Dataset) Len() int {
	if len(d.Shape) == 0 {
		return 1
	}
	return d.Shape[0]
}

func (d *Dataset) rowSize() int { return product(d.Shape[min(1, len(d.Shape)):], d.kind.size) }

// Rows reads the elements whose first index is at least from and less than from + count.
func (d *Dataset) Rows(from, count int) (Values, error) {
	if from < 0 || count < 0 || count > d.Len()-from {
		return Values{}, fmt.Errorf("a data set of shape %v has no %d rows from %d on", d.Shape, count, from)
	}
	size := product([]int{count}, d.rowSize())
	if size > MaxRead {
		return Values{}, fmt.Errorf("%d rows of shape %v are over the limit of %d GiB", count, d.Shape, MaxRead>>30)
	}
	v := Values{d.file, d.kind, make([]byte, size)}
	if size == 0 {
		return v, nil
	}
	return v, d.read(v.data, from)
}

// All reads every element.
func (d *Dataset) All() (Values, error) { return d.Rows(0, d.Len()) }

// readSpace reads a dataspace message: the shape, and how far each axis may grow.
func readSpace(c *cursor) (shape []int, limits []uint64) {
	version, rank, flags, kind := c.u8(), c.u8(), c.u8(), c.u8()
	if version == 1 {
		c.skip(4)
	} else if kind == 2 { // no elements, and no shape
		return []int{0}, []uint64{0}
	}
	for range rank {
		length := c.length()
		shape, limits = append(shape, int(min(length, maxLength))), append(limits, length)
	}
	if flags&1 != 0 {
		for axis := range limits {
			limits[axis] = c.uintOrUndefined(c.file.lengthSize)
		}
	}
	return shape, limits
}

// product multiplies lengths by a factor, and saturates at maxLength.
func product(lengths []int, factor int) int {
	if slices.Contains(lengths, 0) {
		return 0
	}
	for _, length := range lengths {
		if factor > maxLength/length {
			return maxLength
		}
		factor *= length
	}
	return factor
}

// readLayout sets d.read. A failure is left in c.
func (d *Dataset) readLayout(c *cursor, o *Object, limits []uint64) {
	version, class := c.u8(), c.u8()
	size, rowSize, fill := product(d.Shape, d.kind.size), d.rowSize(), o.fillValue(d.kind.size)
	switch {
	case version < 3 || version > 5:
		c.keep(unsupported("version %d of the data layout", version))
	case class == 0:
		stored := c.bytes(c.u16())
		if len(stored) != size {
			c.fail("a data set has %d of its %d bytes", len(stored), size)
		}
		d.read = func(into []byte, row int) error { copy(into, stored[row*rowSize:]); return nil }
	case class == 1:
		address := c.address()
		if address == undefined {
			d.read = func(into []byte, _ int) error { repeat(into, fill); return nil }
			return
		}
		c.keep(d.file.holds(address, uint64(size)))
		d.read = func(into []byte, row int) error { return d.file.readLarge(into, address+uint64(row*rowSize)) }
	case class == 2:
		d.read = d.chunked(c, version, limits, o.filters(c), fill).read
	default:
		c.keep(unsupported("a virtual data set"))
	}
}

// fillValue is the value of elements that were never written; nil for zero.
func (o *Object) fillValue(size int) []byte {
	c := o.find(messageFillValue)
	if c == nil {
		return nil
	}
	if c.u8() < 3 {
		c.skip(2)
	}
	c.skip(1)
	if value := c.bytes(c.u32()); len(value) == size {
		return value
	}
	return nil
}

func repeat(into, value []byte) {
	for n := copy(into, value); n > 0 && n < len(into); {
		n += copy(into[n:], into[:n])
	}
}
