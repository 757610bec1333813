package array

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// A Bundle is a set of named arrays: the form in which all data passes between plugins and into storage.
type Bundle map[string]Array

// Any, as a length in [Get], accepts every length on that axis.
const Any = -1

// Get returns the elements of the named array as T. If lengths are given, the array must have that shape.
func Get[T Element](b Bundle, name string, shape ...int) ([]T, error) {
	a, ok := b[name]
	if !ok {
		return nil, fmt.Errorf("there is no array %q, only %q", name, b.Names())
	}
	fits := func(have, want int) bool { return want == Any || have == want }
	if len(shape) > 0 && !slices.EqualFunc(a.shape, shape, fits) {
		return nil, fmt.Errorf("array %q has shape %v, where %v is needed (-1 is any length)", name, a.shape, shape)
	}
	values, err := Values[T](a)
	if err != nil {
		return nil, fmt.Errorf("array %q: %w", name, err)
	}
	return values, nil
}

// Names lists the arrays in alphabetical order.
func (b Bundle) Names() []string { return slices.Sorted(maps.Keys(b)) }

// Size is the number of bytes in all the numeric arrays.
func (b Bundle) Size() (bytes int) {
	for _, a := range b {
		bytes += a.ByteSize()
	}
	return bytes
}

// Digest is a SHA-256 of the names, types, shapes and elements.
func (b Bundle) Digest() [sha256.Size]byte {
	h := sha256.New()
	for _, name := range b.Names() {
		a := b[name]
		text, _ := a.data.(elementsOf[string])
		h.Write(fmt.Appendf(nil, "%q %v %q\n", name, a, []string(text)))
		if err := writeElements(h, a); err != nil {
			panic(fmt.Errorf("array: reading a temporary file: %w", err)) // see [spilled.gather]
		}
	}
	return [sha256.Size]byte(h.Sum(nil))
}
