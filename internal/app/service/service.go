// Package service is everything that the command line and the HTTP server can do, as one Go API.
//
// It reads from the store, and starts Temporal only for what needs a workflow.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/temporal/engine"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/dir"
	"github.com/suffice-acq/suffice/storage/s3"
)

// Options say where state lives.
type Options struct {
	Home     string // by default, suffice in the user's data directory
	Store    string // a folder or s3://bucket/prefix; by default in the home
	Temporal string // the address of an outside server
	Embedded engine.Starter
	Builtins []plugin.Definition
	Log      io.Writer    // takes what plugins print
	Logger   *slog.Logger // takes Temporal's messages; may be nil
}

// A Service is safe for concurrent use.
type Service struct {
	Home     string
	Records  record.Records
	Registry *registry.Registry

	options      Options
	plugins      *host.Pool
	watchers     atomic.Int64
	homeIdentity func() (string, error)

	// lifetime ends when the service closes, and with it the work in the background.
	lifetime        context.Context
	shut            context.CancelFunc
	background      sync.WaitGroup
	renewing        sync.Mutex
	renewalsWaiting atomic.Int64

	mutex   sync.Mutex
	backend *backend
}

// Open opens the store.
func Open(ctx context.Context, options Options) (*Service, error) {
	home, err := Home(options.Home)
	if err != nil {
		return nil, err
	}
	var store storage.Store
	if strings.Contains(options.Store, "://") {
		store, err = s3.Open(ctx, options.Store)
	} else {
		store, err = dir.Open(cmp.Or(options.Store, filepath.Join(home, "store")))
	}
	if err != nil {
		return nil, err
	}
	return New(home, store, options), nil
}

// New is [Open] for a store that is already open.
func New(home string, store storage.Store, options Options) *Service {
	plugins := registry.New(options.Builtins, store, filepath.Join(home, "plugins"))
	s := &Service{
		Home: home, Records: record.Records{Store: store, Board: &record.Board{}}, Registry: plugins,
		options: options, plugins: host.NewPool(plugins, cmp.Or(options.Log, io.Discard)),
	}
	s.homeIdentity = sync.OnceValues(s.readHomeIdentity)
	s.lifetime, s.shut = context.WithCancel(context.Background())
	return s
}

// Home makes the folder for state, for its owner alone, and returns its absolute path.
func Home(chosen string) (string, error) {
	home, err := chosen, error(nil)
	if home == "" {
		home, err = dataDirectory()
		home = filepath.Join(home, "suffice")
	}
	if err == nil {
		err = os.MkdirAll(home, 0o700)
	}
	if err != nil {
		return "", input.Errorf("making a folder for state: %w; set SUFFICE_HOME to one that you can write to", err)
	}
	return filepath.Abs(home)
}

func dataDirectory() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // the local application data, which does not roam
	case "darwin":
		return os.UserConfigDir()
	}
	if data := os.Getenv("XDG_DATA_HOME"); data != "" {
		return data, nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, ".local", "share"), err
}

// Close stops this process's workers and plugins. Runs that have not ended can be resumed.
func (s *Service) Close() error {
	s.shut()
	s.background.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.backend != nil {
		s.backend.stopWork()
		defer s.backend.engine.Close()
	}
	return s.plugins.Close()
}

// Errors that the HTTP server tells apart. Both come wrapped in input errors.
var (
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("refused")
)

// A kindError has its own message, and matches one of the errors above.
type kindError struct {
	error
	kind error
}

func (e kindError) Is(target error) bool { return target == e.kind }

func refuse(kind error, format string, args ...any) error {
	return input.Errorf("%w", kindError{fmt.Errorf(format, args...), kind})
}
