// Package twix reads Siemens raw data files of software VD and later, as ISMRMRD measurements.
//
// A file has a table of measurements. Each has its protocol as text, and then its readouts.
package twix

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
)

// ErrNotTwix marks a file of another program, many of which also end in .dat.
var ErrNotTwix = errors.New("it is not Siemens raw data")

var errTruncated = errors.New("it is truncated or damaged; copy it again")

const (
	maxMeasurements = 64
	maxProtocol     = 64 << 20
)

// An entry is a row of the table of measurements.
type entry struct {
	_              [8]byte
	Offset, Length uint64
	_              [64]byte // the patient's name
	Protocol       [64]byte
}

// Read gives the file's last measurement, which is the scan, and the noise scans of the adjustments before it.
func Read(r io.ReaderAt, size int64) (scan ismrmrd.Measurement, noise []ismrmrd.Acquisition, err error) {
	entries, err := readTable(r, size)
	if err != nil {
		return scan, nil, err
	}
	last := len(entries) - 1
	for i, e := range entries[:last] {
		adjustment, err := readMeasurement(r, size, e)
		if err != nil {
			return scan, nil, fmt.Errorf("measurement %d: %w", i+1, err)
		}
		scans, err := adjustment.convert(r).Noise(len(adjustment.readouts))
		if err != nil {
			return scan, nil, fmt.Errorf("measurement %d: %w", i+1, err)
		}
		if len(scans) > 0 {
			noise = scans
		}
	}
	m, err := readMeasurement(r, size, entries[last])
	if err != nil {
		return scan, nil, err
	}
	scan = m.convert(r)
	if scan.Header.IsAdjustment() {
		return scan, nil, nil
	}
	return scan, noise, m.check()
}

func readTable(r io.ReaderAt, size int64) ([]entry, error) {
	var start struct {
		Zero, Count uint32
		Name        [6]byte // in a VB file, which has no table, that of the protocol's first part
	}
	if binary.Read(io.NewSectionReader(r, 0, size), binary.LittleEndian, &start) != nil {
		return nil, ErrNotTwix
	}
	switch {
	case string(start.Name[:]) == "Config":
		return nil, errors.New("it is Siemens raw data of software VB, and only VD and later are read; convert it with siemens_to_ismrmrd")
	case start.Zero != 0 || start.Count < 1 || start.Count > maxMeasurements:
		return nil, ErrNotTwix
	}
	entries := make([]entry, start.Count)
	if binary.Read(io.NewSectionReader(r, 8, size), binary.LittleEndian, entries) != nil {
		return nil, errTruncated
	}
	return entries, nil
}

// A measurement is what one entry of the table points to.
type measurement struct {
	name     string
	protocol protocol
	readouts []readout
}

func readMeasurement(r io.ReaderAt, size int64, e entry) (measurement, error) {
	if e.Offset > uint64(size) || e.Length > uint64(size)-e.Offset {
		return measurement{}, errTruncated
	}
	start, end := int64(e.Offset), int64(e.Offset+e.Length)
	if e.Length == 0 { // as some scanners leave it
		end = size
	}
	var length uint32
	err := binary.Read(io.NewSectionReader(r, start, end-start), binary.LittleEndian, &length)
	if err != nil || length < 8 || int64(length) > min(end-start, maxProtocol) {
		return measurement{}, errTruncated
	}
	text := make([]byte, length)
	if _, err := r.ReadAt(text, start); err != nil {
		return measurement{}, err
	}
	name, _, _ := bytes.Cut(e.Protocol[:], []byte{0})
	readouts, err := indexReadouts(r, start+int64(length), end, e.Length == 0)
	return measurement{string(name), protocol(text), readouts}, err
}

// convert gives the measurement ISMRMRD's header and heads.
func (m measurement) convert(r io.ReaderAt) ismrmrd.Measurement {
	heads := make([]ismrmrd.Head, len(m.readouts))
	dwell := m.protocol.number("sRXSPEC.alDwellTime[0]") / 1000
	for i, readout := range m.readouts {
		heads[i] = readout.head()
		heads[i].SampleTime = float32(dwell)
		if heads[i].Flags.Has(ismrmrd.Noise) {
			heads[i].SampleTime = noiseDwell(m.name, int(readout.Samples))
		}
	}
	return ismrmrd.Measurement{Header: m.header(), Heads: heads, Read: func(i int) (ismrmrd.Acquisition, error) {
		samples, err := m.readouts[i].samples(r)
		return ismrmrd.Acquisition{Head: heads[i], Data: samples}, err
	}}
}

// noiseDwell is the microseconds between samples of a noise scan, which the file does not give. These are the
// values that siemens_to_ismrmrd takes.
func noiseDwell(protocol string, samples int) float32 {
	switch protocol {
	case "AdjCoilSens":
		return 5
	case "AdjQuietCoilSens":
		return 4
	}
	return float32(76800/max(samples, 1)) / 10
}
