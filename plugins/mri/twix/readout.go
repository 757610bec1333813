package twix

import (
	"encoding/binary"
	"fmt"
	"io"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

const (
	scanHeaderSize    = 192
	channelHeaderSize = 32
)

// A scanHeader starts a readout. Each channel follows, with a header of its own and its samples.
type scanHeader struct {
	FlagsAndLength    uint32
	_                 [8]byte  // identifiers
	TimeStamp         uint32   // since midnight, in ticks of 2.5 ms
	_                 [24]byte // the physiology's stamp, and the table's position
	Mask              mask
	Samples, Channels uint16
	Line, Average     uint16
	Slice, Partition  uint16
	Echo, Phase       uint16
	Repetition, Set   uint16
	Segment           uint16
	Free              [5]uint16 // Ida to Ide
	CutPre, CutPost   uint16
	CentreSample      uint16
	CoilSelect        uint16
	_                 [8]byte
	CentreLine        uint16
	CentrePartition   uint16
	Position          [3]float32
	Quaternion        [4]float32 // the real part first
	_                 [64]byte
}

// A mask is the set of a readout's flags.
type mask uint64

const (
	endOfAcquisition  mask = 1 << 0
	syncData          mask = 1 << 5 // physiology and the like, in place of channels
	reference         mask = 1 << 22
	referenceAndImage mask = 1 << 23
)

// flags says what the other bits become in ISMRMRD.
var flags = map[mask]ismrmrd.Flags{
	1 << 1: ismrmrd.RTFeedback, 1 << 2: ismrmrd.HPFeedback, 1 << 14: ismrmrd.PhaseStabilisationReference, 1 << 15: ismrmrd.PhaseStabilisation,
	1 << 21: ismrmrd.PhaseCorrection, reference: ismrmrd.Calibration, referenceAndImage: ismrmrd.CalibrationAndImaging,
	1 << 24: ismrmrd.Reversed, 1 << 25: ismrmrd.Noise, 1 << 51: ismrmrd.Dummy,
}

// unsupported names the bits that change what a line of the image means.
var unsupported = []struct {
	bit  mask
	name string
}{
	{1 << 12, "SCANSCALEFACTOR"}, {1 << 13, "2NDHADAMARPULSE"}, {1 << 17, "SIGNREV"}, {1 << 38, "SLICE_ACCEL_REFSCAN"},
	{1 << 40, "FIRST_SCAN_IN_BLADE"}, {1 << 47, "RETRO_REPEATTHISHEARTBEAT"}, {1 << 48, "RETRO_REPEATPREVHEARTBEAT"},
}

type readout struct {
	scanHeader
	offset int64 // of its first channel
}

func (h scanHeader) channelSize() int64 { return channelHeaderSize + 8*int64(h.Samples) }

// indexReadouts goes through the scan headers from start to end. If the end is only that of the file, a measurement
// that stops in the middle of a header has been cut short. Otherwise that is padding.
func indexReadouts(r io.ReaderAt, start, end int64, endIsGuessed bool) (readouts []readout, err error) {
	buffer := make([]byte, scanHeaderSize)
	for at := start; at < end; {
		if end-at < scanHeaderSize {
			if endIsGuessed {
				return nil, errTruncated
			}
			break
		}
		if _, err := r.ReadAt(buffer, at); err != nil {
			return nil, err
		}
		var h scanHeader
		if _, err := binary.Decode(buffer, binary.LittleEndian, &h); err != nil {
			return nil, err
		}
		if h.Mask&endOfAcquisition != 0 {
			break
		}
		// The stated length of an ordinary readout may cover several, so it is worked out.
		length := scanHeaderSize + int64(h.Channels)*h.channelSize()
		if h.Mask&syncData != 0 {
			length = int64(h.FlagsAndLength % (1 << 25))
		} else {
			readouts = append(readouts, readout{h, at + scanHeaderSize})
		}
		switch {
		case length < scanHeaderSize || length > end-at:
			return nil, errTruncated
		case len(readouts) > ismrmrd.MaxAcquisitions:
			return nil, fmt.Errorf("it has over %d readouts", ismrmrd.MaxAcquisitions)
		}
		at += length
	}
	return readouts, nil
}

// samples reads (channel, sample).
func (o readout) samples(r io.ReaderAt) ([]complex64, error) {
	block := make([]byte, int64(o.Channels)*o.channelSize())
	if _, err := r.ReadAt(block, o.offset); err != nil {
		return nil, err
	}
	samples := make([]complex64, int(o.Channels)*int(o.Samples))
	into := array.New(samples).Bytes()
	for channel := range int64(o.Channels) {
		into = into[copy(into, block[channel*o.channelSize():][channelHeaderSize:o.channelSize()]):]
	}
	return samples, nil
}

func (h scanHeader) head() ismrmrd.Head {
	head := ismrmrd.Head{
		Version: 1, TimeStamp: h.TimeStamp, Samples: h.Samples, Channels: h.Channels, AvailableChannels: h.Channels,
		DiscardPre: h.CutPre, DiscardPost: h.CutPost, CentreSample: h.CentreSample, Position: h.Position,
		Index: ismrmrd.Counters{
			Line: h.Line, Partition: h.Partition, Average: h.Average, Slice: h.Slice, Contrast: h.Echo, Phase: h.Phase,
			Repetition: h.Repetition, Set: h.Set, Segment: h.Segment, User: [8]uint16(append(h.Free[:], h.CentreLine, h.CentrePartition, 0)),
		},
	}
	for bit, flag := range flags {
		if h.Mask&bit != 0 {
			head.Flags |= flag
		}
	}
	if h.CoilSelect != 0 && head.Flags.Has(ismrmrd.Noise) { // an adjustment's second set of coils is the body coil
		head.Flags = ismrmrd.Dummy
	}
	// The quaternion turns the axes of phase, readout and slice, in that order, into the patient's.
	if q := h.Quaternion; q != [4]float32{} {
		rotation := r3.Rotation{Real: float64(q[0]), Imag: float64(q[1]), Jmag: float64(q[2]), Kmag: float64(q[3])}
		head.PhaseDirection = ismrmrd.Triple(rotation.Rotate(r3.Vec{X: 1}))
		head.ReadDirection = ismrmrd.Triple(rotation.Rotate(r3.Vec{Y: 1}))
		head.SliceDirection = ismrmrd.Triple(rotation.Rotate(r3.Vec{Z: 1}))
	}
	return head
}

// isLine reports whether the readout belongs to the image. Reference lines are left out of that.
func (h scanHeader) isLine() bool {
	for bit, flag := range flags {
		if h.Mask&bit != 0 && !flag.Has(ismrmrd.Calibration|ismrmrd.CalibrationAndImaging|ismrmrd.Reversed) {
			return false
		}
	}
	return h.Mask&reference == 0 || h.Mask&referenceAndImage != 0
}
