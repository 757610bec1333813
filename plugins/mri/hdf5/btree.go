package hdf5

// eachLeaf visits the children of the lowest nodes of a version 1 B-tree, each with the key on its left.
func (w *walk) eachLeaf(address uint64, keySize, depth int, visit func(key *cursor, child uint64) error) error {
	f := w.file
	head := f.at(address, 8)
	head.expect("TREE")
	_, level, entries := head.u8(), head.u8(), head.u16()
	if depth > maxDepth {
		head.fail("a tree is over %d deep", maxDepth)
	}
	if head.err != nil {
		return head.err
	}
	prefix := 8 + 2*f.offsetSize
	c := w.at(address, uint64(prefix+entries*(keySize+f.offsetSize)))
	c.skip(prefix)
	for c.left() > 0 {
		if key, child := c.bytes(keySize), c.address(); level > 0 {
			c.keep(w.eachLeaf(child, keySize, depth+1, visit))
		} else {
			c.keep(visit(f.cursor(key), child))
		}
	}
	return c.err
}

// A recordTree is a version 2 B-tree.
type recordTree struct {
	*walk
	nodeSize, recordSize int
	countSize            int   // of the number of records in a child
	totalSize            []int // by a child's depth: of the number of records below it
	visit                func(record *cursor) error
}

// eachRecord visits the records of a version 2 B-tree, in no particular order.
func (f *File) eachRecord(address uint64, visit func(record *cursor) error) error {
	c := f.upTo(address, 40)
	c.expect("BTHD")
	c.skip(2)
	t := recordTree{walk: f.walk(), nodeSize: c.u32(), recordSize: c.u16(), totalSize: []int{0}, visit: visit}
	depth, _ := c.u16(), c.u16()
	root, records, _ := c.address(), c.u16(), c.length()
	c.checksum()
	const overhead = 10 // a node's signature, version, type and checksum
	if t.recordSize == 0 || t.nodeSize < overhead+t.recordSize || depth > maxDepth {
		c.fail("a tree has impossible sizes")
	}
	if c.err != nil || root == undefined {
		return c.err
	}
	below := uint64((t.nodeSize - overhead) / t.recordSize)
	t.countSize = bytesFor(below)
	for d := 1; d <= depth; d++ {
		pointer := t.pointerSize(d)
		most := uint64(max(0, t.nodeSize-overhead-pointer) / (t.recordSize + pointer))
		below = (most+1)*below + most
		t.totalSize = append(t.totalSize, bytesFor(below))
	}
	return t.node(root, records, depth)
}

func (t recordTree) pointerSize(depth int) int {
	if depth == 0 {
		return 0
	}
	return t.file.offsetSize + t.countSize + t.totalSize[depth-1]
}

func (t recordTree) node(address uint64, records, depth int) error {
	c := t.at(address, uint64(10+records*t.recordSize+(records+1)*t.pointerSize(depth)))
	c.expect([]string{"BTLF", "BTIN"}[min(depth, 1)])
	c.skip(2)
	body := t.file.cursor(c.bytes(c.left() - 4))
	if c.checksum(); c.err != nil {
		return c.err
	}
	for i := 0; i < records && body.err == nil; i++ {
		body.keep(t.visit(t.file.cursor(body.bytes(t.recordSize))))
	}
	for body.left() > 0 {
		child, count := body.address(), int(body.uint(t.countSize))
		body.skip(t.totalSize[depth-1])
		body.keep(t.node(child, count, depth-1))
	}
	return body.err
}
