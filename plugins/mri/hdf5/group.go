package hdf5

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A link names an object by its address or by another path.
type link struct {
	address  uint64
	path     string
	external bool
}

// Get finds an object by its path, such as "dataset/xml". The empty path is the root group.
func (f *File) Get(path string) (*Object, error) {
	root, err := f.object(f.root)
	if err != nil {
		return nil, err
	}
	at, parts, followed := root, strings.Split(path, "/"), 0
	for len(parts) > 0 {
		name := parts[0]
		if parts = parts[1:]; name == "" || name == "." {
			continue
		}
		links, err := at.links()
		if err != nil {
			return nil, err
		}
		switch l, ok := links[name]; {
		case !ok:
			return nil, fmt.Errorf("%q was %w", path, ErrNotFound)
		case l.external:
			return nil, unsupported("a link from %q to another file", name)
		case l.path == "":
			if at, err = f.object(l.address); err != nil {
				return nil, err
			}
		case followed == maxDepth:
			return nil, damaged("the link %q loops", name)
		default:
			if l.path[0] == '/' {
				at = root
			}
			parts, followed = append(strings.Split(l.path, "/"), parts...), followed+1
		}
	}
	return at, nil
}

// Names lists the members of a group in alphabetical order. A data set has none.
func (o *Object) Names() ([]string, error) {
	links, err := o.links()
	return slices.Sorted(maps.Keys(links)), err
}

func (o *Object) links() (map[string]link, error) {
	if table := o.find(messageSymbolTable); table != nil {
		return o.file.symbols(table.address(), table.address())
	}
	links := map[string]link{}
	return links, o.each(messageLink, o.find(messageLinkInfo), func(c *cursor) error {
		name, l := readLink(c)
		links[name] = l
		return c.err
	})
}

func readLink(c *cursor) (name string, l link) {
	c.skip(1)
	flags, kind := c.u8(), 0
	if flags&0x08 != 0 {
		kind = c.u8()
	}
	if flags&0x04 != 0 {
		c.skip(8) // creation order
	}
	if flags&0x10 != 0 {
		c.skip(1) // character set
	}
	name = string(c.bytes(int(c.uint(1 << (flags & 3)))))
	switch kind {
	case 0:
		return name, link{address: c.address()}
	case 1:
		return name, link{address: undefined, path: string(c.bytes(c.u16()))}
	}
	return name, link{external: true}
}

// symbols reads a group in the original format: a tree of symbol nodes, whose names are in a local heap.
func (f *File) symbols(tree, heapAddress uint64) (map[string]link, error) {
	c := f.upTo(heapAddress, 32)
	c.expect("HEAP")
	c.skip(4)
	size, _, address := c.length(), c.length(), c.address()
	if c.err != nil {
		return nil, c.err
	}
	heap, total := f.at(address, size), 0
	text := func(offset uint64) string {
		heap.pos = int(min(offset, uint64(len(heap.data))))
		s := heap.text(1)
		if total += len(s); total > len(heap.data) {
			heap.fail("the names in a group overlap")
		}
		return s
	}
	links, nodes := map[string]link{}, f.walk()
	return links, nodes.eachLeaf(tree, f.lengthSize, 0, func(_ *cursor, address uint64) error {
		head := f.at(address, 8)
		head.skip(6)
		node := nodes.at(address, uint64(8+head.u16()*(f.lengthSize+f.offsetSize+24)))
		node.expect("SNOD")
		node.skip(4)
		for node.left() > 0 && heap.err == nil {
			name, l := text(node.length()), link{address: node.address()}
			cached, _, target := node.u32(), node.u32(), node.uint(4)
			if node.skip(12); cached == 2 {
				l.path = text(target)
			}
			links[name] = l
		}
		node.keep(heap.err)
		return node.err
	})
}
