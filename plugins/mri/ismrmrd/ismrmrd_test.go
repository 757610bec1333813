package ismrmrd

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/array"
)

// small is a single coil with a partial echo, partial Fourier and oversampling.
var (
	small = cartesian.Setup{
		Grid: [2]int{6, 8}, Centre: [2]int{3, 2}, Echo: [2]int{2, 6}, Image: [2]int{3, 8}, Coils: 1, Slices: 2, Voxel: [3]float64{0.5, 2, 3},
	}
	smallLines = cartesian.Span{1, 6}
	smallXML   = fixture.Must(Describe(small, smallLines).XML())
)

func line(values ...complex64) Acquisition {
	return Record(small, 0, 2, append([]complex64{0, 0}, values...))
}

func layout(xml string, noise ...Acquisition) (Layout, error) {
	h, err := ParseHeader(xml)
	if err != nil {
		return Layout{}, err
	}
	return NewLayout(h, line(1, 2, 3, 4).Head, noise, Selection{})
}

func TestARecordingPlaysBackAsItself(t *testing.T) {
	l := fixture.Must(layout(smallXML))
	if !reflect.DeepEqual(l.Setup, small) || l.Lines != smallLines || l.Averages != 1 {
		t.Errorf("the layout is %+v", l)
	}
	a := line(1, 2i, 3, 4)
	a.Head = fixture.Must(ParseHead(fixture.Must(binary.Append(nil, binary.LittleEndian, a.Head))))
	if got := fixture.Must(l.Line([]Acquisition{a})); !slices.Equal(got, []complex64{0, 0, 1, 2i, 3, 4}) {
		t.Errorf("the line is %v", got)
	}
}

func TestMoreSamplesThanDeclaredAreOversampling(t *testing.T) {
	for _, view := range []float64{1, 2} { // that of the declared samples, or of those that arrive
		h, first := Describe(small, smallLines), Head{Channels: 1, Samples: 12, CentreSample: 6}
		h.Encodings[0].Encoded.FieldOfView.X *= view
		if s := fixture.Must(NewLayout(h, first, nil, Selection{})).Setup; s.Grid[0] != 12 || s.Echo != [2]int{0, 12} || s.Voxel != small.Voxel {
			t.Errorf("with %v times the field of view, the setup is %+v", view, s)
		}
	}
}

func TestASiemensBrainScanKeepsItsGrid(t *testing.T) {
	h := Header{Encodings: []Encoding{{
		Encoded: Space{XYZ[int]{640, 322, 1}, XYZ[float64]{440, 221.98, 7.5}}, Recon: Space{XYZ[int]{320, 320, 1}, XYZ[float64]{220, 220, 5}},
		Limits: Limits{Line: &Limit{0, 225, 113}},
	}}}
	l := fixture.Must(NewLayout(h, Head{Channels: 4, Samples: 640, CentreSample: 320}, nil, Selection{}))
	if got := l.Setup.Case(l.Lines).Geometry; got != "320x320, 4 coils, k-space 640x322, centre at 320/113, lines 0-225" {
		t.Errorf("the geometry is %q", got)
	}
}

func TestASlabWithUndeclaredTrainsHasNoTime(t *testing.T) {
	s := cartesian.Setup{Grid: [2]int{8, 192}, Image: [2]int{8, 192}, Slices: 160, Slab: cartesian.Slab{Grid: 160, Partitions: cartesian.Span{0, 160}}}
	for _, c := range []struct {
		repetition float64
		train      int
		want       float64
	}{{0.01, 0, 0.01}, {2.5, 160, 2.5 / 160}, {2.5, 0, 0}} {
		s.Train = c.train
		h := Describe(s, cartesian.Span{0, 192}).WithRepetitionTime(c.repetition)
		if got := fixture.Must(NewLayout(h, Head{Channels: 1, Samples: 8}, nil, Selection{})).Setup.SecondsPerCost; got != c.want {
			t.Errorf("%+v gives %v s for a line", c, got)
		}
	}
}

