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

// conclude hands over the run's result. Only the first counts.
func (s *session) conclude(result plugin.FinishRequest) {
	select {
	case s.result <- result:
	default:
	}
}

// awaitResult is the run's result, or an empty one if the scanner has waited too long for it.
func (s *session) awaitResult() plugin.FinishRequest {
	select {
	case result := <-s.result:
		return result
	case <-s.ended:
	}
	select {
	case result := <-s.result:
		return result
	case <-time.After(seconds(s.ResultSeconds)):
		s.tell("the run had no result %v s after the scan (result_seconds)", s.ResultSeconds)
		return plugin.FinishRequest{}
	}
}

// answer sends the stop if the run cleared, then the images and the certificate.
func (s *session) answer(result plugin.FinishRequest) {
	var err error
	stops := s.mayStop(result)
	if stops {
		err = s.send(mrd.Stop{ID: s.StopID, Name: s.StopName, Payload: s.StopPayload})
	}
	if err == nil {
		err = s.sendImages(result, stops)
	}
	if err == nil && len(result.Certificate) > 0 {
		err = s.send(mrd.Text(result.Certificate))
	}
	if err != nil {
		s.log.Printf("the scanner did not get the result: %v", err)
	}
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

// sendImages follows the estimate with the plain transform of a scan that was not stopped, so that the scanner
// has an image of everything it took, whatever failed.
func (s *session) sendImages(result plugin.FinishRequest, stopped bool) (err error) {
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
	if err != nil || stopped {
		return err
	}
	images, err := s.lines.images(context.Background()) // the scan ends, if only by stalling
	if err != nil {
		return err
	}
	return s.sendSeries(images, mrd.SeriesPlain, "plain reconstruction, not certified")
}

func (s *session) sendSeries(images array.Array, series uint16, comment string) error {
	setup, stack := s.lines.Setup, s.lines.stack()
	images, err := images.Reshape(setup.Slices, setup.Image[0], setup.Image[1])
	for slice := 0; slice < setup.Slices && err == nil; slice++ {
		var image mrd.Image
		image, err = mrd.NewImage(images.Row(slice), setup.Voxel, stack[slice], series, "RESEARCH ONLY: "+comment)
		if err == nil {
			err = s.send(image)
		}
	}
	return err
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
