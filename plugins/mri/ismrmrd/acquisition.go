package ismrmrd

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// HeadSize is the number of bytes in a [Head].
const HeadSize = 340

// A Head is the header of an acquisition. [encoding/binary] gives its little-endian form on the wire.
type Head struct {
	Version              uint16
	Flags                Flags
	MeasurementUID       uint32
	ScanCounter          uint32
	TimeStamp            uint32
	PhysiologyTimeStamps [3]uint32
	Samples              uint16
	AvailableChannels    uint16
	Channels             uint16
	ChannelMask          [16]uint64
	DiscardPre           uint16
	DiscardPost          uint16
	CentreSample         uint16
	EncodingSpace        uint16
	TrajectoryDimensions uint16
	SampleTime           float32 // microseconds
	Position             [3]float32
	ReadDirection        [3]float32
	PhaseDirection       [3]float32
	SliceDirection       [3]float32
	TablePosition        [3]float32
	Index                Counters
	UserInts             [8]int32
	UserFloats           [8]float32
}

// Counters say where an acquisition belongs.
type Counters struct {
	Line       uint16 // kspace_encode_step_1
	Partition  uint16 // kspace_encode_step_2
	Average    uint16
	Slice      uint16
	Contrast   uint16
	Phase      uint16
	Repetition uint16
	Set        uint16
	Segment    uint16
	User       [8]uint16
}

// Flags is a set of bits. The standard numbers them from 1.
type Flags uint64

// The flags that matter here.
const (
	LastInSlice                 Flags = 1 << (8 - 1)
	Noise                       Flags = 1 << (19 - 1)
	Calibration                 Flags = 1 << (20 - 1)
	CalibrationAndImaging       Flags = 1 << (21 - 1)
	Reversed                    Flags = 1 << (22 - 1)
	Navigator                   Flags = 1 << (23 - 1)
	PhaseCorrection             Flags = 1 << (24 - 1)
	HPFeedback                  Flags = 1 << (26 - 1)
	Dummy                       Flags = 1 << (27 - 1)
	RTFeedback                  Flags = 1 << (28 - 1)
	SurfaceCoilCorrection       Flags = 1 << (29 - 1)
	PhaseStabilisationReference Flags = 1 << (30 - 1)
	PhaseStabilisation          Flags = 1 << (31 - 1)
	Compressed                  Flags = 0xf << (53 - 1) // in any of four ways

	undefinedFlags Flags = (1<<21 - 1) << (32 - 1) // 32 to 52
	userFlags      Flags = 0xff << (57 - 1)
	// SurfaceCoilCorrection is not among these: Siemens' converter sets it on ordinary lines.
	notImaging = Noise | Navigator | PhaseCorrection | HPFeedback | Dummy | RTFeedback | PhaseStabilisationReference | PhaseStabilisation
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// lowest is the standard's number for the first flag that is set.
func (f Flags) lowest() int { return bits.TrailingZeros64(uint64(f)) + 1 }

// ParseHead decodes exactly [HeadSize] bytes.
func ParseHead(data []byte) (h Head, err error) {
	if len(data) != HeadSize {
		return h, fmt.Errorf("an acquisition header has %d bytes, where ISMRMRD has %d", len(data), HeadSize)
	}
	_, err = binary.Decode(data, binary.LittleEndian, &h)
	return h, err
}

// kept is the number of samples in a coil once those marked for discarding are gone.
func (h Head) kept() int { return int(h.Samples) - int(h.DiscardPre) - int(h.DiscardPost) }

// centre is the index of zero frequency among the kept samples. Writers that do not know it leave it at 0.
func (h Head) centre() int {
	if centre := int(h.CentreSample) - int(h.DiscardPre); centre > 0 && centre < h.kept() {
		return centre
	}
	return h.kept() / 2
}

// An Acquisition is one readout.
type Acquisition struct {
	Head Head
	Data []complex64 // (channel, sample)
	// Trajectory is (sample, dimension). Most Cartesian scans have none.
	Trajectory []float32
}

// Check refuses samples that do not fit their head, or are no Cartesian readout.
func (a Acquisition) Check() error {
	if h := a.Head; len(a.Data) != int(h.Channels)*int(h.Samples) {
		return fmt.Errorf("an acquisition declares %d channels of %d samples, but holds %d samples in all", h.Channels, h.Samples, len(a.Data))
	}
	if !a.isCartesian() {
		return errors.New("its trajectory is not evenly spaced along one axis, as a Cartesian readout is")
	}
	return nil
}

// isCartesian looks at the steps between kept samples. They must be alike, and along the same axis.
func (a Acquisition) isCartesian() bool {
	const tolerance = 0.05 // of a step
	width, kept := int(a.Head.TrajectoryDimensions), a.Head.kept()
	if width == 0 || kept < 2 || len(a.Trajectory) != width*int(a.Head.Samples) {
		return true
	}
	at := func(sample, axis int) float64 {
		return float64(a.Trajectory[(int(a.Head.DiscardPre)+sample)*width+axis])
	}
	along, step := 0, 0.0
	for axis := range min(width, 2) { // a third may hold weights
		if mean := (at(kept-1, axis) - at(0, axis)) / float64(kept-1); math.Abs(mean) > math.Abs(step) {
			along, step = axis, mean
		}
	}
	for sample := 1; sample < kept; sample++ {
		for axis := range min(width, 2) {
			departure := at(sample, axis) - at(0, axis)
			if axis == along {
				departure = at(sample, axis) - at(sample-1, axis) - step
			}
			if math.Abs(departure) > tolerance*math.Abs(step) {
				return false
			}
		}
	}
	return true
}

// channel is the kept samples of one channel.
func (a Acquisition) channel(c int) []complex64 {
	return a.Data[c*int(a.Head.Samples)+int(a.Head.DiscardPre):][:a.Head.kept()]
}

// forwards is the kept samples of one channel, turned round if the readout was reversed.
func (a Acquisition) forwards(c int) []complex64 {
	samples := a.channel(c)
	if a.Head.Flags.Has(Reversed) {
		samples = slices.Clone(samples)
		slices.Reverse(samples)
	}
	return samples
}
