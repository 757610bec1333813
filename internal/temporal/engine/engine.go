// Package engine connects to Temporal: an outside server, or the one that belongs to a home.
//
// A home's server runs inside whichever process needs it first. Other processes attach to it, and when that process
// ends, one of them takes its place.
package engine

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"runtime/debug"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
)

// Options say which Temporal server to use.
type Options struct {
	// Home is the folder whose own server is used when there is no Address.
	Home string
	// Address is the host:port of an outside server. Temporal's own TEMPORAL_* variables give its TLS and API key.
	Address string
	// Namespace on an outside server; by default TEMPORAL_NAMESPACE, or else "default".
	Namespace string
	// Embedded starts a home's server. Without it, Connect can only attach to one that is running.
	Embedded Starter
	// Logger takes the messages of Temporal's client and workers; by default they are dropped.
	Logger *slog.Logger
	// Notices takes a line whenever the home's server keeps this process waiting.
	Notices io.Writer
}

// An Engine is a connection to Temporal.
type Engine struct {
	// Client stays usable while a home's server moves from one process to another.
	Client client.Client
	// Namespace is the one that Client uses.
	Namespace string

	home *home // nil for an outside server
}

// Connect returns once the server answers.
func Connect(ctx context.Context, options Options) (*Engine, error) {
	// Without a name for this build, the first worker takes the MD5 of the whole program, which is most of a short run's time.
	build := "suffice"
	if info, ok := debug.ReadBuildInfo(); ok {
		build += " " + info.Main.Version
	}
	worker.SetBinaryChecksum(build)
	logger := log.NewStructuredLogger(cmp.Or(options.Logger, slog.New(slog.DiscardHandler)))
	if options.Address != "" {
		return connectOutside(ctx, options, logger)
	}
	return connectHome(ctx, options, logger)
}

// Close ends the connection, and the server if this process hosts it. Stop any workers first.
func (e *Engine) Close() {
	e.Client.Close()
	if e.home != nil {
		e.home.close()
	}
}