func TestLines(t *testing.T) {
	l := fixture.Must(layout(smallXML))
	reversed, trimmed := line(4, 3, 2, 1), line(1, 2, 3, 4)
	reversed.Head.Flags = Reversed
	trimmed.Data = []complex64{9, 9, 1, 2, 3, 4, 9}
	trimmed.Head.Samples, trimmed.Head.DiscardPre, trimmed.Head.DiscardPost, trimmed.Head.CentreSample = 7, 2, 1, 3
	for name, averages := range map[string][]Acquisition{
		"reversed": {reversed}, "with samples to discard": {trimmed}, "averaged": {line(0, 0, 0, 0), line(2, 4, 6, 8)},
	} {
		if got := fixture.Must(l.Line(averages)); !slices.Equal(got, []complex64{0, 0, 1, 2, 3, 4}) {
			t.Errorf("%s, the line is %v", name, got)
		}
	}
}

func TestTheOrderOfAveragesChangesNoBit(t *testing.T) {
	l, averages := fixture.Must(layout(smallXML)), []Acquisition{line(1e8, 0, 0, 0), line(-1e8, 0, 0, 0), line(3, 0, 0, 0)}
	for i := range averages {
		averages[i].Head.Index.Average = uint16(i)
	}
	slices.Reverse(averages)
	if got := fixture.Must(l.Line(averages)); got[2] != 1 {
		t.Errorf("the mean is %v", got[2])
	}
}

func TestNoiseIsScaledToTheLines(t *testing.T) {
	h, first := Describe(small, smallLines), line(1, 2, 3, 4).Head
	h.Encodings[0].Limits.Average, first.SampleTime = &Limit{Maximum: 3}, 1
	h.NoiseBandwidth = new(0.5)
	scan := Acquisition{Head: Head{Flags: Noise, Channels: 1, Samples: 2, SampleTime: 8}, Data: []complex64{1, 2i}}
	otherCoils := Acquisition{Head: Head{Flags: Noise, Channels: 2, Samples: 1}, Data: []complex64{5, 5}}
	noise := fixture.Must(NewLayout(h.Anonymous(), first, []Acquisition{scan, otherCoils, scan}, Selection{})).Setup.Noise
	if got := fixture.Must(array.Values[complex64](noise)); !slices.Equal(got, []complex64{2, 4i, 2, 4i}) {
		t.Errorf("at 8 times the dwell time, 4 averages and half the bandwidth, the noise is %v", got)
	}
}

