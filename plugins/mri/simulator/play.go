package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
)

// A Scanner says how a recording is played.
type Scanner struct {
	Address string
	StopID  uint16
	// RepetitionTime is the time for one line of every slice, or for one train if cost is counted in shots.
	RepetitionTime time.Duration
	// Timeout is how long the server may take to start listening, to take a line, and to answer after the scan.
	Timeout time.Duration
	// Waiting, if set, is called once if no server is listening yet.
	Waiting func()
	// Progress, if set, is called after each line.
	Progress func(done, total int)
}

// Play scans until the recording ends or the server says stop, and then waits for the server's results.
// As on a scanner, the line or train that is under way when the stop arrives is finished.
func (s Scanner) Play(ctx context.Context, r Recording) (Report, error) {
	conn, err := s.connect(ctx)
	if err != nil {
		return Report{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	start := time.Now()
	replies := listen(mrd.NewReader(conn, s.StopID), start)
	taken, err := s.scan(ctx, conn, r, start, replies)
	scanned := time.Since(start)
	_ = conn.SetReadDeadline(time.Now().Add(s.Timeout)) // a dead connection fails the read too
	if err != nil {
		conn.Close()
	}
	<-replies.done
	switch err = cmp.Or(ctx.Err(), err, replies.err); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return Report{}, fmt.Errorf("the server at %s did not respond for %v, after %d lines", s.Address, s.Timeout, taken)
	case err != nil:
		return Report{}, fmt.Errorf("the link to %s broke after %d lines: %w", s.Address, taken, err)
	}
	return replies.report(r, taken, scanned, s.RepetitionTime), nil
}

func (s Scanner) connect(ctx context.Context) (net.Conn, error) {
	waiting, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	for first := true; ; first = false {
		conn, err := (&net.Dialer{Timeout: min(max(s.Timeout, 5*time.Second), 30*time.Second)}).DialContext(ctx, "tcp", s.Address)
		if err == nil {
			return conn, nil
		}
		if first && s.Waiting != nil {
			s.Waiting()
		}
		if pause.For(waiting, 50*time.Millisecond) != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("no server after %v: %w; start `suffice run` with the instrument mrd", s.Timeout, err))
		}
	}
}

// scan sends each line at the end of its repetition.
func (s Scanner) scan(ctx context.Context, conn net.Conn, r Recording, start time.Time, replies *replies) (taken int, err error) {
	send := func(messages ...mrd.Message) error {
		return cmp.Or(conn.SetWriteDeadline(time.Now().Add(s.Timeout)), mrd.Write(conn, messages...))
	}
	if err := send(r.Opening...); err != nil {
		return 0, err
	}
	for ; taken < len(r.Lines); taken++ {
		inTrain := taken > 0 && r.repetitions[taken] == r.repetitions[taken-1]
		if replies.stopped.Load() && !inTrain {
			break
		}
		if err := pause.For(ctx, time.Until(start.Add(time.Duration(r.repetitions[taken])*s.RepetitionTime))); err != nil {
			return taken, err
		}
		if err := send(r.Lines[taken]...); err != nil {
			return taken, err
		}
		if s.Progress != nil {
			s.Progress(taken+1, len(r.Lines))
		}
	}
	return taken, send(mrd.Close{})
}
