// Package sequence records a phantom as a scanner with averages or echo trains would.
package sequence

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
)

// RepetitionTime is that of every scan, in seconds.
const RepetitionTime = 2

// A Scan is one slice of one head, of [phantom.Size] and with [phantom.Coils].
type Scan struct {
	Averages int     // 0 for one
	Train    int     // 0 for none. Each echo takes a band of lines, in ascending order.
	Noise    float64 // √E|n|² of one sample, over full brightness
	Seed     uint64  // of the noise alone
}

// Write saves the scan as an MRD stream in a folder of its own.
func (s Scan) Write(t testing.TB) (path string) {
	const size, coils = phantom.Size, phantom.Coils
	square := [2]int{size, size}
	setup := cartesian.Setup{
		Grid: square, Image: square, Centre: [2]int{size / 2, size / 2}, Echo: [2]int{0, size}, Coils: coils, Slices: 1, Averages: s.Averages, Train: s.Train,
	}
	header := fixture.Must(ismrmrd.Describe(setup, cartesian.Span{0, size}).WithRepetitionTime(RepetitionTime).XML())
	messages := []mrd.Message{mrd.Header(header)}
	kspace := phantom.Scanner{Rows: size, Columns: size, Coils: coils, Seed: 1}.KSpace(phantom.NewHead(1).Slice(size, 0), 0)
	random, sd := rand.New(rand.NewPCG(s.Seed, 1)), s.Noise/math.Sqrt2
	for _, action := range setup.InEveryPass(s.order()) {
		line, _ := setup.Split(action)
		values := make([]complex64, coils*size)
		for i := range values {
			values[i] = kspace[i*size+line] + complex64(complex(sd*random.NormFloat64(), sd*random.NormFloat64()))
		}
		messages = append(messages, mrd.Acquisition{Acquisition: ismrmrd.Record(setup, 0, action, values)})
	}
	var stream bytes.Buffer
	fixture.Must(0, mrd.Write(&stream, append(messages, mrd.Close{})...))
	path = filepath.Join(t.TempDir(), "scan.mrd")
	fixture.Must(0, os.WriteFile(path, stream.Bytes(), 0o600))
	return path
}

// order needs a train whose length divides the lines.
func (s Scan) order() (lines []int) {
	shots := phantom.Size / cmp.Or(s.Train, 1)
	for shot := range shots {
		for line := shot; line < phantom.Size; line += shots {
			lines = append(lines, line)
		}
	}
	return lines
}
