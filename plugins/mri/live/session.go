package live

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"time"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A session is one connection from a scanner.
type session struct {
	Settings
	log     *log.Logger
	conn    net.Conn // nil if the lines come from the journal of an earlier process
	stream  *mrd.Reader
	opening opening
	journal *journal
	lines   *lines // nil if the connection is refused, and then no run gets it

	result      chan plugin.FinishRequest
	certificate chan []byte
	broken      error         // why the stream ended, if not by the scanner's close message
	ended       chan struct{} // no more lines will come
	drained     chan struct{} // nothing more is being read
	closed      chan struct{} // the scanner has had its answer
}

// newSession reads from stream, which is all that conn has sent and will send.
func newSession(conn net.Conn, stream io.Reader, settings Settings, log *log.Logger) *session {
	return &session{
		Settings: settings, log: log, conn: conn, stream: mrd.NewReader(stream, settings.StopID), opening: opening{selection: settings.Selection},
		result: make(chan plugin.FinishRequest, 1), certificate: make(chan []byte, 1),
		ended: make(chan struct{}), drained: make(chan struct{}), closed: make(chan struct{}),
	}
}

// errNoScan is for a connection without a line, such as a port check or a separate noise measurement.
var errNoScan = errors.New("it carried no scan")

// serve sees a connection through to its end. It offers a scan to a run at its first line.
// What cannot be a case uses up no run, since the scan that the run waits for may well come next.
func (s *session) serve(offer func(*session) bool) {
	defer s.hangUp()
	lines, refusal := s.begin()
	hasRun := false
	if refusal == nil {
		s.lines, s.journal = lines, newJournal(s.opening, s.log)
		hasRun = offer(s)
	}
	go s.receive()
	var err error
	switch {
	case errors.Is(refusal, errNoScan) && len(s.opening.noise) > 0:
		s.tell("the connection from %s carried noise and no scan", s.conn.RemoteAddr())
		err = saveNoise(s.opening.id, s.opening.noise)
	case errors.Is(refusal, errNoScan) && s.opening.header == nil && errors.Is(s.broken, errDisconnected): // a port check
	case refusal != nil:
		s.tell("the connection from %s is not used: %v", s.conn.RemoteAddr(), refusal)
	case !hasRun:
		s.tell("no run is waiting for the scan from %s, and its configuration names no protocol that is served", s.conn.RemoteAddr())
		err = s.sendPlain()
	default:
		s.log.Printf("scanning %s", s.lines.Setup.Case(s.lines.Lines).Geometry)
		err = s.answer()
	}
	if err != nil {
		s.log.Printf("answering the scanner: %v", err)
	}
}

var errDisconnected = errors.New("the scanner disconnected")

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
		s.broken = errDisconnected
	case message != mrd.Message(mrd.Close{}):
		return message, true
	}
	s.stream = nil
	return nil, false
}

// begin reads up to the first line of the image.
func (s *session) begin() (*lines, error) {
	err := s.opening.read(func() (mrd.Message, bool) {
		message, ok := s.next()
		if query, asked := message.(mrd.Query); asked {
			_ = s.conn.SetWriteDeadline(time.Now().Add(seconds(s.StallSeconds)))
			_ = s.send(mrd.Response{To: query, Text: "suffice"}) // a dead connection fails the next read too
			_ = s.conn.SetWriteDeadline(time.Time{})
		}
		return message, ok
	})
	switch {
	case err != nil:
		return nil, err
	case s.opening.first != nil:
		return newLines(s.Settings, s.opening)
	case s.opening.passedOver:
		return nil, ismrmrd.ErrNotSelected
	case s.broken == nil:
		return nil, errNoScan
	}
	return nil, fmt.Errorf("%w: %w", errNoScan, s.broken)
}

// receive reads the rest of the stream.
func (s *session) receive() {
	if s.lines != nil {
		s.lines.receive(s.next, s.journal)
		s.journal.end()
		s.lines.end(s.broken)
	}
	for _, ok := s.next(); ok; _, ok = s.next() { // a scan that is refused is left to finish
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
	timeout := seconds(min(s.StallSeconds, 10))
	for buffer := make([]byte, 64<<10); s.conn.SetReadDeadline(time.Now().Add(timeout)) == nil; {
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
