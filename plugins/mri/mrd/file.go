package mrd

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
)

// IsStream reports whether a file starts as a captured stream does: with a configuration, a header or a text.
func IsStream(r io.ReaderAt) bool {
	var id uint16
	err := binary.Read(io.NewSectionReader(r, 0, 2), binary.LittleEndian, &id)
	return err == nil && (id == idConfigFile || id == idConfigText || id == idHeader || id == idText)
}

// ReadFile goes through a captured stream, in which each header starts a measurement.
func ReadFile(r io.ReaderAt, size int64) (all []ismrmrd.Measurement, err error) {
	var offsets [][]int64 // of the acquisitions of each measurement, and of what follows each
	section := io.NewSectionReader(r, 0, size)
	stream := NewReader(section, 0)
	for at := int64(0); at < size; {
		message, err := stream.Next()
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errors.New("its MRD stream is truncated; copy it again")
		}
		if err != nil {
			return nil, err
		}
		read, _ := section.Seek(0, io.SeekCurrent) // which cannot fail
		start, last := at, len(all)-1
		at = read - int64(stream.stream.Buffered())
		switch m := message.(type) {
		case Header:
			header, err := ismrmrd.ParseHeader(string(m))
			if err != nil {
				return nil, err
			}
			all, offsets = append(all, ismrmrd.Measurement{Header: header}), append(offsets, nil)
		case Acquisition:
			if last < 0 {
				return nil, errors.New("an acquisition comes before the header")
			}
			if len(all[last].Heads) == ismrmrd.MaxAcquisitions {
				return nil, fmt.Errorf("it has over %d acquisitions", ismrmrd.MaxAcquisitions)
			}
			all[last].Heads, offsets[last] = append(all[last].Heads, m.Head), append(offsets[last], start, at)
		}
	}
	for n, bounds := range offsets {
		all[n].Read = func(i int) (ismrmrd.Acquisition, error) {
			message, err := NewReader(io.NewSectionReader(r, bounds[2*i], bounds[2*i+1]-bounds[2*i]), 0).Next()
			a, _ := message.(Acquisition)
			return a.Acquisition, err
		}
	}
	return all, nil
}
