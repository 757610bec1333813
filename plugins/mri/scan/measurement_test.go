package scan

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
)

const size = phantom.Size

var (
	headSetup = whole([2]int{size, size}, phantom.Coils, 1, 1).Setup
	headScan  = phantom.Subject(1, 1).Row(0)
	headLines = headScan.Transpose(2, 0, 1)
)

type change = func(*ismrmrd.Acquisition)

// linesOf gives the phantom's lines from first to before end, each after the changes.
func linesOf(first, end, step int, changes ...change) (lines []mrd.Message) {
	for line := first; line < end; line += step {
		a := ismrmrd.Record(headSetup, 0, line, fixture.Must(array.Values[complex64](headLines.Row(line))))
		for _, apply := range changes {
			apply(&a)
		}
		lines = append(lines, mrd.Acquisition{Acquisition: a})
	}
	return lines
}

func flagged(flags ismrmrd.Flags) change {
	return func(a *ismrmrd.Acquisition) { a.Head.Flags |= flags }
}

func renumbered(by int) change {
	return func(a *ismrmrd.Acquisition) { a.Head.Index.Line += uint16(by) }
}

func brighter(a *ismrmrd.Acquisition) {
	for i := range a.Data {
		a.Data[i] *= 3
	}
}

func headerWith(changes ...func(*ismrmrd.Header)) []mrd.Message {
	h := ismrmrd.Describe(headSetup, cartesian.Span{0, size})
	for _, apply := range changes {
		apply(&h)
	}
	return []mrd.Message{mrd.Header(fixture.Must(h.XML()))}
}

func capture(folder, name string, parts ...[]mrd.Message) string {
	var stream bytes.Buffer
	fixture.Must(0, mrd.Write(&stream, append(slices.Concat(parts...), mrd.Close{})...))
	return write(folder, name, stream.Bytes())
}

func TestOnlyTheLinesOfTheImageMakeIt(t *testing.T) {
	const reference, correction = ismrmrd.Calibration, ismrmrd.SurfaceCoilCorrection
	all, plain := linesOf(0, size, 1), headerWith()
	adjustment := headerWith(func(h *ismrmrd.Header) { h.Measurement = &ismrmrd.Information{Protocol: "AdjCoilSens"} })
	shortEcho := func(a *ismrmrd.Acquisition) { a.Head.Index.Contrast, a.Head.DiscardPre = 1, 6 }
	for name, parts := range map[string][][]mrd.Message{
		"flag 29 on ordinary lines": {plain, linesOf(0, 28, 1), linesOf(28, 36, 1, flagged(correction)), linesOf(36, size, 1)},
		"flag 29 on every line":     {plain, linesOf(0, size, 1, flagged(correction))},
		"a correction scan":         {plain, linesOf(28, 36, 1, flagged(correction), brighter), all},
		"a reference scan":          {plain, all, linesOf(28, 36, 1, flagged(reference), brighter)},
		"references in the gaps":    {plain, linesOf(0, size, 2), linesOf(1, size, 2, flagged(reference))},
		"a line taken twice":        {plain, all, linesOf(36, 37, 1)},
		"another echo":              {plain, linesOf(0, size, 1, shortEcho), all},
		"an adjustment":             {adjustment, linesOf(0, 8, 1, brighter), {mrd.Close{}}, plain, all},
		"lines counted from 1": {
			headerWith(func(h *ismrmrd.Header) {
				h.Encodings[0].Limits.Line = &ismrmrd.Limit{Minimum: 1, Maximum: size, Centre: 33}
			}),
			linesOf(0, size, 1, renumbered(1)),
		},
		"more lines than the matrix": {
			headerWith(func(h *ismrmrd.Header) { h.Encodings[0].Limits.Line = &ismrmrd.Limit{Maximum: size + 10, Centre: 37} }),
			linesOf(0, 5, 1), linesOf(0, size, 1, renumbered(5)), linesOf(0, 6, 1, renumbered(size+5)),
		},
	} {
		s := open(t, capture(t.TempDir(), "scan.mrd", parts...), Options{Selection: ismrmrd.Selection{Contrast: new(0)}})
		d := fixture.Must(s.Describe())
		if got := d.Setup.Case(d.Lines).Geometry; got != "64x64, 4 coils" || s.Len() != 1 {
			t.Errorf("with %s there are %d slices of %s", name, s.Len(), got)
		}
		if !slices.Equal(fixture.Must(s.Slice(0)).Values, fixture.Must(array.Values[complex64](headScan))) {
			t.Errorf("with %s the k-space differs", name)
		}
	}
}

