package live

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"time"

	"github.com/suffice-acq/suffice/internal/ismrmrd"
	"github.com/suffice-acq/suffice/internal/mrd"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// maxNoiseValues bounds the memory that noise scans take before it is known what they belong to.
const maxNoiseValues = 1 << 25

// A session is one connection from a scanner.
type session struct {
	Settings
	log    *log.Logger
	conn   net.Conn
	stream *mrd.Reader

	// One of these is set before a run gets the session.
	lines   *lines
	refusal error // why the scan is no case

	result  chan plugin.FinishRequest
	broken  error         // why the stream ended, if not by the scanner's close message
	ended   chan struct{} // no more lines will come
	drained chan struct{} // nothing more is being read
	closed  chan struct{} // the scanner has had its answer
}

func newSession(conn net.Conn, settings Settings, log *log.Logger) *session {
	return &session{
		Settings: settings, log: log, conn: conn, stream: mrd.NewReader(conn, settings.StopID),
		result: make(chan plugin.FinishRequest, 1),
		ended:  make(chan struct{}), drained: make(chan struct{}), closed: make(chan struct{}),
	}
}

// errNoScan is for a connection that should not use up a run, such as a port check or a separate noise measurement.
var errNoScan = errors.New("it carried no scan")

// serve sees a connection through to its end. It offers the scan to a run as soon as there is something to tell it.
func (s *session) serve(offer func(*session) bool) {
	defer s.hangUp()
	s.lines, s.refusal = s.begin()
	seated := !errors.Is(s.refusal, errNoScan) && offer(s)
	go s.receive()
	switch {
	case s.refusal != nil:
		s.tell("the connection from %s is not used: %v", s.conn.RemoteAddr(), s.refusal)
	case !seated:
		s.tell("no run is waiting for the scan from %s", s.conn.RemoteAddr())
		s.answer(plugin.FinishRequest{})
	default:
		s.log.Printf("scanning %s", s.lines.Setup.Case(s.lines.Lines).Geometry)
		s.answer(s.awaitResult())
	}
}

// next is the next message. Once it has returned false it does so always.
func (s *session) next() (mrd.Message, bool) {
	if s.stream == nil {
		return nil, false
	}
	_ = s.conn.SetReadDeadline(time.Now().Add(seconds(s.StallSeconds))) // a dead connection fails the read too
	message, err := s.stream.Next()
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		s.broken = fmt.Errorf("the scanner stalled for %v s (stall_seconds)", s.StallSeconds)
	case errors.Is(err, mrd.ErrMalformed):
		s.broken = err
	case err != nil:
		s.broken = errors.New("the scanner disconnected")
	case message != mrd.Message(mrd.Close{}):
		return message, true
	}
	s.stream = nil
	return nil, false
}

// begin reads up to the first line of the image.
func (s *session) begin() (*lines, error) {
	var (
		header *ismrmrd.Header
		noise  []ismrmrd.Acquisition
		values int
	)
	for message, ok := s.next(); ok; message, ok = s.next() {
		switch m := message.(type) {
		case mrd.Header:
			parsed, err := ismrmrd.ParseHeader(string(m))
			if err != nil {
				return nil, err
			}
			header = &ismrmrd.Header{Encodings: parsed.Encodings} // nothing that names the patient goes further
		case mrd.Acquisition:
			switch {
			case header == nil:
				return nil, errors.New("an acquisition came before the header")
			case header.IsLine(m.Head):
				return newLines(s.Settings, *header, noise, m.Acquisition)
			case m.Head.Flags.Has(ismrmrd.Noise) && len(noise) < ismrmrd.MaxNoiseScans:
				if noise, values = append(noise, m.Acquisition), values+len(m.Data); values > maxNoiseValues {
					return nil, fmt.Errorf("its noise scans are over the limit of %d MiB", 8*maxNoiseValues>>20)
				}
			}
		}
	}
	switch {
	case s.broken == nil:
		return nil, errNoScan
	case header == nil:
		return nil, fmt.Errorf("%w: %w", errNoScan, s.broken)
	}
	return nil, fmt.Errorf("before the first line, %w", s.broken)
}

// receive reads the rest of the stream.
func (s *session) receive() {
	for message, ok := s.next(); ok; message, ok = s.next() {
		if a, ok := message.(mrd.Acquisition); ok && s.lines != nil {
			s.lines.add(a.Acquisition)
		}
	}
	if s.lines != nil {
		s.lines.end(s.broken)
	}
	// A scanner may read nothing while it scans, but from now on a write that waits on it has a limit.
	_ = s.conn.SetWriteDeadline(time.Now().Add(seconds(s.StallSeconds)))
	close(s.ended)
	if s.broken != nil { // whatever else it sends must not pile up and block it
		s.discard()
	}
	close(s.drained)
}

// discard drops what arrives, until the scanner hangs up or falls silent.
func (s *session) discard() {
	patience := seconds(min(s.StallSeconds, 10))
	for buffer := make([]byte, 64<<10); s.conn.SetReadDeadline(time.Now().Add(patience)) == nil; {
		if _, err := s.conn.Read(buffer); err != nil {
			return
		}
	}
}

func (s *session) hangUp() {
	<-s.ended
	_ = s.send(mrd.Close{}) // nothing is left to do for a scanner that has gone
	<-s.drained
	s.conn.Close()
	close(s.closed)
}
