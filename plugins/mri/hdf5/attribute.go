package hdf5

import (
	"bytes"
	"fmt"
)

// Attribute reads the named attribute.
func (o *Object) Attribute(name string) (Values, error) {
	var found Values
	err := o.each(messageAttribute, o.find(messageAttributeInfo), func(c *cursor) error {
		version, flags := c.u8(), c.u8()
		nameSize, typeSize, spaceSize := c.u16(), c.u16(), c.u16()
		align := 1
		switch version {
		case 1:
			align, flags = 8, 0
		case 3:
			c.skip(1) // character set
		}
		if own, _, _ := bytes.Cut(c.bytes(roundUp(nameSize, align)), []byte{0}); string(own) != name {
			return c.err
		}
		kind := o.file.resolve(message{messageDatatype, flags&1 != 0, c.bytes(roundUp(typeSize, align))})
		space := o.file.resolve(message{messageDataspace, flags&2 != 0, c.bytes(roundUp(spaceSize, align))})
		found = Values{file: o.file, kind: readType(kind, 0)}
		shape, _ := readSpace(space)
		c.keep(kind.err)
		c.keep(space.err)
		found.data = bytes.Clone(c.bytes(product(shape, found.kind.size))) // a copy is aligned
		return c.err
	})
	if err == nil && found.kind == nil {
		err = fmt.Errorf("the attribute %q was %w", name, ErrNotFound)
	}
	return found, err
}
