package live

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// conclude hands over the run's result, and its certificate if it has one yet. Only the first of each counts.
func (s *session) conclude(result plugin.FinishRequest) {
	if len(result.Certificate) > 0 {
		offer(s.certificate, result.Certificate)
	}
	offer(s.result, result)
}

// decline answers a scan that gets no run.
func (s *session) decline() {
	offer(s.certificate, []byte("suffice: no run could be started for this scan; the server's log says why"))
	offer(s.result, plugin.FinishRequest{})
}

func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// awaitRun is what the run hands over, or false if the scanner has waited too long for it since its scan ended.
func awaitRun[T any](s *session, from <-chan T) (value T, ok bool) {
	select {
	case value = <-from:
		return value, true
	case <-s.ended:
	}
	select {
	case value = <-from:
		return value, true
	case <-time.After(seconds(s.ResultSeconds)):
		s.tell("the run had no result %v s after the scan (result_seconds)", s.ResultSeconds)
		return value, false
	}
}

// answer sends the stop if the run cleared, then the images, and then the certificate.
func (s *session) answer() error {
	result, ok := awaitRun(s, s.result)
	if !ok {
		return s.sendPlain()
	}
	stops := s.mayStop(result)
	if stops {
		if err := s.send(s.stop()); err != nil {
			return err
		}
	}
	if err := s.sendEstimate(result); err != nil {
		return err
	}
	// A scanner gets an image of everything it took, whatever failed. Without a stop_id it may well have gone on.
	ignored := stops && s.StopID == 0 && s.lines.ranToItsEnd()
	if !stops || ignored {
		if err := s.sendPlain(); err != nil {
			return err
		}
	}
	if certificate, ok := awaitRun(s, s.certificate); ok {
		return s.send(mrd.Text(certificate))
	}
	return nil
}

// stop is a standard message unless the settings name another, because a stock client fails on an id that it does not know.
func (s *session) stop() mrd.Message {
	if s.StopID == 0 {
		return mrd.StopText
	}
	return mrd.Stop{ID: s.StopID, Name: s.StopName, Payload: s.StopPayload}
}

func (s *session) mayStop(result plugin.FinishRequest) bool {
	// After the scan's end a stop could only hit the next one.
	if !result.Cleared || s.hasEnded() || !s.fits(result.Estimate) {
		return false
	}
	fault := s.lines.firstFault()
	if fault != nil {
		s.tell("the run cleared, but the scanner is not stopped: since then %v", fault)
	}
	return fault == nil
}

func (s *session) fits(images array.Array) bool {
	return slices.Equal(images.Shape(), s.lines.Setup.Shape())
}

func (s *session) sendEstimate(result plugin.FinishRequest) (err error) {
	comment := "estimate, not cleared"
	if result.Cleared {
		comment = "estimate, cleared"
	}
	if s.fits(result.Estimate) {
		err = s.sendSeries(result.Estimate, mrd.SeriesEstimate, comment)
	}
	if err == nil && s.fits(result.SD) {
		err = s.sendSeries(result.SD, mrd.SeriesSD, "standard deviation of the estimate")
	}
	return err
}

func (s *session) sendPlain() error {
	images, err := s.lines.images(context.Background()) // the scan ends, if only by stalling
	if err != nil {
		return err
	}
	return s.sendSeries(images, mrd.SeriesPlain, "plain reconstruction, not certified")
}

// tell says the same to the user and to the scanner's log.
func (s *session) tell(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	s.log.Print(text)
	_ = s.send(mrd.Text("suffice: " + text)) // the user has it
}

func (s *session) send(message mrd.Message) error {
	if s.hasEnded() {
		_ = s.conn.SetWriteDeadline(time.Now().Add(seconds(s.StallSeconds))) // a dead connection fails the write too
	}
	return mrd.Write(s.conn, message)
}

func (s *session) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}
