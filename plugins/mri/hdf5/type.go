package hdf5

import "fmt"

// The classes of type.
const (
	classInteger   = 0
	classFloat     = 1
	classString    = 3
	classBits      = 4
	classOpaque    = 5
	classCompound  = 6
	classReference = 7
	classEnum      = 8
	classVariable  = 9
	classArray     = 10
	classComplex   = 11
)

// A datatype describes one element.
type datatype struct {
	class     int
	size      int
	bigEndian bool
	signed    bool
	text      bool      // a variable-length string, and not a sequence
	base      *datatype // of an array, a sequence or a complex number
	fields    []field
}

type field struct {
	name   string
	offset int
	*datatype
}

// readType reads a datatype message. An enumeration, which is how h5py stores booleans, becomes its integer type.
func readType(c *cursor, depth int) *datatype {
	first, flags := c.u8(), int(c.uint(3))
	version, t := first>>4, &datatype{class: first & 15, size: c.u32()}
	if depth > maxDepth || t.size == 0 || t.size > maxBlock {
		c.fail("a type has %d bytes at depth %d", t.size, depth)
	}
	if c.err != nil {
		return &datatype{size: 1}
	}
	align := 8
	if version >= 3 {
		align = 1
	}
	switch t.class {
	case classInteger, classBits:
		t.class, t.bigEndian, t.signed = classInteger, flags&1 != 0, flags&8 != 0
		if offset, precision := c.u16(), c.u16(); offset != 0 || precision != 8*t.size {
			t.class = classOpaque
		}
	case classFloat:
		t.bigEndian = flags&1 != 0
		if c.skip(7); c.u8() != map[int]int{2: 10, 4: 23, 8: 52}[t.size] { // the bits in an IEEE mantissa
			t.class = classOpaque
		}
		c.skip(4)
	case classString, classReference:
	case classOpaque:
		c.skip(flags & 0xff)
	case classCompound:
		for i, room := 0, t.size; i < flags&0xffff && c.err == nil; i++ {
			t.fields = append(t.fields, readField(c, c.text(align), t.size, version, depth))
			if room -= t.fields[i].size; room < 0 {
				c.fail("the fields of a type overlap")
			}
		}
	case classEnum:
		t = readType(c, depth+1)
		for range flags & 0xffff {
			c.text(align)
		}
		c.skip(flags & 0xffff * t.size)
	case classVariable, classComplex:
		t.text, t.base = flags&15 == 1, readType(c, depth+1)
	case classArray:
		rank := c.u8()
		if c.skip(4 * rank); version < 3 {
			c.skip(3 + 4*rank)
		}
		t.base = readType(c, depth+1)
	default:
		c.keep(unsupported("type class %d", t.class))
	}
	return t
}

func readField(c *cursor, name string, within, version, depth int) field {
	f, count := field{name: name}, 1
	if version < 3 {
		f.offset = c.u32()
	} else {
		f.offset = int(c.uint(bytesFor(uint64(within))))
	}
	if version == 1 { // a field could be an array before there were array types
		rank := c.u8()
		c.skip(11)
		for axis := range 4 {
			if length := c.u32(); axis < rank {
				count = min(count*max(length, 1), maxBlock)
			}
		}
	}
	if f.datatype = readType(c, depth+1); count > 1 {
		f.datatype = &datatype{class: classArray, size: count * f.size, base: f.datatype}
	}
	if f.offset+f.size > within {
		c.fail("the field %q lies outside its type", name)
	}
	return f
}

// parts gives the real and imaginary parts of a complex type, or nil.
// Writers differ: h5py calls them r and i, MATLAB and ISMRMRD real and imag.
func (t *datatype) parts() []field {
	if t.class == classComplex && t.size == 2*t.base.size {
		return []field{{"r", 0, t.base}, {"i", t.base.size, t.base}}
	}
	if len(t.fields) != 2 {
		return nil
	}
	for _, names := range [][2]string{{"r", "i"}, {"real", "imag"}, {"re", "im"}} {
		for first := range 2 {
			if re, im := t.fields[first], t.fields[1-first]; re.name == names[0] && im.name == names[1] {
				return []field{re, im}
			}
		}
	}
	return nil
}

func (t *datatype) isFloat32() bool { return t.class == classFloat && t.size == 4 && !t.bigEndian }

func (t *datatype) isComplex64() bool {
	p := t.parts()
	return p != nil && t.size == 8 && p[0].offset == 0 && p[1].offset == 4 && p[0].isFloat32() && p[1].isFloat32()
}

func (t *datatype) String() string {
	name := map[int]string{
		classInteger: "integers", classFloat: "real numbers", classString: "text", classCompound: "records",
		classVariable: "text or sequences", classArray: "arrays",
	}[t.class]
	if t.parts() != nil {
		name = "complex numbers"
	}
	if name == "" {
		name = "opaque values"
	}
	return fmt.Sprintf("%s of %d bytes", name, t.size)
}
