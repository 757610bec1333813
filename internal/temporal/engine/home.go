package engine

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage/dir"
)

// A Starter starts a server on loopback that keeps its state in folder, has the namespace "default", and secures every
// listener with owner. No other server is using folder.
type Starter func(folder string, owner *tls.Config) (address string, stop func(), err error)

const (
	startTimeout = time.Minute // generous: a loaded machine may be starting the server for someone else
	redial       = 20 * time.Millisecond
	stopPatience = 100 * time.Millisecond
)

// A home is the way to a home's server. Whoever holds the lock hosts it, and the system frees the lock of a dead process.
type home struct {
	folder string
	owner  *tls.Config
	start  Starter
	lock   *flock.Flock
	life   context.Context // ends with close
	end    context.CancelFunc

	mu     sync.Mutex
	stop   func() // set while this process is the host
	closed bool
}

func connectHome(ctx context.Context, options Options, logger log.Logger) (*Engine, error) {
	h, err := openHome(ctx, options)
	if err != nil {
		return nil, err
	}
	// Within gRPC a failure to start would only be retried, so meet it here first.
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := h.hostIfVacant(); err != nil {
		return nil, err
	}
	if err := h.awaitAnswer(ctx); err != nil {
		return nil, err
	}
	c, err := dialUntilHealthy(ctx, client.Options{
		HostPort: "passthrough:///" + ownerName,
		Logger:   logger,
		ConnectionOptions: client.ConnectionOptions{
			GetSystemInfoTimeout: startTimeout,
			GrpcCompression:      &client.GrpcCompressionNone{}, // on loopback it only takes time
			DialOptions: []grpc.DialOption{
				grpc.WithContextDialer(h.dial),
				grpc.WithDefaultCallOptions(grpc.WaitForReady(true)),
				grpc.WithConnectParams(grpc.ConnectParams{
					Backoff:           backoff.Config{BaseDelay: redial, Multiplier: 1.1, MaxDelay: time.Second},
					MinConnectTimeout: startTimeout,
				}),
			},
		},
		WorkerHeartbeatInterval: -1,
	})
	if err != nil {
		h.close()
		return nil, fmt.Errorf("the engine in %s does not answer: %w", h.folder, err)
	}
	go h.reportSilence(h.life, cmp.Or(options.Notices, io.Discard))
	return &Engine{Client: c, Namespace: client.DefaultNamespace, home: h}, nil
}

// dialUntilHealthy waits for a server that listens a moment before it serves.
func dialUntilHealthy(ctx context.Context, options client.Options) (client.Client, error) {
	for {
		c, err := client.DialContext(ctx, options)
		if !errors.As(err, new(*serviceerror.Unavailable)) || pause.For(ctx, redial) != nil {
			return c, err
		}
	}
}

func openHome(ctx context.Context, options Options) (*home, error) {
	folder, err := filepath.Abs(filepath.Join(options.Home, "engine"))
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return nil, input.Errorf("cannot use %s as the home: %w; choose another with --home", options.Home, err)
	}
	files, err := dir.Open(folder)
	if err != nil {
		return nil, err
	}
	owner, err := ownerIdentity(ctx, files)
	if err != nil {
		return nil, fmt.Errorf("reading the key of the engine in %s: %w", folder, err)
	}
	h := &home{folder: folder, owner: owner, start: options.Embedded, lock: flock.New(filepath.Join(folder, "lock"))}
	h.life, h.end = context.WithCancel(context.Background())
	return h, nil
}

func (h *home) addressFile() string { return filepath.Join(h.folder, "address") }

// dial is called whenever the client has no connection, so the loss of one is what prompts a takeover.
func (h *home) dial(ctx context.Context, _ string) (net.Conn, error) {
	if err := h.hostIfVacant(); err != nil {
		return nil, err
	}
	return h.dialHost(ctx)
}

func (h *home) isHost() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.stop != nil
}

func (h *home) dialHost(ctx context.Context) (net.Conn, error) {
	address, err := os.ReadFile(h.addressFile())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return (&tls.Dialer{Config: h.owner}).DialContext(ctx, "tcp", string(address))
}

// hostIfVacant starts the server in this process, unless some process has it already.
func (h *home) hostIfVacant() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stop != nil || h.closed {
		return nil
	}
	if vacant, err := h.lock.TryLock(); !vacant {
		return err
	}
	if err := h.host(); err != nil {
		return errors.Join(fmt.Errorf("starting the engine in %s: %w", h.folder, err), h.lock.Unlock())
	}
	return nil
}

func (h *home) host() error {
	if h.start == nil {
		return errors.New("this program has no Temporal server inside; name one with --temporal")
	}
	if err := os.RemoveAll(h.addressFile()); err != nil {
		return err
	}
	if err := os.WriteFile(h.hostFile(), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	address, stop, err := h.start(h.folder, h.owner)
	if err != nil {
		return err
	}
	if err := os.WriteFile(h.addressFile(), []byte(address), 0o600); err != nil {
		stop()
		return err
	}
	h.stop = stop
	return nil
}

// close does not wait long for the server: it gives other processes' polls a second to end, and it may be killed at any
// moment without harm. The lock is held until the server has stopped or the process has ended.
func (h *home) close() {
	h.end()
	h.mu.Lock()
	defer h.mu.Unlock()
	stop := h.stop
	h.stop, h.closed = nil, true
	if stop == nil {
		return
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_ = os.Remove(h.addressFile()) // a stale one only costs a refused connection
		stop()
		_ = h.lock.Unlock()
	}()
	select {
	case <-stopped:
	case <-time.After(stopPatience):
	}
}
