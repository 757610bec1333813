package live_test

import (
	"bytes"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/simulator"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// slabXML is oversampled along the readout and the slices, and has partial Fourier in its partitions.
const slabXML = `<ismrmrdHeader><encoding><trajectory>cartesian</trajectory>
<encodedSpace><matrixSize><x>32</x><y>14</y><z>10</z></matrixSize><fieldOfView_mm><x>64</x><y>28</y><z>40</z></fieldOfView_mm></encodedSpace>
<reconSpace><matrixSize><x>16</x><y>14</y><z>7</z></matrixSize><fieldOfView_mm><x>32</x><y>28</y><z>28</z></fieldOfView_mm></reconSpace>
<encodingLimits><kspace_encoding_step_1><maximum>13</maximum><center>7</center></kspace_encoding_step_1>
<kspace_encoding_step_2><minimum>2</minimum><maximum>9</maximum><center>5</center></kspace_encoding_step_2></encodingLimits>
</encoding></ismrmrdHeader>`

// writeSlab records some lines of a bead that lies 6, −4 and 8 mm from the slab's centre along its three axes.
func writeSlab(t *testing.T, takes func(phase, partition int) bool) string {
	messages := []mrd.Message{mrd.Header(slabXML)}
	for n := 2 * 14; n < 10*14; n++ {
		phase, partition := n%14-7, n/14-5
		a := ismrmrd.Acquisition{Head: ismrmrd.Head{
			Version: 1, Samples: 32, CentreSample: 16, Channels: 1, Index: ismrmrd.Counters{Line: uint16(n % 14), Partition: uint16(n / 14)},
			Position: [3]float32{10, 20, 30}, ReadDirection: [3]float32{0, 0, 1}, PhaseDirection: [3]float32{0, 1, 0}, SliceDirection: [3]float32{1, 0, 0},
		}}
		for k := -16; k < 16; k++ {
			cycles := 6*float64(k)/64 - 4*float64(phase)/28 + 8*float64(partition)/40
			a.Data = append(a.Data, complex64(cmplx.Rect(math.Exp(-float64(k*k)/30), -2*math.Pi*cycles)))
		}
		if takes(phase, partition) {
			messages = append(messages, mrd.Acquisition{Acquisition: a})
		}
	}
	var stream bytes.Buffer
	path := filepath.Join(t.TempDir(), "slab.mrd")
	fixture.Must(0, mrd.Write(&stream, append(messages, mrd.Close{})...))
	fixture.Must(0, os.WriteFile(path, stream.Bytes(), 0o600))
	return path
}

func everyLine(int, int) bool { return true }

func replaySlab(t *testing.T, path string) (plugin.Case, plugin.Truth, error) {
	player := fixture.Must(replay.Definition.Make(t.Context(), configure(replay.Definition, nil)))
	truth, err := player.Truth(t.Context(), plugin.Source{Path: path})
	return fixture.Must(player.Open(t.Context(), plugin.Source{Path: path})), truth, err
}

func playSlab(l link, request simulator.Request) plugin.Case {
	request.Config = configure(replay.Definition, nil)
	recording, opened := fixture.Must(simulator.Load(l.Context(), request)), l.open()
	later(func() (simulator.Report, error) {
		return simulator.Scanner{Address: l.address, Timeout: time.Minute}.Play(l.Context(), recording)
	})
	return fixture.Must(opened())
}

func TestABeadInASlabIsImagedWhereItLies(t *testing.T) {
	path := writeSlab(t, everyLine)
	c, truth, err := replaySlab(t, path)
	expect(t, err, nil)
	expect(t, c.Geometry, "16x14x7, 1 coil, k-space 32x14x10, partitions 2-9")
	s, pixels := fixture.Must(cartesian.SetupOf(c)), fixture.Must(array.Values[float32](truth.Value))
	at := slices.Index(pixels, slices.Max(pixels))
	p, row, column := s.Places[at/(16*14)], float64(at/14%16), float64(at%14)
	expect(t, r3.Add(s.Corner(p), r3.Add(r3.Scale(2*row, p.Readout), r3.Scale(2*column, p.Phase))), r3.Vec{X: 18, Y: 16, Z: 36})
	simulate(t, nil, path)
}

func TestAnEllipticalScanHasNoCorners(t *testing.T) {
	path := writeSlab(t, func(phase, partition int) bool { return math.Hypot(float64(phase)/7, float64(partition)/4) <= 1 })
	want, truth, err := replaySlab(t, path)
	expect(t, err, nil)
	expect(t, len(want.Actions), 85)
	l := newLink(t, settings{"elliptical": true})
	expect(t, playSlab(l, simulator.Request{Path: path}).Geometry, want.Geometry)
	expect(t, len(fixture.Must(l.measure(want.Untaken(nil)...)).Actions), 85)
	got := fixture.Must(l.instrument.(plugin.Referee).Truth(t.Context(), l.source))
	expect(t, bytes.Equal(got.Value.Bytes(), truth.Value.Bytes()), true)
}

func TestAnEllipseThatMissesTheOutermostLineKeepsTheDeclaredGeometry(t *testing.T) {
	c, _, err := replaySlab(t, writeSlab(t, func(phase, partition int) bool { return math.Hypot(float64(phase)/7, float64(partition)/4) < 1 }))
	expect(t, err, nil)
	expect(t, c.Geometry, "16x14x7, 1 coil, k-space 32x14x10, partitions 2-9, elliptical")
	c, _, _ = replaySlab(t, writeSlab(t, func(phase, _ int) bool { return phase > -7 }))
	expect(t, c.Geometry, "16x14x7, 1 coil, k-space 32x14x10, lines 1-13, partitions 2-9")
}

func TestAnUndersampledSlabKeepsItsLinesAndHasNoTruth(t *testing.T) {
	c, _, err := replaySlab(t, writeSlab(t, func(phase, partition int) bool { return phase != 1 || partition != 1 }))
	expect(t, len(c.Actions), 8*14)
	expect(t, err != nil && strings.Contains(err.Error(), "undersampled"), true)
}

func TestRepeatsShowAShiftAlongEveryAxisOfASlab(t *testing.T) {
	path := writeSlab(t, everyLine)
	c, _, _ := replaySlab(t, path)
	all := c.Untaken(nil)
	for _, faults := range []simulator.Faults{{}, {Shift: 1}, {Shift: 1, Angle: 90}, {Shift: 1, Tilt: 90}} {
		l := newLink(t, nil)
		order := fixture.Must(l.instrument.(plugin.Sequencer).Sequence(t.Context(), plugin.SequenceRequest{Case: c, Order: all, RoundEnds: []int{100}}))
		faults.After = 50
		playSlab(l, simulator.Request{Path: path, Order: order, Faults: faults})
		_, err := l.measure(all[:100]...)
		if moved := err != nil && strings.Contains(err.Error(), "moved"); moved != (faults.Shift > 0) {
			t.Errorf("%+v gives %v", faults, err)
		}
	}
}
