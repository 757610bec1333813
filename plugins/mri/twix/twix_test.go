package twix

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
)

const productProtocol = `
<ParamString."PatientID">  { "subject 7"  }
<ParamDouble."flReadoutOSFactor">  { <Precision> 6  2.000000  }
sKSpace.lBaseResolution	 = 	4
sKSpace.lPhaseEncodingLines	 = 	6
sKSpace.dPhaseOversamplingForDialog	 = 	0.5
sKSpace.ucTrajectory	 = 	0x1
sRXSPEC.alDwellTime[0]	 = 	20000
sSliceArray.asSlice[0].dThickness	 = 	5.0
sSliceArray.asSlice[0].dPhaseFOV	 = 	8.0
sSliceArray.asSlice[0].dReadoutFOV	 = 	8.0
`

func pack(fields ...any) (packed []byte) {
	for _, field := range fields {
		packed = fixture.Must(binary.Append(packed, binary.LittleEndian, field))
	}
	return packed
}

// line has two channels, whose samples are the line's number plus 1 and plus 2.
func line(number uint16, flags mask) []byte {
	half := float32(math.Sqrt(0.5))
	h := scanHeader{Mask: flags, Samples: 8, Channels: 2, Line: number, CentreSample: 4, CentreLine: 2, Position: [3]float32{1, 2, 3}, Quaternion: [4]float32{half, 0, 0, half}}
	channel := func(n float32) []byte {
		return pack([channelHeaderSize]byte{}, slices.Repeat([]complex64{complex(float32(number)+n, 0)}, 8))
	}
	return pack(h, channel(1), channel(2))
}

// file has an adjustment with a noise scan, and then five of six lines among other readouts.
func file(protocol string, flags mask) []byte {
	body := func(readouts ...[]byte) []byte {
		return pack(uint32(8+len(protocol)), uint32(1), []byte(protocol), slices.Concat(readouts...), scanHeader{Mask: endOfAcquisition})
	}
	physiology := pack(scanHeader{Mask: syncData, FlagsAndLength: 1<<25 | (scanHeaderSize + 4)}, uint32(0))
	adjustment := body(line(0, 1<<25), line(0, 0))
	scan := body(line(2, 1<<21), line(0, 0), physiology, line(1, 0), line(2, flags), line(3, 0), line(4, 0))
	const table = 8 + 2*152
	first := entry{Offset: table, Length: uint64(len(adjustment))}
	copy(first.Protocol[:], "AdjCoilSens")
	return pack(uint32(0), uint32(2), first, entry{Offset: table + first.Length, Length: uint64(len(scan))}, adjustment, scan)
}

func catalogue(data []byte) (*ismrmrd.Catalogue, error) {
	m, noise, err := Read(bytes.NewReader(data), int64(len(data)))
	if err != nil || !m.HasLines() {
		return nil, errors.Join(err, errors.New("no scan"))
	}
	return ismrmrd.NewCatalogue(m, ismrmrd.Selection{}, func() ([]ismrmrd.Acquisition, error) { return noise, nil })
}

func TestAScanAfterItsAdjustment(t *testing.T) {
	c := fixture.Must(catalogue(file(productProtocol, 1<<10)))
	patient, _ := c.Header.Identifiers()
	if got := fmt.Sprint(c.Setup.Case(c.Lines).Geometry, c.Setup.Voxel, patient); got != "4x4, 2 coils, k-space 8x6, centre at 4/2, lines 0-4, with noise[2 2 5]subject 7" {
		t.Errorf("it is %s", got)
	}
	if got := fixture.Must(c.KSpace(0))[8*6:][:6]; !slices.Equal(got, []complex64{2, 3, 4, 5, 6, 0}) {
		t.Errorf("the second coil starts with %v", got)
	}
	if p := c.Places()[0]; r3.Norm(r3.Sub(p.Readout, r3.Vec{X: 1}))+r3.Norm(r3.Sub(p.Phase, r3.Vec{Y: -1})) > 1e-6 || p.Centre.Z != 3 {
		t.Errorf("it lies at %+v", p)
	}
}

func TestASlabWithSliceOversampling(t *testing.T) {
	protocol := productProtocol + "sKSpace.lImagesPerSlab = 4\nsKSpace.lPartitions = 5\nsKSpace.dSliceOversamplingForDialog = 0.25\n"
	body := pack(uint32(8+len(protocol)), uint32(1), []byte(protocol))
	for n := range uint16(4 * 6) { // the last partition is left out
		h := scanHeader{Samples: 8, Channels: 1, Line: n % 6, Partition: n / 6, CentreSample: 4, CentreLine: 3, CentrePartition: 2, Quaternion: [4]float32{1}}
		body = append(body, pack(h, [channelHeaderSize]byte{}, slices.Repeat([]complex64{complex(float32(n), 0)}, 8))...)
	}
	c := fixture.Must(catalogue(pack(uint32(0), uint32(1), entry{Offset: 8 + 152, Length: uint64(len(body))}, body)))
	if got := fmt.Sprint(c.Setup.Case(c.Lines).Geometry, c.Setup.Voxel); got != "4x4x4, 1 coil, k-space 8x6x5, partitions 0-3[2 2 1.25]" {
		t.Errorf("it is %s", got)
	}
	if got := fixture.Must(c.SlabLine(0, c.Setup.Line(1, 3)))[0]; got != 19 {
		t.Errorf("line 1 of partition 3 is readout %v", got)
	}
	if places := c.Places(); len(places) != 4 || places[0].Centre.Z != 2.5 || places[3].Centre.Z != -1.25 {
		t.Errorf("its slices lie at %+v", places)
	}
}

func TestPulseqIsDescribedByItsReadouts(t *testing.T) {
	c := fixture.Must(catalogue(file(productProtocol+`tSequenceFileName = "%CustomerSeq%\pulseq"`, 0)))
	if c.Setup.Image != [2]int{8, 5} || c.Setup.Grid != c.Setup.Image {
		t.Errorf("its setup is %+v", c.Setup)
	}
}

func TestRefusals(t *testing.T) {
	whole := file(productProtocol, 0)
	for want, data := range map[string][]byte{
		"radial": file(strings.Replace(productProtocol, "0x1", "0x2", 1), 0), "epi": file(productProtocol+"sFastImaging.lEPIFactor = 64\n", 0),
		"SIGNREV": file(productProtocol, 1<<17), "truncated": whole[:len(whole)-1], "VB": pack(uint32(20000), uint32(5), []byte("Config\x00")),
		"not Siemens": []byte("1.0 2.0 3.0\n4.0 5.0 6.0\n"),
	} {
		if _, err := catalogue(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("it gives %v, want %q", err, want)
		}
	}
}

func FuzzFile(f *testing.F) {
	fixture.Fuzz(f, [][]byte{file(productProtocol, 0)}, 1000, 600<<20, func(_ *testing.T, data []byte) {
		if c, err := catalogue(data); err == nil && len(c.Stack) > 0 {
			if c.Setup.Is3D() {
				_, _ = c.SlabLine(0, 0)
				return
			}
			_, _ = c.KSpace(0)
		}
	})
}