func TestACounterThatTheHeaderDeclaresTellsImagesApart(t *testing.T) {
	for name, c := range map[string]struct {
		declare func(*ismrmrd.Header)
		count   change
	}{
		"user_3":  {func(h *ismrmrd.Header) { h.Encodings[0].Limits.User3 = &ismrmrd.Limit{Maximum: 1} }, func(a *ismrmrd.Acquisition) { a.Head.Index.User[3] = 1 }},
		"average": {func(h *ismrmrd.Header) { h.Diffusion = new("average") }, func(a *ismrmrd.Acquisition) { a.Head.Index.Average = 1 }},
	} {
		s := open(t, capture(t.TempDir(), "scan.mrd", headerWith(c.declare), linesOf(0, size, 1, c.count, brighter), linesOf(0, size, 1)), Options{})
		if s.Len() != 2 || fixture.Must(s.Slice(1)).Values[0] != 3*fixture.Must(s.Slice(0)).Values[0] {
			t.Errorf("%s gives %d images, or mixes them", name, s.Len())
		}
	}
}

func TestWhatIsNotUnderstoodIsRefusedByName(t *testing.T) {
	for want, second := range map[string]change{
		"user_2":           func(a *ismrmrd.Acquisition) { a.Head.Index.User[2] = 1 },
		"segment":          func(a *ismrmrd.Acquisition) { a.Head.Index.Segment = 1 },
		"position":         func(a *ismrmrd.Acquisition) { a.Head.Position[2] = 5 },
		"flag 58":          flagged(1 << 57),
		"flag 40":          flagged(1 << 39),
		"sample_time_us":   func(a *ismrmrd.Acquisition) { a.Head.SampleTime = 2 },
		"channel_mask":     func(a *ismrmrd.Acquisition) { a.Head.ChannelMask[0] = 30 },
		"setting contrast": func(a *ismrmrd.Acquisition) { a.Head.Index.Contrast, a.Head.DiscardPre = 1, 6 },
		"same counters":    brighter,
	} {
		err := readAll(capture(t.TempDir(), "scan.mrd", headerWith(), linesOf(0, size, 1), linesOf(0, size, 1, second)))
		if err == nil || errors.Is(err, ErrNotScan) || !strings.Contains(err.Error(), want) {
			t.Errorf("it gives %v, want %q", err, want)
		}
	}
}

func TestLinesThatAreNotOfOneImageInTheFirstSpaceAreRefused(t *testing.T) {
	facing := func(read, phase [3]float32) change {
		return func(a *ismrmrd.Acquisition) { a.Head.ReadDirection, a.Head.PhaseDirection = read, phase }
	}
	x, y := [3]float32{1, 0, 0}, [3]float32{0, 1, 0}
	for want, lines := range map[string][]mrd.Message{
		"encoding_space_ref 1": linesOf(0, size, 1, func(a *ismrmrd.Acquisition) { a.Head.EncodingSpace = 1 }),
		"read_dir":             slices.Concat(linesOf(0, size, 2, facing(x, y)), linesOf(1, size, 2, facing(y, x))),
	} {
		err := readAll(capture(t.TempDir(), "scan.mrd", headerWith(), lines))
		if err == nil || errors.Is(err, ErrNotScan) || !strings.Contains(err.Error(), want) {
			t.Errorf("it gives %v, want %q", err, want)
		}
	}
}

