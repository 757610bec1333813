package live

import (
	"bytes"
	"errors"
	"io"
	"log"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// canned is a connection that delivers fixed bytes.
type canned struct {
	net.Conn
	in  io.Reader
	out bytes.Buffer
}

func (c *canned) Read(p []byte) (int, error)     { return c.in.Read(p) }
func (c *canned) Write(p []byte) (int, error)    { return c.out.Write(p) }
func (*canned) Close() error                     { return nil }
func (*canned) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (*canned) SetReadDeadline(time.Time) error  { return nil }
func (*canned) SetWriteDeadline(time.Time) error { return nil }

func TestASilentScannerIsGivenUp(t *testing.T) {
	scanner, conn := net.Pipe()
	defer scanner.Close()
	s := newSession(conn, conn, Settings{StallSeconds: 0.01}, log.New(io.Discard, "", 0))
	if s.serve(nil); s.broken == nil || !strings.Contains(s.broken.Error(), "stalled") {
		t.Errorf("the stream ended with %v", s.broken)
	}
}

// Whatever a scanner sends, it is answered with a close message.
func FuzzSession(f *testing.F) {
	setup := cartesian.Setup{Grid: [2]int{4, 3}, Image: [2]int{2, 3}, Centre: [2]int{2, 1}, Echo: [2]int{0, 4}, Coils: 1, Slices: 2}
	header, err := ismrmrd.Describe(setup, cartesian.Span{0, 3}).XML()
	messages := []mrd.Message{mrd.Header(header)}
	for n := range 7 {
		a := ismrmrd.Record(setup, n%2, n%3, []complex64{1, 2, 3, 4})
		if n == 0 {
			a.Head.Flags = ismrmrd.Noise
		}
		messages = append(messages, mrd.Acquisition{Acquisition: a})
	}
	var stream bytes.Buffer
	if err := errors.Join(err, mrd.Write(&stream, append(messages, mrd.Close{})...)); err != nil {
		f.Fatal(err)
	}
	fixture.Fuzz(f, [][]byte{stream.Bytes()}, 500, 1<<30, func(t *testing.T, stream []byte) {
		conn := &canned{in: bytes.NewReader(stream)}
		s := newSession(conn, conn, Settings{Case: "volume", StopID: mrd.StopID}, log.New(io.Discard, "", 0))
		s.conclude(plugin.FinishRequest{Certificate: []byte("{}")})
		s.serve(func(*session) bool { return true })
		if !bytes.HasSuffix(conn.out.Bytes(), []byte{4, 0}) {
			t.Error("the scanner got no close message")
		}
	})
}
