package live

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/input"
)

// wants says which scans a process would take.
type wants struct {
	Any   bool     `json:"any"`   // a run is waiting
	Names []string `json:"names"` // of the protocols that are served
}

// A port is the address that a scanner connects to. Protocols with different settings have different processes, so
// those of one home share it: one listens, and passes each connection to the [peer] that wants it.
type port struct {
	address string
	stall   time.Duration
	log     *log.Logger
	serve   func(conn net.Conn, stream io.Reader)

	mu        sync.Mutex
	wants     wants
	public    net.Listener // nil while another process listens
	self      *advert      // nil while nothing is wanted
	stopTries context.CancelFunc
}

// want opens the port, or closes it if nothing is wanted. Connections that are under way go on.
func (p *port) want(w wants) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wants = w
	if !w.Any && len(w.Names) == 0 {
		p.close()
		return nil
	}
	if p.self != nil {
		return p.self.publish(w)
	}
	self, err := newAdvert(p.address, func(conn net.Conn) { p.serve(conn, conn) }, p.log)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	p.self, p.stopTries = self, stop
	if err := self.publish(w); err != nil {
		return err
	}
	if err = p.listen(ctx); err == nil {
		return nil
	}
	shared := slices.ContainsFunc(self.peers(), func(other peer) bool { return len(other.Names) > 0 && other.isAlive() })
	if !shared && len(w.Names) == 0 {
		return input.Errorf("cannot wait for a scanner: %w; end whatever uses that port, or change the setting listen", err)
	}
	if !shared {
		p.log.Printf("no scan can arrive until the port is free: %v", err)
	}
	go p.takeOver(ctx)
	return nil
}

func (p *port) close() {
	if p.public != nil {
		p.public.Close()
	}
	if p.self != nil {
		p.stopTries()
		p.self.withdraw()
	}
	p.public, p.self = nil, nil
}

func (p *port) listen(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", p.address)
	if err != nil {
		return err
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		p.log.Printf("%s is open to the network, and MRD has no encryption or passwords", p.address)
	}
	p.public = netutil.LimitListener(listener, maxConnections)
	self := p.self
	go accept(p.public, func(conn net.Conn) { p.route(conn, self.peers()) }, p.log)
	return nil
}

// takeOver listens as soon as the process that does so now has stopped.
func (p *port) takeOver(ctx context.Context) {
	for listening := false; !listening && pause.For(ctx, 200*time.Millisecond) == nil; {
		p.mu.Lock()
		listening = ctx.Err() == nil && p.listen(ctx) == nil
		p.mu.Unlock()
	}
}

func accept(listener net.Listener, serve func(net.Conn), log *log.Logger) {
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			log.Printf("accepting a scanner: %v", err)
			time.Sleep(time.Second)
		default:
			go serve(conn)
		}
	}
}

// route gives a connection to a process with a waiting run, or else to the one that serves the protocol that its first
// message names. What no other wants is served here, so that every scan is answered.
func (p *port) route(conn net.Conn, peers []peer) {
	p.mu.Lock()
	own := p.wants
	p.mu.Unlock()
	if own.Any || len(peers) == 0 {
		p.serve(conn, conn)
		return
	}
	var seen bytes.Buffer
	_ = conn.SetReadDeadline(time.Now().Add(p.stall)) // a dead connection fails the read too
	first, _ := mrd.NewReader(io.TeeReader(conn, &seen), 0).Next()
	_ = conn.SetReadDeadline(time.Time{})
	config, _ := first.(mrd.Config)
	stream := io.MultiReader(&seen, conn)
	for _, takes := range []func(peer) bool{
		func(other peer) bool { return other.Any },
		func(other peer) bool {
			return isNamed(other.Names, config.Name()) && !isNamed(own.Names, config.Name())
		},
	} {
		for _, other := range peers {
			if takes(other) && other.relay(conn, stream) {
				return
			}
		}
	}
	p.serve(conn, stream)
}