func TestAnUndersampledScanGetsItsSeparateReference(t *testing.T) {
	short := func(a *ismrmrd.Acquisition) { a.Head.DiscardPre, a.Head.DiscardPost = 8, 8 }
	for name, reference := range map[string][]mrd.Message{
		"numbered as the scan": linesOf(24, 40, 1, flagged(ismrmrd.Calibration)),
		"short, and from 0":    linesOf(24, 40, 1, flagged(ismrmrd.Calibration), renumbered(-24), short),
	} {
		s := open(t, capture(t.TempDir(), "scan.mrd", headerWith(), reference, linesOf(0, size, 2)), Options{})
		got := fixture.Must(s.Describe()).Part(0, 1)
		echo := func(line array.Array) complex64 { return fixture.Must(array.Values[complex64](line))[size/2] }
		if len(got.ReferenceLines) != 16 || got.ReferenceLines[1] != 25 || echo(got.Reference.Row(1)) != echo(headLines.Row(25)) {
			t.Errorf("a reference %s has lines %v", name, got.ReferenceLines)
		}
	}
}

func TestTheCentreOfPartialFourierIsFoundInTheData(t *testing.T) {
	for _, c := range []struct{ first, end, declared, want int }{{16, 64, 24, 16}, {16, 64, 32, 16}, {0, 48, 23, 32}, {8, 64, 28, 24}, {0, 64, 33, 33}} {
		header := headerWith(func(h *ismrmrd.Header) {
			h.Encodings[0].Limits.Line = &ismrmrd.Limit{Maximum: uint16(c.end - c.first - 1), Centre: uint16(c.declared)}
		})
		s := open(t, capture(t.TempDir(), "scan.mrd", header, linesOf(c.first, c.end, 1, renumbered(-c.first))), Options{})
		if got := fixture.Must(s.Describe()).Setup.Centre[1]; got != c.want {
			t.Errorf("%+v has its centre at %d", c, got)
		}
	}
}

func TestANoiseMeasurementIsFollowed(t *testing.T) {
	about := func(i ismrmrd.Information) []mrd.Message {
		return headerWith(func(h *ismrmrd.Header) { h.Measurement = &i })
	}
	noise := slices.Concat(about(ismrmrd.Information{ID: "7"}), linesOf(0, 2, 1, flagged(ismrmrd.Noise)))
	folder := t.TempDir()
	if err := readAll(capture(folder, "noise.mrd", noise)); !errors.Is(err, ErrNotScan) {
		t.Errorf("the noise alone gives %v", err)
	}
	for path, want := range map[string]bool{
		capture(folder, "both.mrd", noise, headerWith(), linesOf(0, size, 1)):                                                                       true,
		capture(folder, "named.mrd", about(ismrmrd.Information{Dependencies: []ismrmrd.Dependency{{Type: "Noise", ID: "7"}}}), linesOf(0, size, 1)): true,
		capture(folder, "other.mrd", about(ismrmrd.Information{Dependencies: []ismrmrd.Dependency{{Type: "Noise", ID: "8"}}}), linesOf(0, size, 1)): false,
	} {
		if got := open(t, path, Options{}).Setup.Noise; got.IsZero() == want {
			t.Errorf("%s has the noise %v", path, got)
		}
	}
}

