package hdf5

// The types of header message that are read.
const (
	messageDataspace     = 0x01
	messageLinkInfo      = 0x02
	messageDatatype      = 0x03
	messageFillValue     = 0x05
	messageLink          = 0x06
	messageExternalFiles = 0x07
	messageLayout        = 0x08
	messageFilters       = 0x0b
	messageAttribute     = 0x0c
	messageContinuation  = 0x10
	messageSymbolTable   = 0x11
	messageAttributeInfo = 0x15
)

// An Object is a group or a data set.
type Object struct {
	file     *File
	messages []message
}

type message struct {
	kind   int
	shared bool // data says where the message really is
	data   []byte
}

// A headerFormat says how the messages of an object header are framed.
type headerFormat struct {
	checksummed bool
	kindSize    int
	padding     int // after a message's flags
}

func (f *File) object(address uint64) (*Object, error) {
	o, blocks := &Object{file: f}, f.walk()
	format, prefix, size, err := f.headerPrefix(address)
	if err != nil {
		return nil, err
	}
	first := blocks.at(address, uint64(prefix)+size)
	first.skip(prefix)
	if err := o.readMessages(first, format); err != nil {
		return nil, err
	}
	for i := 0; i < len(o.messages); i++ {
		if o.messages[i].kind != messageContinuation {
			continue
		}
		c := f.cursor(o.messages[i].data)
		block := blocks.at(c.address(), c.length())
		if format.checksummed {
			block.expect("OCHK")
		}
		if err := o.readMessages(block, format); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// headerPrefix gives the length of what precedes an object's first messages, and the size of the rest of their block.
func (f *File) headerPrefix(address uint64) (format headerFormat, prefix int, size uint64, err error) {
	c := f.upTo(address, 40)
	if c.u8() == 1 {
		c.skip(7)
		return headerFormat{kindSize: 2, padding: 3}, 16, c.uint(4), c.err
	}
	c.pos = 0
	c.expect("OHDR\x02")
	flags := c.u8()
	if flags&0x20 != 0 {
		c.skip(16) // times
	}
	if flags&0x10 != 0 {
		c.skip(4) // when attributes move to dense storage
	}
	size = min(c.uint(1<<(flags&3)), maxBlock) + 4
	return headerFormat{checksummed: true, kindSize: 1, padding: flags & 4 / 2}, c.pos, size, c.err
}

func (o *Object) readMessages(block *cursor, format headerFormat) error {
	c := block
	if format.checksummed {
		c = o.file.cursor(block.bytes(block.left() - 4))
		block.checksum()
	}
	for c.left() >= format.kindSize+3+format.padding {
		kind, size, flags := int(c.uint(format.kindSize)), c.u16(), c.u8()
		c.skip(format.padding)
		if data := c.bytes(size); kind != 0 {
			o.messages = append(o.messages, message{kind, flags&2 != 0, data})
		}
	}
	block.keep(c.err)
	return block.err
}

// find gives the first message of a kind, or nil.
func (o *Object) find(kind int) *cursor {
	for _, m := range o.messages {
		if m.kind == kind {
			return o.file.resolve(m)
		}
	}
	return nil
}

// resolve opens a message. A shared one, such as a named type, lives in the header of another object.
func (f *File) resolve(m message) *cursor {
	c := f.cursor(m.data)
	if !m.shared {
		return c
	}
	switch version, place := c.u8(), c.u8(); {
	case version == 1:
		c.skip(6)
	case version == 3 && place != 2:
		c.keep(unsupported("a table of shared messages"))
		return c
	}
	owner, err := f.object(c.address())
	if c.keep(err); c.err != nil {
		return c
	}
	for _, own := range owner.messages {
		if own.kind == m.kind && !own.shared {
			return f.cursor(own.data)
		}
	}
	c.fail("a shared message is missing")
	return c
}

// each visits the messages of a kind, whether they are in the header or in the dense storage that info points to.
func (o *Object) each(kind int, info *cursor, visit func(*cursor) error) error {
	for _, m := range o.messages {
		if m.kind == kind {
			if err := visit(o.file.resolve(m)); err != nil {
				return err
			}
		}
	}
	if info == nil {
		return nil
	}
	// The records of a name index hold a heap ID after a hash (links), or before 9 more bytes (attributes).
	orderSize, before, after := 8, 4, 0
	if kind == messageAttribute {
		orderSize, before, after = 2, 0, 9
	}
	info.skip(1)
	if info.u8()&1 != 0 {
		info.skip(orderSize)
	}
	heapAddress, index := info.address(), info.address()
	if info.err != nil || heapAddress == undefined {
		return info.err
	}
	heap, err := o.file.fractalHeap(heapAddress)
	if err != nil {
		return err
	}
	return o.file.eachRecord(index, func(record *cursor) error {
		record.skip(before)
		return visit(heap.object(record.bytes(record.left() - after)))
	})
}
