package array

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/suffice-acq/suffice/sdk/ram"
)

// spillBytes is the size from which [Append] keeps an array in a file.
const spillBytes = 16 << 20

// Append is [Concat] for an array that keeps growing. It keeps a large result in a nameless temporary file, which later
// calls extend, so that no element is copied twice or held in memory. Without room for that file it is Concat.
//
// The result works like any array, but [Values] and [Array.Bytes] read a copy of it. [Array.Reader] needs no memory.
func Append(parts ...Array) (Array, error) {
	shape, size, err := joinedShape(parts)
	if err != nil {
		return Array{}, err
	}
	if size >= spillBytes {
		if err := ram.Check(size); err != nil { // whoever uses it will need that
			return Array{}, err
		}
		if data, err := spill(parts); err == nil {
			return Array{shape, data}, nil
		}
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return Concat(parts...)
}

// Reader reads the memory of a numeric array.
func (a Array) Reader() *io.SectionReader {
	if file, offset := a.File(); file != nil {
		return io.NewSectionReader(file, offset, int64(a.ByteSize()))
	}
	return io.NewSectionReader(bytes.NewReader(a.Bytes()), 0, int64(a.ByteSize()))
}

// File says where the elements of an array from [Append] lie. They never change there. It is nil if they are in memory.
func (a Array) File() (file *os.File, offset int64) {
	s, ok := a.data.(spilled)
	if !ok {
		return nil, 0
	}
	return s.file.File, int64(s.first * s.kind.Size())
}

// writeElements writes the memory of a numeric array.
func writeElements(w io.Writer, a Array) (err error) {
	if file, _ := a.File(); file != nil {
		_, err = io.CopyBuffer(struct{ io.Writer }{w}, a.Reader(), make([]byte, 256<<10))
	} else {
		_, err = w.Write(a.Bytes())
	}
	return err
}

// loaded is the elements in memory.
func (a Array) loaded() elements {
	if s, ok := a.data.(spilled); ok {
		return s.load()
	}
	return a.data
}

// A spillFile only grows. It is closed, and so removed, by the garbage collector.
type spillFile struct {
	*os.File
	mutex sync.Mutex
	count int // of the elements written, or -1 after a failure
}

func newSpillFile() (*spillFile, error) {
	file, err := os.CreateTemp("", "suffice-array-"+rand.Text())
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil { // as on Windows, where a crash would leave the data behind
		_ = file.Close()
		_ = os.Remove(file.Name())
		return nil, err
	}
	return &spillFile{File: file}, nil
}

// spill writes the parts one after another: behind the first if that ends a file, and otherwise to a new one.
func spill(parts []Array) (spilled, error) {
	if s, ok := parts[0].data.(spilled); ok {
		if longer, ok := s.extend(parts[1:]); ok {
			return longer, nil
		}
	}
	file, err := newSpillFile()
	if err != nil {
		return spilled{}, err
	}
	s, ok := spilled{file: file, kind: parts[0].DType()}.extend(parts)
	if !ok {
		_ = file.Close()
		return spilled{}, io.ErrShortWrite
	}
	return s, nil
}

// spilled is some elements of a spillFile.
type spilled struct {
	file         *spillFile
	kind         DType
	first, count int
}

func (s spilled) extend(parts []Array) (longer spilled, ok bool) {
	s.file.mutex.Lock()
	defer s.file.mutex.Unlock()
	if s.file.count != s.first+s.count {
		return s, false
	}
	for _, part := range parts {
		if err := writeElements(s.file, part); err != nil {
			s.file.count = -1
			return s, false
		}
		s.count += part.Size()
	}
	s.file.count = s.first + s.count
	return s, true
}

func (s spilled) load() elements { return s.gather([]int{0}, s.count) }

// gather panics if the process cannot read back its own file, as it would die of a page that cannot be swapped in.
func (s spilled) gather(index []int, width int) elements {
	out, size := makeElements(s.kind, len(index)*width), s.kind.Size()
	for at, i := range index {
		row := out.slice(at*width, (at+1)*width).bytes()
		if i < 0 || (i+1)*width > s.count {
			panic(fmt.Sprintf("array: row %d is out of range", i))
		}
		if _, err := s.file.ReadAt(row, int64((s.first+i*width)*size)); err != nil {
			panic(fmt.Errorf("array: reading a temporary file: %w", err))
		}
	}
	return out
}

func (s spilled) slice(from, to int) elements {
	if from < 0 || to > s.count {
		panic(fmt.Sprintf("array: the elements %d to %d are out of range", from, to))
	}
	return spilled{s.file, s.kind, s.first + from, to - from}
}

func (s spilled) dtype() DType                         { return s.kind }
func (s spilled) len() int                             { return s.count }
func (s spilled) stride(shape, strides []int) elements { return s.load().stride(shape, strides) }
func (s spilled) join(others []Array) elements         { return s.load().join(others) }
func (s spilled) bytes() []byte                        { return s.load().bytes() }
