package live_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/live"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

type messages = []mrd.Message

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAClearedRunStopsTheScannerAndKeepsItsLateLines(t *testing.T) {
	l := newLink(t, settings{"stop_id": mrd.StopID, "stop_name": "halt", "stop_payload": []int{7, 0}})
	s, c := l.start(mrd.Config("any"), header(nil), line(3))
	round := later(func() (plugin.Measurements, error) { return l.measure(2, 3) })
	s.send(line(2), line(4))
	first := fixture.Must(round())
	expect(t, fixture.Must(array.Values[complex64](first.Values["kspace"]))[0], 2)
	fixture.Must(l.measure(4))

	expect(t, fixture.Must(l.open()()).Geometry, c.Geometry) // every call may be repeated
	expect(t, fixture.Must(l.measure(2, 3)).Values.Digest(), first.Values.Digest())

	finished := l.finish(true, 4, 6)
	expect(t, s.receive(4), `halt[7 0] estimate sd {"id":"run"} `)
	s.send(line(1), mrd.Close{})
	fixture.Must(finished())
	fixture.Must(l.finish(true, 4, 6)())
	expect(t, s.receive(-1), "close")
	expect(t, slices.Equal(l.complete(0, 1, 5).Actions, []int{1}), true)
	_, err := l.instrument.(plugin.Referee).Truth(t.Context(), l.source)
	expect(t, input.IsError(err), true)
}

func TestAScanThatDiffersIsWithheldAndCompleted(t *testing.T) {
	two := &ismrmrd.Limit{Maximum: 1}
	plain := header(nil)
	second := func(a *ismrmrd.Acquisition) { a.Head.Index.Slice = 1 }
	twoSlices := header(func(e *ismrmrd.Encoding) { e.Limits.Slice = two })
	changed := func(change func(*ismrmrd.Acquisition)) messages { return messages{plain, line(3), line(2, change)} }
	for want, c := range map[string]struct {
		settings settings
		sent     messages
	}{
		"took line 0 before it had finished line 2": {nil, messages{plain, line(3), line(0), line(2)}},
		"took line 0 before it had finished line 3": {settings{"case": "volume"}, messages{twoSlices, line(3), line(2), line(0)}},
		"more often":          {nil, messages{plain, line(3), line(3), line(2)}},
		"case: volume":        {nil, messages{twoSlices, line(3), line(3, second), line(2), line(2, second)}},
		"several repetitions": {nil, messages{header(func(e *ismrmrd.Encoding) { e.Limits.Repetition = two }), line(3), line(2)}},
		"another repetition":  {nil, changed(func(a *ismrmrd.Acquisition) { a.Head.Index.Contrast = 1 })},
		"slice 1":             {nil, changed(second)},
		"NaN":                 {nil, changed(func(a *ismrmrd.Acquisition) { a.Data[1] = complex(float32(math.NaN()), 0) })},
		"all zeros":           {nil, changed(func(a *ismrmrd.Acquisition) { clear(a.Data) })},
		"encoding limits":     {nil, changed(func(a *ismrmrd.Acquisition) { a.Head.Index.Line = 6 })},
		"2 channels":          {nil, changed(func(a *ismrmrd.Acquisition) { a.Head.Channels, a.Head.Samples = 2, 2 })},
	} {
		t.Run(want, func(t *testing.T) {
			l := newLink(t, c.settings)
			s, _ := l.start(c.sent...)
			if _, err := l.measure(3, 2); !errors.Is(err, plugin.ErrWithheld) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			s.send(line(5), mrd.Close{})
			rest := l.complete(5, 4, 3)
			expect(t, slices.Equal(rest.Actions, []int{5, 3}), true)
			fixture.Must(l.finish(false)())
			expect(t, strings.ReplaceAll(s.receive(-1), "plain plain", "plain"), `plain {"id":"run"} close`)
		})
	}
}

func TestABrokenLinkIsWithheldAndKeepsWhatArrived(t *testing.T) {
	for want, breakIt := range map[string]func(scanner){
		"disconnected": func(s scanner) { fixture.Must(s.Write([]byte{0xf0, 3, 1})); s.Close() },
		"scan ended":   func(s scanner) { s.send(mrd.Close{}) },
		// More than the sockets hold: the scanner can only get rid of it if it is still being read.
		"the id 0": func(s scanner) { fixture.Must(s.Write(make([]byte, 32<<20))); s.Close() },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			l := newLink(t, nil)
			s, _ := l.start(header(nil), line(3))
			breakIt(s)
			if _, err := l.measure(3, 2); !errors.Is(err, plugin.ErrWithheld) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			expect(t, len(l.complete(2, 3).Actions), 1)
			fixture.Must(l.finish(false)())
		})
	}
}

