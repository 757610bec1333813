package launch

import (
	"net/netip"
	"os"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// An Attachment is a plugin that its author started with --debug.
type Attachment struct {
	Name, Address, Token string
}

// Attached reads the variable SUFFICE_ATTACH, whose value such a plugin prints. Without it the name is empty.
func Attached() (Attachment, error) {
	value := os.Getenv("SUFFICE_ATTACH")
	if value == "" {
		return Attachment{}, nil
	}
	parts := strings.Split(strings.TrimSpace(value), ",")
	if len(parts) != 3 || !isLoopback(parts[1]) {
		return Attachment{}, input.Errorf("SUFFICE_ATTACH must be NAME,127.0.0.1:PORT,TOKEN, as a plugin started with --debug prints it")
	}
	return Attachment{parts[0], parts[1], parts[2]}, nil
}

// Connect reaches the plugin. Closing or killing the result only hangs up.
func (a Attachment) Connect() (*Process, error) {
	conn, err := grpc.NewClient("passthrough:///"+a.Address, append(dialOptions(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(1024*pb.ChunkSize)))...)
	if err != nil {
		return nil, err
	}
	return &Process{Client: plugin.NewClient(conn, a.Token), close: func() { _ = conn.Close() }}, nil
}

// Reached is a plugin that client already reaches. Closing or killing it does nothing.
func Reached(client *plugin.Client) *Process { return &Process{Client: client, close: func() {}} }

func isLoopback(address string) bool {
	parsed, err := netip.ParseAddrPort(address)
	return err == nil && parsed.Addr().IsLoopback()
}
