package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const (
	maxConnections = 16
	// A scan stays in memory for a run that is paused, and briefly after the run's end for its late lines and retries.
	keepUnfinished = 24 * time.Hour
	keepFinished   = 2 * time.Minute
)

// A listener gives each scan to the run that has waited longest, or else to the served protocol that the scanner names.
// It wants the port only while there is one or the other, so that at other times a scanner is turned away at once.
type listener struct {
	Settings
	log  *log.Logger
	port *port

	mu      sync.Mutex
	claims  map[string]*claim // by run, or by ticket
	waiting []*claim          // an entry for each call that waits
	served  []*served
}

func newListener(settings Settings, log *log.Logger) *listener {
	l := &listener{Settings: settings, log: log, claims: map[string]*claim{}}
	l.port = &port{address: settings.Listen, stall: seconds(settings.StallSeconds), log: log, serve: func(conn net.Conn, stream io.Reader) {
		newSession(conn, stream, settings, log).serve(l.offer)
	}}
	return l
}

// A claim is a run's scan, or its place in the queue for one.
type claim struct {
	key     string
	session *session
	filled  chan struct{}
	expiry  *time.Timer // set with session
}

func newClaim(key string) *claim { return &claim{key: key, filled: make(chan struct{})} }

func keyOf(source plugin.Source) string { return cmp.Or(source.Ticket, source.Run) }

// A served protocol gets a run for each scan that names it.
type served struct {
	names   []string
	tickets chan string // of scans that have no run yet
}

// await returns the run's scan. Asked again, it gives the same one.
func (l *listener) await(ctx context.Context, source plugin.Source) (*session, error) {
	c, err := l.join(source)
	if err != nil {
		return nil, err
	}
	if err := wait(ctx, c.filled); err != nil {
		l.leave(c)
		return nil, err
	}
	c.session.journal.keepFor(source)
	return c.session, nil
}

func (l *listener) join(source plugin.Source) (*claim, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.claimOf(source)
	switch {
	case c != nil && c.session != nil:
		return c, nil
	case source.Ticket != "": // it must not take the next patient's scan
		return nil, input.Errorf("%w, before any of its lines was kept", errLost)
	case c == nil:
		c = newClaim(source.Run)
	}
	l.waiting = append(l.waiting, c)
	if err := l.announce(); err != nil {
		l.waiting = l.waiting[:len(l.waiting)-1]
		return nil, errors.Join(err, l.announce())
	}
	l.claims[c.key] = c
	l.log.Printf("waiting for a scanner on %s", l.Listen)
	return c, nil
}

func (l *listener) leave(c *claim) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.waiting, c); i >= 0 {
		l.waiting = slices.Delete(l.waiting, i, i+1)
	}
	if c.session == nil && !slices.Contains(l.waiting, c) {
		delete(l.claims, c.key)
	}
	_ = l.announce() // to want less cannot fail
}

// receive waits for a scan that names a protocol. The protocol stays served between calls, until one is cancelled.
func (l *listener) receive(ctx context.Context, names []string) (ticket string, err error) {
	p, err := l.serve(names)
	if err == nil {
		select {
		case ticket = <-p.tickets:
			return ticket, nil
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.served = slices.DeleteFunc(l.served, func(other *served) bool { return other == p })
	return "", cmp.Or(err, l.announce())
}

func (l *listener) serve(names []string) (*served, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.served, func(p *served) bool { return slices.Equal(p.names, names) }); i >= 0 {
		return l.served[i], nil
	}
	p := &served{names, make(chan string, maxConnections)}
	l.served = append(l.served, p)
	l.log.Printf("taking scans for %q on %s", names, l.Listen)
	return p, l.announce()
}

// announce tells the port what this process wants now.
func (l *listener) announce() error {
	w := wants{Any: len(l.waiting) > 0}
	for _, p := range l.served {
		w.Names = append(w.Names, p.names...)
	}
	return l.port.want(w)
}

// offer finds a scan its run, and reports whether there is one.
func (l *listener) offer(scan *session) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiting) > 0 {
		c := l.waiting[0]
		l.waiting = slices.DeleteFunc(l.waiting, func(other *claim) bool { return other == c })
		_ = l.announce() // to want less cannot fail
		l.fill(c, scan)
		return true
	}
	i := slices.IndexFunc(l.served, func(p *served) bool { return isNamed(p.names, scan.opening.config) })
	if i < 0 {
		return false
	}
	c := newClaim(rand.Text())
	select {
	case l.served[i].tickets <- c.key:
		l.fill(c, scan)
		return true
	default:
		return false
	}
}

func (l *listener) fill(c *claim, scan *session) {
	l.claims[c.key], c.session = c, scan
	close(c.filled)
	c.expiry = time.AfterFunc(keepUnfinished, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.claims[c.key] == c {
			delete(l.claims, c.key)
		}
	})
}

// claimOf is the run's claim, or nil. A run whose scan began under an earlier process gets the lines in its journal.
func (l *listener) claimOf(source plugin.Source) *claim {
	key := keyOf(source)
	if l.claims[key] != nil {
		return l.claims[key]
	}
	if lines := recoverLines(source, l.Settings); lines != nil {
		l.fill(newClaim(key), &session{lines: lines})
	}
	return l.claims[key]
}

// find is the run's scan, or nil if this process has none that can be measured.
func (l *listener) find(source plugin.Source) *session {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.claimOf(source); c != nil {
		return c.session
	}
	return nil
}

// release lets go of the scan of a run that has ended. The host removes its journal, once it has stored the late lines.
func (l *listener) release(source plugin.Source) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.claims[keyOf(source)]; c != nil && c.session != nil {
		c.expiry.Reset(keepFinished)
	}
}
