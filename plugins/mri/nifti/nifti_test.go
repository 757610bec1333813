package nifti

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
)

func open(data []byte) (*Image, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func TestFilesFromNibabel(t *testing.T) {
	fixture.EachExpected(t, "data/formats/nifti", func(t *testing.T, path string, want fixture.Expected) {
		data := fixture.Must(os.ReadFile(path))
		if strings.HasSuffix(path, ".gz") {
			data = fixture.Must(io.ReadAll(fixture.Must(gzip.NewReader(bytes.NewReader(data)))))
		}
		m, values := fixture.Must(open(data)), []float32{}
		for n := range m.Shape[2] * m.Shape[3] {
			values = append(values, fixture.Must(m.Slice(n))...)
		}
		a := array.New(values, m.Shape[3], m.Shape[2], m.Shape[1], m.Shape[0]).Transpose(3, 2, 1, 0)
		want.Check(t, a.Shape(), fixture.Must(array.Values[complex128](a)))
		if !slices.Equal(m.Voxel[:], want.PixDim[:3]) {
			t.Errorf("the voxel is %v, want %v", m.Voxel, want.PixDim[:3])
		}
	})
}

func written() []byte {
	var file bytes.Buffer
	return fixture.Must(&file, Write(&file, array.New([]float64{1, 2, 3, 4, 5, 6}, 2, 3), [3]float64{0.5, 2, 0}, Space{})).Bytes()
}

// asVersion2 is the file that written gives, as a complex NIfTI-2 image in metres.
func asVersion2() []byte {
	h := header2{
		Size: size2, Magic: [4]byte([]byte(magic2)), Datatype: 32, Dim: [8]int64{2, 2, 3}, Units: 1, DimInfo: 1,
		PixDim: [8]float64{1, 0.0005, -0.002, 0.001},
	}
	file := append(fixture.Must(binary.Append(nil, binary.BigEndian, h)), 0, 0, 0, 0)
	return fixture.Must(binary.Append(file, binary.BigEndian, []complex64{1, 4i, -2, 3 + 4i, 3, 6}))
}

func TestBothVersions(t *testing.T) {
	for _, file := range [][]byte{written(), asVersion2()} {
		m := fixture.Must(open(file))
		values := fixture.Must(m.Slice(0))
		if m.Shape != [4]int{2, 3, 1, 1} || m.Voxel != [3]float64{0.5, 2, 1} || m.Axes != [3]int{0, 1, 2} || !slices.Equal(values, []float32{1, 4, 2, 5, 3, 6}) {
			t.Errorf("it is read as %+v with values %v", m, values)
		}
	}
}

func TestAHeaderThatClaimsATerabyte(t *testing.T) {
	file := written()
	fixture.Must(binary.Encode(file[40:], binary.LittleEndian, []int16{3, 1 << 14, 1 << 14, 1 << 10}))
	if _, err := open(file); err == nil || !strings.Contains(err.Error(), "cannot hold shape [16384 16384 1024]") {
		t.Errorf("it gives %v", err)
	}
}

func FuzzImage(f *testing.F) {
	fixture.Fuzz(f, [][]byte{written(), asVersion2()}, 1000, 16<<20, func(t *testing.T, data []byte) {
		if m, err := open(data); err == nil {
			if values, err := m.Slice(m.Shape[2]*m.Shape[3] - 1); err != nil || len(values) != m.Shape[0]*m.Shape[1] {
				t.Errorf("the last slice of %v has %d values: %v", m.Shape, len(values), err)
			}
		}
	})
}
