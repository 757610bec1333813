package live_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// serve makes the link take scans for a protocol, and returns once it has taken a first.
func (l link) serve(name string) (next func(run string) link) {
	next = func(run string) link {
		ticket := fixture.Must(l.instrument.(plugin.Receiver).Receive(l.Context(), plugin.ReceiveRequest{Names: []string{name}}))
		return link{l.T, l.instrument, l.address, plugin.Source{Run: run, Ticket: ticket}}
	}
	first := later(func() (any, error) {
		declined := next("")
		return nil, l.instrument.(plugin.Finisher).Finish(l.Context(), plugin.FinishRequest{Source: declined.source})
	})
	for answer := ""; !strings.Contains(answer, "plain suffice: no run could be started"); {
		s := l.dial()
		s.send(mrd.Config(name), header(nil), line(3), mrd.Close{})
		answer = s.receive(-1)
	}
	fixture.Must(first())
	return next
}

func TestProtocolsInSeveralProcessesShareOnePort(t *testing.T) {
	t.Setenv(plugin.SpoolVariable, filepath.Join(t.TempDir(), "spool"))
	head := newLink(t, nil)
	nextHead, nextKnee := head.serve("head"), newLink(t, settings{"listen": head.address, "case": "volume"}).serve("knee")
	for run, c := range map[string]struct {
		next     func(string) link
		geometry string
	}{
		"head.xml": {nextHead, "4x6, 1 coil"}, `C:\configs\knee.xml`: {nextKnee, "4x6, 1 coil, 1 slice"},
		`{"parameters": {"config": "knee"}}`: {nextKnee, "4x6, 1 coil, 1 slice"},
	} {
		s := head.dial()
		s.send(mrd.Config(run), header(nil), line(3), mrd.Close{})
		l := c.next("run")
		expect(t, fixture.Must(l.open()()).Geometry, c.geometry)
		fixture.Must(l.measure(3))
		fixture.Must(l.finish(false)())
		expect(t, s.receive(-1), `plain {"id":"run"} close`)
	}

	stranger := head.dial()
	stranger.send(mrd.Config("spine"), header(nil), line(3), mrd.Close{})
	if got := stranger.receive(-1); !strings.Contains(got, "names no protocol") || !strings.HasSuffix(got, "plain close") {
		t.Errorf("a scan for another protocol got %q", got)
	}

	// A run that is started by hand takes the next scan, as it does with no server.
	byHand := newLink(t, settings{"listen": head.address})
	byHand.source.Run = "by hand"
	ctx, opened := context.WithCancel(t.Context())
	go func() {
		defer opened()
		fixture.Must(byHand.instrument.Open(ctx, byHand.source))
		fixture.Must(byHand.finish(false)())
	}()
	for answer := ""; !strings.Contains(answer, `{"id":"run"}`); {
		s := head.dial()
		s.send(header(nil), line(3), mrd.Close{})
		answer = s.receive(-1)
	}
	<-ctx.Done()
}

func TestARunWhoseScanWasLostDoesNotTakeTheNext(t *testing.T) {
	l := newLink(t, nil)
	l.source.Ticket = "of an earlier process"
	_, err := l.open()()
	expect(t, input.IsError(err), true)
}

func TestNoiseFromAnEarlierConnectionIsFollowed(t *testing.T) {
	t.Setenv(plugin.SpoolVariable, filepath.Join(t.TempDir(), "spool"))
	with := func(information ismrmrd.Information) mrd.Message {
		h := ismrmrd.Describe(tiny, cartesian.Span{0, 6})
		h.Measurement = &information
		return mrd.Header(fixture.Must(h.XML()))
	}
	l := newLink(t, nil)
	opened, adjustment := l.open(), l.dial()
	adjustment.send(with(ismrmrd.Information{ID: "7", Protocol: "AdjCoilSens"}), line(1, asNoise), line(2), mrd.Close{})
	adjustment.receive(-1)
	l.dial().send(with(ismrmrd.Information{Dependencies: []ismrmrd.Dependency{{Type: "Noise", ID: "7"}}}), line(3))
	expect(t, fixture.Must(opened()).Geometry, "4x6, 1 coil, with noise")
}

func TestTheRunLearnsWhatTheScannerTookBeforeItCertifies(t *testing.T) {
	for want, rest := range map[string]messages{
		"":       {line(2), mrd.Close{}},
		"plain ": {line(2), line(4), line(1), line(5), line(0), mrd.Close{}}, // it ignores the stop
	} {
		l := newLink(t, nil)
		s, _ := l.start(header(nil), line(3))
		stopped := later(func() (any, error) { return nil, l.stop(true) })
		expect(t, s.receive(3), "suffice: stop estimate sd ")
		s.send(rest...)
		fixture.Must(stopped())
		expect(t, len(l.complete(0, 1, 2, 4, 5).Actions), len(rest)-1)
		fixture.Must(l.finish(true, 4, 6)())
		expect(t, s.receive(-1), want+`{"id":"run"} close`)
	}
}

func TestALineThatComesAgainIsComparedAndDropped(t *testing.T) {
	echo := func(height complex64) func(*ismrmrd.Acquisition) {
		return func(a *ismrmrd.Acquisition) { a.Data = []complex64{height / 2, height, 0.01, 0.01} }
	}
	for height, moved := range map[complex64]bool{1.01: false, 1i: true} {
		l := newLink(t, nil)
		l.start(header(nil), line(3, echo(1)), line(2), line(3, echo(height)), line(4), mrd.Close{})
		measured, err := l.measure(3, 2, 4)
		expect(t, errors.Is(err, plugin.ErrWithheld), moved)
		expect(t, moved || len(measured.Actions) == 3, true)
		expect(t, slices.Equal(l.complete(0).Repeated, []int{3}), true)
	}
}

func TestTheOrderRepeatsALineUnlessItIsToldNotTo(t *testing.T) {
	setup := tiny
	setup.Grid[1], setup.Centre[1], setup.FirstStep = 32, 16, 100
	c := setup.Case(cartesian.Span{0, 32})
	for repeats, want := range map[bool]int{true: 34, false: 32} {
		request := plugin.SequenceRequest{Case: c, Order: c.Untaken(nil), RoundEnds: []int{12, 24}}
		order := fixture.Must(newLink(t, settings{"repeats": repeats}).instrument.(plugin.Sequencer).Sequence(t.Context(), request))
		expect(t, len(order), want)
		expect(t, slices.Equal(slices.Compact(slices.Sorted(slices.Values(order))), setup.Steps(request.Order)), true)
	}
}