func TestAFlippedBitIsNoticedInAnySlice(t *testing.T) {
	var stored bytes.Buffer
	fixture.Must(0, array.WriteNPZ(&stored, array.Bundle{"kspace": phantom.Subject(1, 2)}))
	packed := fixture.Must(os.ReadFile(sample("volumes.nii.gz")))
	stored.Bytes()[stored.Len()*3/4] ^= 1
	packed[len(packed)-6] ^= 1
	for name, data := range map[string][]byte{"scan.npz": stored.Bytes(), "scan.nii.gz": packed} {
		if _, err := open(t, write(t.TempDir(), name, data), Options{}).Slice(0); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestSamplesOffTheGridAreRefused(t *testing.T) {
	var stored bytes.Buffer
	fixture.Must(0, array.WriteNPZ(&stored, array.Bundle{"kspace": headScan, "traj": array.Ints(1)}))
	if err := readAll(write(t.TempDir(), "radial.npz", stored.Bytes())); err == nil || !strings.Contains(err.Error(), "traj") {
		t.Errorf("an array traj gives %v", err)
	}
	for want, trajectory := range map[bool][]float32{true: {-1, 3, 0, 3, 1, 3}, false: {-1, -1, 0, 0, 1, 1}} {
		a := ismrmrd.Acquisition{Head: ismrmrd.Head{Channels: 1, Samples: 3, TrajectoryDimensions: 2}, Data: make([]complex64, 3), Trajectory: trajectory}
		if err := a.Check(); (err == nil) != want {
			t.Errorf("the trajectory %v gives %v", trajectory, err)
		}
	}
}

func TestEchoTrainsAreFoundHoweverTheyAreCounted(t *testing.T) {
	const length, trains = 4, size / 4
	declared := headerWith(func(h *ismrmrd.Header) { h.Encodings[0].TrainLength = new(length) })
	inTrains := func(segment func(train, echo int) int) (lines []mrd.Message) {
		for n := range size {
			line := n%length*trains + n/length
			lines = append(lines, linesOf(line, line+1, 1, func(a *ismrmrd.Acquisition) { a.Head.Index.Segment = uint16(segment(n/length, n%length)) })...)
		}
		return lines
	}
	for name, parts := range map[string][][]mrd.Message{
		"by the header alone": {declared, inTrains(func(_, _ int) int { return 0 })},
		"segments as trains":  {declared, inTrains(func(train, _ int) int { return train })},
		"counted from 1":      {headerWith(), inTrains(func(_, echo int) int { return echo + 1 })},
		"counted downwards":   {declared, inTrains(func(_, echo int) int { return length - 1 - echo })},
		"sorted by line":      {declared, linesOf(0, size, 1, func(a *ismrmrd.Acquisition) { a.Head.Index.Segment = a.Head.Index.Line / trains })},
		"segments as echoes":  {headerWith(), inTrains(func(_, echo int) int { return echo })},
	} {
		echoes := open(t, capture(t.TempDir(), "scan.mrd", parts...), Options{}).Setup.Echoes
		if len(echoes) != size || echoes[trains-1] != 0 || echoes[trains] != 1 || echoes[size-1] != length-1 {
			t.Errorf("%s, the echoes are %v", name, echoes)
		}
	}
}

func TestATrainMayEndEarly(t *testing.T) {
	const length, trains = 10, 7 // so that only the first train is full
	declared := headerWith(func(h *ismrmrd.Header) { h.Encodings[0].TrainLength = new(length) })
	for name, mark := range map[string]func(h *ismrmrd.Head, train, echo int){
		"time stamps": func(h *ismrmrd.Head, train, echo int) { h.TimeStamp = uint32(400*train + 3*echo/2) },
		"segments":    func(h *ismrmrd.Head, train, _ int) { h.Index.Segment = uint16(train) },
	} {
		var lines []mrd.Message
		for train := range trains {
			lines = append(lines, linesOf(train, size, trains, func(a *ismrmrd.Acquisition) { mark(&a.Head, train, int(a.Head.Index.Line)/trains) })...)
		}
		echoes := open(t, capture(t.TempDir(), "scan.mrd", declared, lines), Options{}).Setup.Echoes
		for line := range size {
			if echoes[line] != line/trains {
				t.Fatalf("by %s, the echoes are %v", name, echoes)
			}
		}
	}
}

func TestAnAverageWithinATrainTakesAnEcho(t *testing.T) {
	header := headerWith(func(h *ismrmrd.Header) { h.Encodings[0].TrainLength = new(2) })
	again := linesOf(0, 1, 1, func(a *ismrmrd.Acquisition) { a.Head.Index.Average = 1 })
	echoes := open(t, capture(t.TempDir(), "scan.mrd", header, linesOf(0, 2, 1), again, linesOf(2, size, 1)), Options{}).Setup.Echoes
	if !slices.Equal(echoes[:5], []int{0, 1, 1, 0, 1}) {
		t.Errorf("the echoes are %v", echoes)
	}
}
