package hdf5

// A collection lists where the objects of one global heap block are, by index.
type collection map[int]extent

type extent struct{ address, size uint64 }

// maxCollections bounds the collections that a file remembers.
const maxCollections = 256

// variable reads the elements that a variable-length value refers to.
func (f *File) variable(reference []byte, itemSize int) ([]byte, error) {
	c := f.cursor(reference)
	size, address, index := c.uint(4)*uint64(itemSize), c.address(), c.u32()
	if c.err != nil || size == 0 {
		return nil, c.err
	}
	objects, err := f.collection(address)
	if err != nil {
		return nil, err
	}
	if objects[index].size < size {
		return nil, damaged("a value of %d bytes is missing from its heap", size)
	}
	c = f.at(objects[index].address, size)
	return c.data, c.err
}

func (f *File) collection(address uint64) (collection, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if objects, ok := f.heaps[address]; ok {
		return objects, nil
	}
	prefix := uint64(roundUp(8+f.lengthSize, 8)) // of the collection, and of each object
	c := f.at(address, prefix)
	c.expect("GCOL")
	c.skip(4)
	size := c.length()
	c.keep(f.holds(address, size))
	objects := collection{}
	for offset := prefix; c.err == nil && offset+prefix <= size; {
		c = f.at(address+offset, prefix)
		index := c.u16()
		if c.skip(6); index == 0 { // the free space at the end
			break
		}
		object := extent{address + offset + prefix, c.length()}
		if _, repeated := objects[index]; repeated || object.size > size-offset-prefix {
			c.fail("the objects in a heap overlap")
		}
		objects[index] = object
		offset += prefix + uint64(roundUp(int(object.size), 8))
	}
	if c.err != nil {
		return nil, c.err
	}
	if f.heaps == nil || len(f.heaps) == maxCollections {
		f.heaps = map[uint64]collection{}
	}
	f.heaps[address] = objects
	return objects, nil
}