func TestNoStopUnlessItIsSafe(t *testing.T) {
	for name, c := range map[string]struct {
		cleared bool
		then    mrd.Message
		want    string
	}{
		"not cleared":     {false, line(1), "estimate sd "},
		"the scan's over": {true, mrd.Close{}, "estimate sd "},
		"a later fault":   {true, line(3), "suffice: the run cleared, but the scanner is not stopped"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLink(t, nil)
			s, _ := l.start(header(nil), line(3))
			fixture.Must(l.measure(3))
			s.send(c.then)
			_, _ = l.measure(1) // returns once that message has been seen
			l.finish(c.cleared, 4, 6)
			if got := s.receive(2); !strings.HasPrefix(got, c.want) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestARunThatEndsEarlyWithoutClearingStillImagesTheWholeScan(t *testing.T) {
	l := newLink(t, nil)
	s, _ := l.start(header(nil), line(3))
	l.finish(false, 4, 6)
	expect(t, s.receive(2), "estimate sd ")
	s.send(line(0), line(1), line(2), line(4), line(5))
	expect(t, s.receive(2), `plain {"id":"run"} `)
}

func TestAScannerIsNotLeftWaitingForARunThatNeverEnds(t *testing.T) {
	l := newLink(t, settings{"result_seconds": 0.01})
	s, _ := l.start(header(nil), line(3), mrd.Close{})
	expect(t, s.receive(-1), "suffice: the run had no result 0.01 s after the scan (result_seconds) plain close")
	expect(t, len(l.complete(3).Actions), 1)
}

func TestAnUnusableScanIsRefusedByNameAndTheRunWaitsOn(t *testing.T) {
	l := newLink(t, nil)
	opened := l.open()
	for want, first := range map[string]mrd.Message{
		`"spiral"`:        header(func(e *ismrmrd.Encoding) { e.Trajectory = "spiral" }),
		`"radial"`:        header(func(e *ismrmrd.Encoding) { e.Trajectory = "radial" }),
		"several slabs":   header(func(e *ismrmrd.Encoding) { e.Limits.Partition, e.Limits.Slice.Maximum = &ismrmrd.Limit{Maximum: 9}, 1 }),
		"over the limits": header(func(e *ismrmrd.Encoding) { e.Encoded.Matrix.X = 1 << 40 }),
		"limit is 4 GiB": header(func(e *ismrmrd.Encoding) {
			e.Limits.Average, e.Limits.Slice.Maximum = &ismrmrd.Limit{Maximum: 60000}, 4000
		}),
		"cannot be read":    mrd.Header("<ismrmrdHeader"),
		"before the header": line(0),
	} {
		s := l.dial()
		s.send(first, line(3))
		told := s.receive(1)
		s.send(line(2), mrd.Close{})
		expect(t, s.receive(-1), "close")
		if !strings.Contains(told, want) {
			t.Errorf("want %s; the scanner got %q", want, told)
		}
	}
	l.dial().send(header(nil), line(3))
	c := fixture.Must(opened())
	expect(t, c.Geometry, "4x6, 1 coil")
	expect(t, c.HasVolumePeak(), false)
}

func asNoise(a *ismrmrd.Acquisition) { a.Head.Flags = ismrmrd.Noise }

func TestConnectionsWithoutAScanDoNotUseUpTheRun(t *testing.T) {
	l := newLink(t, nil)
	opened := l.open()
	l.dial().Close()
	fixture.Must(l.dial().Write([]byte("GET / HTTP/1.1\r\n\r\n")))
	silent, noise := l.dial(), l.dial()
	noise.send(header(nil), line(0, asNoise), mrd.Close{})
	noise.receive(-1)
	spiral := l.dial()
	spiral.send(header(func(e *ismrmrd.Encoding) { e.Trajectory = "spiral" }), line(0, asNoise))
	fixture.Must(0, spiral.Conn.(*net.TCPConn).CloseWrite()) // with no close message
	spiral.receive(-1)
	l.dial().send(header(nil), line(3))
	expect(t, fixture.Must(opened()).Geometry, "4x6, 1 coil")

	silent.send(header(nil), line(3), mrd.Close{})
	if got := silent.receive(-1); !strings.HasPrefix(got, "suffice: no run is waiting") || !strings.HasSuffix(got, "plain close") {
		t.Errorf("a second scanner got %q", got)
	}
}

func TestThePortIsHeldOnlyWhileARunWaits(t *testing.T) {
	l := newLink(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	opened := later(func() (plugin.Case, error) { return l.instrument.Open(ctx, l.source) })
	l.dial()
	_, err := newLink(t, settings{"listen": l.address}).open()()
	expect(t, input.IsError(err), true)
	cancel()
	_, err = opened()
	expect(t, err, context.Canceled)
	fixture.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", l.address)).Close()
}

func TestARestartedProcessClaimsNothing(t *testing.T) {
	l := newLink(t, nil)
	_, err := l.measure(3)
	expect(t, errors.Is(err, plugin.ErrWithheld), true)
	expect(t, len(l.complete(3).Actions), 0)
}

func TestLinesOutliveTheirProcess(t *testing.T) {
	spool := t.TempDir()
	t.Setenv("SUFFICE_SPOOL", spool)
	killed := newLink(t, nil)
	stamped := func(a *ismrmrd.Acquisition) { a.Head.TimeStamp = 0x21212121 }
	named := strings.Replace(string(header(nil).(mrd.Header)), "<encoding>", "<subjectInformation><patientID>!!!!</patientID></subjectInformation><encoding>", 1)
	s, c := killed.start(mrd.Header(named), line(3, stamped), line(2, stamped), line(4))
	want := fixture.Must(killed.measure(3, 2, 4))
	s.Close()
	killed.complete(0) // which returns once the journal is closed
	path := filepath.Join(spool, "run.journal")
	journal := fixture.Must(os.ReadFile(path))
	expect(t, bytes.Contains(journal, []byte("!!!!")), false)
	fixture.Must(0, os.WriteFile(path, append(journal, 0xf0, 3, 1), 0o600)) // the start of another line

	l := newLink(t, nil)
	expect(t, fixture.Must(l.open()()).Geometry, c.Geometry) // and not the next patient's
	_, err := l.measure(3, 2)
	expect(t, errors.Is(err, plugin.ErrWithheld), true)
	expect(t, l.stop(false) != nil, true) // nobody saw how the scan ended
	fixture.Must(l.finish(false)())
	expect(t, l.complete(3, 2, 4, 0).Values.Digest(), want.Values.Digest())
	expect(t, len(fixture.Must(os.ReadDir(spool))), 1) // the late lines may not be stored yet
}

func TestInterleavedSlicesAreStackedByPosition(t *testing.T) {
	l := newLink(t, settings{"case": "volume"})
	sent := messages{header(func(e *ismrmrd.Encoding) { e.Limits.Slice.Maximum = 2 })}
	for slice, height := range []float32{2, 3, 1} {
		sent = append(sent, line(3, func(a *ismrmrd.Acquisition) {
			a.Head.Index.Slice, a.Head.Position[2], a.Head.SliceDirection[2], a.Data[0] = uint16(slice), height, 1, complex(height, 0)
		}))
	}
	l.start(sent...)
	kspace := fixture.Must(array.Values[complex64](fixture.Must(l.measure(3)).Values["kspace"]))
	expect(t, [3]complex64{kspace[0], kspace[4], kspace[8]}, [3]complex64{1, 2, 3})
}

func TestAQueryIsAnswered(t *testing.T) {
	l := newLink(t, nil)
	l.open()
	s := l.dial()
	const number, zeros = "\x09\x00\x00\x00\x00\x00\x00\x00", "\x00\x00\x00\x00\x00\x00\x00"
	fixture.Must(s.Write([]byte("\x06\x00\x00" + zeros + number + "\x01" + zeros + "?")))
	s.send(mrd.Close{})
	expect(t, strings.HasPrefix(string(fixture.Must(io.ReadAll(s))), "\x07\x00"+number+"\x07"+zeros+"suffice"), true)
}

func TestSettings(t *testing.T) {
	for _, given := range []settings{{}, {"listen": ":9002"}} {
		expect(t, fixture.Must(live.ReadSettings(configure(live.Definition, given))).Listen, "127.0.0.1:9002")
	}
	for _, given := range []settings{{"listen": ""}, {"listen": "scanner"}, {"stop_id": 4}} {
		_, err := live.ReadSettings(configure(live.Definition, given))
		expect(t, input.IsError(err), true)
	}
}
