package array

import (
	"archive/zip"
	"bytes"
	"hash/crc32"
	"io"
	"unsafe"
)

// NPZReader reads what [WriteNPZ] would write, without a copy of the arrays.
func NPZReader(b Bundle) (*io.SectionReader, error) {
	var file pieces
	archive := zip.NewWriter(&file)
	err := writeMembers(archive, b, func(member io.Writer, a Array) error {
		// The archive must see the elements for its checksum, but the array stands in for them.
		_ = archive.Flush() // pieces takes everything
		file.add(a.Reader())
		file.skip = a.ByteSize()
		return writeElements(member, a)
	})
	return io.NewSectionReader(&file, 0, file.size), err
}

// pieces is a file that is made of others.
type pieces struct {
	parts []*io.SectionReader
	size  int64
	skip  int // bytes that are yet to be written, and are among the parts already
}

func (p *pieces) add(part *io.SectionReader) {
	p.parts = append(p.parts, part)
	p.size += part.Size()
}

func (p *pieces) Write(data []byte) (int, error) {
	skipped := min(p.skip, len(data))
	p.skip -= skipped
	if rest := data[skipped:]; len(rest) > 0 {
		p.add(io.NewSectionReader(bytes.NewReader(bytes.Clone(rest)), 0, int64(len(rest))))
	}
	return len(data), nil
}

func (p *pieces) ReadAt(into []byte, offset int64) (read int, err error) {
	for _, part := range p.parts {
		if length := min(part.Size()-offset, int64(len(into)-read)); length > 0 {
			if _, err := part.ReadAt(into[read:][:length], offset); err != nil {
				return read, err
			}
			read += int(length)
		}
		offset = max(offset-part.Size(), 0)
	}
	if read < len(into) {
		return read, io.EOF
	}
	return read, nil
}

// TakeNPZ is [ReadNPZ] for a file in memory, which it uses up: the arrays of an uncompressed file lie within data.
func TakeNPZ(data []byte) (Bundle, error) {
	return readNPZ(bytes.NewReader(data), int64(len(data)), func(member *zip.File) (Array, error) {
		start, err := member.DataOffset()
		size := member.UncompressedSize64
		if err != nil || member.Method != zip.Store || size > uint64(max(int64(len(data))-start, 0)) {
			return readMember(member)
		}
		npy := data[start:][:size]
		if crc32.ChecksumIEEE(npy) != member.CRC32 {
			return Array{}, zip.ErrChecksum
		}
		return takeNPY(npy)
	})
}

func takeNPY(npy []byte) (Array, error) {
	rest := bytes.NewReader(npy)
	h, err := ReadHeader(rest)
	if err != nil {
		return Array{}, err
	}
	const alignment = 16 // which is less than a header's length
	start := len(npy) - rest.Len()
	size, err := Count(append([]int{h.ItemSize}, h.Shape...))
	if err != nil || size == 0 || size > rest.Len() || start < alignment {
		return h.Read(rest)
	}
	aligned := start - int(uintptr(unsafe.Pointer(&npy[start]))%alignment)
	raw := npy[aligned:][:size:size]
	copy(raw, npy[start:])
	return h.array(raw)
}
