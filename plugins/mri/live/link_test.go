package live_test

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/live"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

type settings = map[string]any

// A link is the instrument on a port of its own, with the calls of one run.
type link struct {
	*testing.T
	instrument plugin.Instrument
	address    string
	source     plugin.Source
}

func configure(d plugin.Definition, given settings) plugin.Config {
	return plugin.Config{Settings: fixture.Must(d.Info.CheckSettings(given))}
}

func newLink(t *testing.T, given settings) link {
	address := fmt.Sprint("127.0.0.1:", fixture.FreePorts(t, 1)[0])
	all := settings{"listen": address}
	maps.Copy(all, given)
	return link{t, fixture.Must(live.Definition.New(t.Context(), configure(live.Definition, all))).(plugin.Instrument), all["listen"].(string), plugin.Source{Run: "run"}}
}

// later starts a call, and returns the function that waits for its result.
func later[T any](call func() (T, error)) func() (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	return func() (T, error) {
		err := <-done
		return value, err
	}
}

func (l link) open() func() (plugin.Case, error) {
	return later(func() (plugin.Case, error) { return l.instrument.Open(l.Context(), l.source) })
}

func (l link) measure(lines ...int) (plugin.Measurements, error) {
	return l.instrument.Measure(l.Context(), plugin.MeasureRequest{Source: l.source, Actions: lines})
}

func (l link) complete(lines ...int) plugin.Measurements {
	return fixture.Must(l.instrument.Measure(l.Context(), plugin.MeasureRequest{Source: l.source, Actions: lines, Completing: true}))
}

// finish ends the run with images of ones and twos, or with none if there is no shape.
func (l link) finish(cleared bool, shape ...int) func() (any, error) {
	request := plugin.FinishRequest{Source: l.source, Cleared: cleared, Certificate: []byte(`{"id":"run"}`)}
	if size := fixture.Must(array.Count(shape)); len(shape) > 0 {
		request.Estimate, request.SD = array.New(slices.Repeat([]float32{1}, size), shape...), array.New(slices.Repeat([]float32{2}, size), shape...)
	}
	return later(func() (any, error) { return nil, l.instrument.(plugin.Finisher).Finish(l.Context(), request) })
}

// stop is the first half of finishing: the result, with no certificate yet.
func (l link) stop(cleared bool) error {
	image := array.New(slices.Repeat([]float32{1}, 24), 4, 6)
	return l.instrument.(plugin.Finisher).Finish(l.Context(), plugin.FinishRequest{Source: l.source, Cleared: cleared, Estimate: image, SD: image})
}

// A scanner is a client that does as the test says.
type scanner struct {
	net.Conn
	stream *mrd.Reader
}

func (l link) dial() scanner {
	ctx, cancel := context.WithTimeout(l.Context(), time.Minute)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", l.address); err == nil {
			l.Cleanup(func() { conn.Close() })
			return scanner{conn, mrd.NewReader(conn, mrd.StopID)}
		}
	}
	l.Fatal("nothing listens")
	return scanner{}
}

// start connects, sends the messages and waits for the case.
func (l link) start(messages ...mrd.Message) (scanner, plugin.Case) {
	opened, s := l.open(), l.dial()
	s.send(messages...)
	return s, fixture.Must(opened())
}

func (s scanner) send(messages ...mrd.Message) { fixture.Must(0, mrd.Write(s, messages...)) }

// receive names the next n messages, or all up to the close message.
func (s scanner) receive(n int) (names string) {
	for ; n != 0; n-- {
		switch m := fixture.Must(s.stream.Next()).(type) {
		case mrd.Stop:
			names += fmt.Sprintf("%s%v ", m.Name, m.Payload)
		case mrd.Image:
			names += []string{mrd.SeriesEstimate: "estimate ", mrd.SeriesSD: "sd ", mrd.SeriesPlain: "plain "}[m.Head.Series]
		case mrd.Text:
			names += string(m) + " "
		case mrd.Close:
			return names + "close"
		}
	}
	return names
}

var tiny = cartesian.Setup{Grid: [2]int{4, 6}, Image: [2]int{4, 6}, Centre: [2]int{2, 3}, Echo: [2]int{0, 4}, Coils: 1, Slices: 1}

func header(change func(*ismrmrd.Encoding)) mrd.Message {
	h := ismrmrd.Describe(tiny, cartesian.Span{0, 6})
	if change != nil {
		change(&h.Encodings[0])
	}
	return mrd.Header(fixture.Must(h.XML()))
}

func line(number int, changes ...func(*ismrmrd.Acquisition)) mrd.Message {
	a := ismrmrd.Record(tiny, 0, number, []complex64{complex(float32(number), 0), 1, 2, 3})
	for _, change := range changes {
		change(&a)
	}
	return mrd.Acquisition{Acquisition: a}
}
