package plugin

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// Serve serves one plugin or more to the suffice that started this process, and exits when that one is done with it or dies.
//
// Started by hand with the argument --debug, as under a debugger, it says how to attach and serves until interrupted.
func Serve(definition Definition, more ...Definition) {
	definitions := append([]Definition{definition}, more...)
	if slices.Contains(os.Args[1:], "--debug") {
		fmt.Fprintln(os.Stderr, serveForDebugging(definitions))
		os.Exit(1)
	}
	if os.Getenv(pb.Handshake.MagicCookieKey) == "" {
		fmt.Fprintln(os.Stderr, "This is a plugin of suffice. Check it with `suffice plugin verify DIR`, or start it with --debug.")
		os.Exit(2)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // the host holds the other end for as long as it lives
		os.Exit(1)
	}()
	// go-plugin relays the two streams over gRPC, where a line can be lost in a crash or overtaken by its call's reply.
	stdout, stderr := os.Stdout, os.Stderr
	restore := sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr })
	s := &server{definitions: definitions, token: os.Getenv(pb.TokenVariable), onStream: restore}
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: pb.Handshake,
		Plugins:         goplugin.PluginSet{"suffice": served{server: s}},
		GRPCServer:      s.newGRPCServer,
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: stderr}),
	})
	os.Exit(0)
}

func serveForDebugging(definitions []Definition) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s := &server{definitions: definitions, token: rand.Text(), onStream: func() {}}
	on := s.newGRPCServer(nil)
	s.register(on)
	fmt.Printf("Give suffice this variable:\nSUFFICE_ATTACH=%s,%s,%s\n", definitions[0].Info.Name, listener.Addr(), s.token)
	return on.Serve(listener)
}

func (s *server) newGRPCServer(options []grpc.ServerOption) *grpc.Server {
	options = append(options, requireToken(s.token)...)
	return grpc.NewServer(append(options, grpc.StaticStreamWindowSize(pb.Window), grpc.StaticConnWindowSize(pb.Window),
		grpc.MaxRecvMsgSize(64*pb.ChunkSize), grpc.ReadBufferSize(pb.ChunkSize/4), grpc.WriteBufferSize(pb.ChunkSize/4))...)
}

// served is a server as go-plugin wants it.
type served struct {
	goplugin.NetRPCUnsupportedPlugin
	server *server
}

func (s served) GRPCServer(_ *goplugin.GRPCBroker, on *grpc.Server) error {
	s.server.register(on)
	return nil
}

func (served) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
