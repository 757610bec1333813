package live

import (
	"context"
	"errors"
	"log"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/suffice-acq/suffice/sdk/input"
)

const (
	maxConnections = 16
	// A scan stays in memory for a run that is paused, and briefly after the run's end for its late lines and retries.
	keepUnfinished = 24 * time.Hour
	keepFinished   = 2 * time.Minute
)

// A lobby gives each scan to the run that has waited longest. It listens only while a run waits, so that at other
// times a scanner is turned away at once.
type lobby struct {
	Settings
	log   *log.Logger
	spool string // the folder of journals

	mu       sync.Mutex
	seats    map[string]*seat // by run
	queue    []*seat          // an entry for each call that waits
	listener net.Listener
}

// A seat is a run's place for its scan.
type seat struct {
	run     string
	session *session
	taken   chan struct{}
	expiry  *time.Timer // set with session
}

// await returns the run's scan. Asked again, it gives the same one.
func (l *lobby) await(ctx context.Context, run string) (*session, error) {
	s, err := l.join(ctx, run)
	if err != nil {
		return nil, err
	}
	if err := wait(ctx, s.taken); err != nil {
		l.leave(s)
		return nil, err
	}
	return s.session, nil
}

func (l *lobby) join(ctx context.Context, run string) (*seat, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.seatOf(run)
	if s != nil && s.session != nil {
		return s, nil
	}
	if err := l.listen(ctx); err != nil {
		return nil, err
	}
	if s == nil {
		s = &seat{run: run, taken: make(chan struct{})}
	}
	l.seats[run], l.queue = s, append(l.queue, s)
	l.log.Printf("waiting for a scanner on %s", l.listener.Addr())
	return s, nil
}

func (l *lobby) leave(s *seat) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.queue, s); i >= 0 {
		l.queue = slices.Delete(l.queue, i, i+1)
	}
	if s.session == nil && !slices.Contains(l.queue, s) {
		delete(l.seats, s.run)
	}
	l.rest()
}

// offer seats a scan, and reports whether any run was waiting.
func (l *lobby) offer(scan *session) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == 0 {
		return false
	}
	s := l.queue[0]
	l.queue = slices.DeleteFunc(l.queue, func(other *seat) bool { return other == s })
	l.rest()
	if scan.lines != nil {
		scan.journal = startJournal(journalPath(l.spool, s.run), scan.opening, l.log)
	}
	l.fill(s, scan)
	return true
}

func (l *lobby) fill(s *seat, scan *session) {
	s.session = scan
	close(s.taken)
	s.expiry = time.AfterFunc(keepUnfinished, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.seats[s.run] == s {
			delete(l.seats, s.run)
		}
	})
}

// seatOf is the run's seat, or nil. A run whose scan began under an earlier process gets the lines in its journal.
func (l *lobby) seatOf(run string) *seat {
	if s := l.seats[run]; s != nil {
		return s
	}
	file, err := os.Open(journalPath(l.spool, run))
	if err != nil {
		return nil
	}
	defer file.Close()
	if lines := recoverLines(file, l.Settings); lines != nil {
		l.seats[run] = &seat{run: run, taken: make(chan struct{})}
		l.fill(l.seats[run], &session{lines: lines})
	}
	return l.seats[run]
}

// find is the run's scan, or nil if this process has none that can be measured.
func (l *lobby) find(run string) *session {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s := l.seatOf(run); s != nil && s.session != nil && s.session.refusal == nil {
		return s.session
	}
	return nil
}

// release lets go of the scan of a run that has ended. The host removes its journal, once it has stored the late lines.
func (l *lobby) release(run string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s := l.seats[run]; s != nil && s.session != nil {
		s.expiry.Reset(keepFinished)
	}
}

func (l *lobby) listen(ctx context.Context) error {
	if l.listener != nil {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", l.Listen)
	if err != nil {
		return input.Errorf("cannot wait for a scanner: %w; end whatever uses that port, or change the setting listen", err)
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		l.log.Printf("%s is open to the network, and MRD has no encryption or passwords", l.Listen)
	}
	l.listener = netutil.LimitListener(listener, maxConnections)
	go l.accept(l.listener)
	return nil
}

func (l *lobby) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			l.log.Printf("accepting a scanner: %v", err)
			time.Sleep(time.Second)
		default:
			go newSession(conn, l.Settings, l.log).serve(l.offer)
		}
	}
}

// rest stops listening if no run waits.
func (l *lobby) rest() {
	if len(l.queue) == 0 && l.listener != nil {
		l.listener.Close()
		l.listener = nil
	}
}