func TestWhatIsALine(t *testing.T) {
	for _, c := range []struct {
		mode string
		head Head
		want bool
	}{
		{"embedded", Head{Flags: Calibration}, true},
		{"separate", Head{Flags: Calibration}, false},
		{"separate", Head{Flags: Calibration | CalibrationAndImaging | LastInSlice}, true},
		{"embedded", Head{Flags: Noise}, false},
		{"embedded", Head{Flags: PhaseCorrection}, false},
		{"embedded", Head{EncodingSpace: 1}, false},
	} {
		if h := (Header{Encodings: []Encoding{{Calibration: &c.mode}}}); h.IsLine(c.head) != c.want {
			t.Errorf("with %s calibration and flags %b, IsLine is %v", c.mode, c.head.Flags, !c.want)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	edited := func(old, text string) error {
		_, err := layout(strings.Replace(smallXML, old, text, 1))
		return err
	}
	changed := func(change func(*Acquisition)) error {
		a := line(1, 2, 3, 4)
		change(&a)
		_, err := fixture.Must(layout(smallXML)).Line([]Acquisition{a})
		return err
	}
	_, noisy := layout(smallXML, line(complex(float32(math.NaN()), 0), 0, 0, 0))
	for want, err := range map[string]error{
		`"radial"`:         edited("cartesian", "radial"),
		`"epi"`:            edited("cartesian", "epi"),
		"ConventionalEPI":  edited("</trajectory>", "</trajectory><trajectoryDescription><identifier>ConventionalEPI</identifier></trajectoryDescription>"),
		"multiband":        edited("</encoding>", "<parallelImaging><multiband><multiband_factor>2</multiband_factor></multiband></parallelImaging></encoding>"),
		"several slabs":    edited("<slice>", "<kspace_encoding_step_2><maximum>7</maximum></kspace_encoding_step_2><slice>"),
		"over the limits":  edited("<x>6</x>", "<x>1099511627776</x>"),
		"cannot be read":   edited("</encoding>", ""),
		"NaN":              noisy,
		"encoding limits":  changed(func(a *Acquisition) { a.Head.Index.Line = 6 }),
		"has 1 of 4":       changed(func(a *Acquisition) { a.Head.Samples = 8 }),
		"echo at sample 3": changed(func(a *Acquisition) { a.Head.CentreSample = 3 }),
		"holds 3 samples":  changed(func(a *Acquisition) { a.Data = a.Data[1:] }),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("it gives %v, want %q", err, want)
		}
	}
}

func TestSlicesAreStackedByPosition(t *testing.T) {
	for _, c := range []struct{ heights, want []float32 }{
		{[]float32{1, 3, 0, 2}, []float32{0, 1, 2, 3}},
		{[]float32{2, 1, 0}, []float32{2, 1, 0}},
	} {
		heads := map[uint16]Head{}
		for i, height := range c.heights {
			heads[uint16(i)] = Head{Position: [3]float32{0, height, 7}, SliceDirection: [3]float32{0, 1, 0}, Index: Counters{Slice: uint16(i)}}
		}
		if got := Stack(heads); !slices.EqualFunc(got, c.want, func(h Head, height float32) bool { return h.Position[1] == height }) {
			t.Errorf("heights %v are not stacked as %v", c.heights, c.want)
		}
	}
}

func TestAnAnonymousHeaderNamesNobody(t *testing.T) {
	h := fixture.Must(ParseHeader(strings.Replace(smallXML, "<encoding>", `<subjectInformation><patientID>secret</patientID></subjectInformation>
		<measurementInformation><frameOfReferenceUID>secret visit</frameOfReferenceUID></measurementInformation>
		<userParameters><userParameterLong><name>secret</name><value>1</value></userParameterLong></userParameters><encoding>`, 1)))
	patient, visit := h.Identifiers()
	if text := fixture.Must(h.Anonymous().XML()); text != smallXML || patient != "secret" || !slices.Equal(visit, []string{"", "secret visit"}) {
		t.Errorf("a header with %q and %q becomes %s", patient, visit, text)
	}
}

func FuzzLayout(f *testing.F) {
	sample := append(fixture.Must(binary.Append(nil, binary.LittleEndian, line(1, 2, 3, 4).Head)), smallXML...)
	fixture.Fuzz(f, [][]byte{sample}, 1000, 128<<20, func(t *testing.T, data []byte) {
		h, err := ParseHeader(string(data[min(len(data), HeadSize):]))
		if err != nil {
			return
		}
		a := Acquisition{Head: fixture.Must(ParseHead(data[:HeadSize])), Data: make([]complex64, 4)}
		if l, err := NewLayout(h, a.Head, []Acquisition{a}, Selection{}); err == nil {
			_, _ = l.Line([]Acquisition{a, a})
			if _, err := cartesian.ParseSetup(l.Setup.Case(l.Lines).Setup); err != nil || l.Lines[1] > l.Setup.Grid[1] {
				t.Errorf("%+v is no valid layout: %v", l, err)
			}
		}
	})
}

func TestRoundingDoesNotKeepInterleavedSlicesOutOfOrder(t *testing.T) {
	places := map[uint16]Head{}
	for slice, height := range []float32{0, 10, 5} {
		places[uint16(slice)] = Head{Position: [3]float32{0, 0, height}, SliceDirection: [3]float32{1e-7 * height, 0, 1}, Index: Counters{Slice: uint16(slice)}}
	}
	if stack := Stack(places); stack[1].Index.Slice != 2 {
		t.Errorf("the middle slice is %d", stack[1].Index.Slice)
	}
}
