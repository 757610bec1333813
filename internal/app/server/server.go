// Package server is the HTTP API and the dashboard. It is closed by default: see [Options].
package server

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/temporal/ui"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Options say what a server offers, and to whom.
type Options struct {
	Listen     string // host:port
	TemporalUI string // host:port for Temporal's own UI; empty for none
	Token      string // by default, that in the home's file, which is made if need be
	// Protocols are the files, or folders of them, that callers may run. Callers cannot send their own.
	Protocols []string
	DataRoots []string // the only folders whose files callers may name
	Hosts     []string // names that the server answers to, besides localhost, its own and any address

	Certificate, Key string // PEM files for TLS
	PlainHTTP        bool   // allow an address other than loopback without TLS

	// Sidecar says that the only caller is the program that started this one. It may name any protocol file and any
	// data, and serve plugins itself.
	Sidecar bool

	Logger *slog.Logger
}

// A Server is listening, and answers once [Server.Serve] is called.
type Server struct {
	URL       string
	Token     string
	TokenFile string // empty if the token was given

	service   *service.Service
	options   Options
	roots     roots
	protocols protocols
	catalogue *service.Catalogue
	dashboard report.Views
	meters    *meters
	uiLink    string // of Temporal's UI, with its key
	sites     map[net.Listener]http.Handler
}

// Listen checks the options, and opens the ports.
func Listen(ctx context.Context, svc *service.Service, options Options) (_ *Server, err error) {
	s := &Server{service: svc, options: options, protocols: options.Protocols, meters: newMeters(svc), sites: map[net.Listener]http.Handler{}}
	s.catalogue = service.NewCatalogue(svc)
	s.dashboard = report.ForDashboard(svc, s.catalogue, s.protocols.all, s.shows)
	if s.roots, err = newRoots(options.DataRoots); err != nil {
		return nil, err
	}
	if _, unread := s.protocols.load(); unread != nil {
		return nil, errors.Join(unread...)
	}
	if s.Token, s.TokenFile, err = findToken(ctx, options.Token, svc.Home); err != nil {
		return nil, err
	}
	if s.URL, err = s.listen(options.Listen, s.observe(s.guard(s.routes()))); err == nil && options.TemporalUI != "" {
		err = s.listenForUI(ctx)
	}
	if err != nil {
		for listener := range s.sites {
			_ = listener.Close()
		}
		return nil, err
	}
	return s, nil
}

func (s *Server) guard(next http.Handler) http.Handler {
	machine, _ := os.Hostname()
	listened, _, _ := net.SplitHostPort(s.options.Listen)
	return guard(append([]string{"localhost", machine, listened}, s.options.Hosts...), next)
}

func (s *Server) listenForUI(ctx context.Context) error {
	engine, err := s.service.Engine(ctx)
	if err != nil {
		return err
	}
	pages, err := ui.Handler(ctx, engine.Client.WorkflowService(), engine.Namespace)
	if err != nil {
		return err
	}
	key := rand.Text()
	url, err := s.listen(s.options.TemporalUI, s.guard(withCookie(key, pages)))
	s.uiLink = url + "/?key=" + key
	return err
}

// listen opens a port for handler, and returns its URL.
func (s *Server) listen(address string, handler http.Handler) (string, error) {
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address // to be open to the network takes saying so
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	switch {
	case err != nil:
		return "", input.Errorf("cannot listen on %q: %w; give host:port, such as 127.0.0.1:8642", address, err)
	case !resolved.IP.IsLoopback() && s.options.Certificate == "" && !s.options.PlainHTTP:
		return "", input.Errorf("on %s the token would cross the network in the clear; give --tls-cert and --tls-key, or --plain-http behind a proxy that has TLS", address)
	}
	scheme, secure := "http://", func(l net.Listener) net.Listener { return l }
	if s.options.Certificate != "" {
		config, err := renewingTLS(s.options.Certificate, s.options.Key)
		if err != nil {
			return "", input.Errorf("reading --tls-cert and --tls-key: %w", err)
		}
		scheme, secure = "https://", func(l net.Listener) net.Listener { return tls.NewListener(l, config) }
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return "", input.Errorf("%w; choose another address", err)
	}
	s.sites[secure(listener)] = handler
	return scheme + listener.Addr().String(), nil
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for listener, handler := range s.sites {
		server := &http.Server{
			Handler:           handler,
			BaseContext:       func(net.Listener) context.Context { return ctx },
			ErrorLog:          slog.NewLogLogger(s.options.Logger.Handler(), slog.LevelWarn),
			MaxHeaderBytes:    maxHeaderBytes,
			ReadHeaderTimeout: 10 * time.Second,
			ReadTimeout:       5 * time.Minute,
			IdleTimeout:       2 * time.Minute,
		}
		group.Go(func() error { return server.Serve(listener) })
		group.Go(func() error {
			<-ctx.Done()
			draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
			defer cancel()
			_ = server.Shutdown(draining) // Close ends what is left
			return server.Close()
		})
	}
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
