package live

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// sharedPath names a file or folder, beside the spool, that the link's processes share. It is empty if there is no spool.
func sharedPath(kind, name string) string {
	spool := os.Getenv(plugin.SpoolVariable)
	if spool == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(filepath.Dir(spool), "mrd", kind, fmt.Sprintf("%x", sum[:12]))
}

// isNamed reports whether a configuration is one of a protocol's names, with or without a folder and an extension.
func isNamed(names []string, config string) bool {
	file := path.Base(strings.ReplaceAll(config, `\`, "/"))
	return slices.Contains(names, config) || slices.Contains(names, file) || slices.Contains(names, strings.TrimSuffix(file, path.Ext(file)))
}

// A peer is a process that wants scans from a port, as its file in that port's folder describes it.
type peer struct {
	wants
	Address string `json:"address"` // on loopback
	// Greeting is the first thing that it sends. A process that was killed leaves its file, and its address to anyone.
	Greeting string `json:"greeting"`

	file string
}

// An advert is this process as a peer.
type advert struct {
	peer
	listener net.Listener // nil if there is no spool
}

func newAdvert(port string, serve func(net.Conn), log *log.Logger) (*advert, error) {
	folder := sharedPath("ports", port)
	if folder == "" {
		return &advert{}, nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	greeting := rand.Text()
	go accept(listener, func(conn net.Conn) {
		_, _ = io.WriteString(conn, greeting) // a dead connection fails the next read too
		serve(conn)
	}, log)
	return &advert{peer{Address: listener.Addr().String(), Greeting: greeting, file: filepath.Join(folder, rand.Text()+".json")}, listener}, nil
}

func (a *advert) publish(w wants) error {
	if a.listener == nil {
		return nil
	}
	p := a.peer
	p.wants = w
	text, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if err := os.WriteFile(a.file+".new", text, 0o600); err != nil {
		return err
	}
	return os.Rename(a.file+".new", a.file)
}

func (a *advert) withdraw() {
	if a.listener != nil {
		_ = os.Remove(a.file) // or else whoever finds it dead does
		a.listener.Close()
	}
}

func (a *advert) peers() (others []peer) {
	if a.listener == nil {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Dir(a.file)) // without the folder there are none
	for _, entry := range entries {
		other := peer{file: filepath.Join(filepath.Dir(a.file), entry.Name())}
		if other.file == a.file || filepath.Ext(other.file) != ".json" {
			continue
		}
		if text, err := os.ReadFile(other.file); err == nil && json.Unmarshal(text, &other) == nil {
			others = append(others, other)
		}
	}
	return others
}

// dial is nil unless the peer answers. It removes the file of one that is gone.
func (p peer) dial() *net.TCPConn {
	const timeout = 10 * time.Second
	conn, err := (&net.Dialer{Timeout: timeout}).DialContext(context.Background(), "tcp", p.Address)
	if err != nil {
		_ = os.Remove(p.file) // another process may have done so
		return nil
	}
	greeting := make([]byte, len(p.Greeting))
	_ = conn.SetReadDeadline(time.Now().Add(timeout)) // a dead connection fails the read too
	if _, err := io.ReadFull(conn, greeting); err != nil || string(greeting) != p.Greeting {
		conn.Close()
		return nil
	}
	_ = conn.SetReadDeadline(time.Time{})
	return conn.(*net.TCPConn)
}

func (p peer) isAlive() bool {
	conn := p.dial()
	if conn != nil {
		conn.Close()
	}
	return conn != nil
}

// relay passes a scanner's stream to the peer and its answers back, until the peer hangs up.
// It reports whether the peer took the connection.
func (p peer) relay(scanner net.Conn, stream io.Reader) bool {
	conn := p.dial()
	if conn == nil {
		return false
	}
	defer conn.Close()
	defer scanner.Close()
	go func() {
		_, _ = io.Copy(conn, stream) // however the stream ends, the peer sees its end
		_ = conn.CloseWrite()
	}()
	if _, err := io.Copy(scanner, conn); err != nil { // the scanner has gone, but what it sent must still get through
		_, _ = io.Copy(io.Discard, conn)
	}
	return true
}
