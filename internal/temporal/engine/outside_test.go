package engine

import (
	"context"
	"crypto/tls"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage/dir"
)

// A home's own server is tested in the package embedded.

// guarded knows the namespace "lab", and wants an API key.
type guarded struct {
	workflowservice.UnimplementedWorkflowServiceServer
}

func (guarded) DescribeNamespace(ctx context.Context, r *workflowservice.DescribeNamespaceRequest) (*workflowservice.DescribeNamespaceResponse, error) {
	if !slices.Contains(metadata.ValueFromIncomingContext(ctx, "authorization"), "Bearer test-key") {
		return nil, status.Error(codes.PermissionDenied, "wrong key")
	}
	if r.GetNamespace() != "lab" {
		return nil, serviceerror.ToStatus(serviceerror.NewNamespaceNotFound(r.GetNamespace())).Err()
	}
	return new(workflowservice.DescribeNamespaceResponse), nil
}

func serveGuarded(t *testing.T, identity *tls.Config) (address string) {
	listener, server := fixture.Must(net.Listen("tcp", "127.0.0.1:0")), grpc.NewServer(grpc.Creds(credentials.NewTLS(identity)))
	workflowservice.RegisterWorkflowServiceServer(server, guarded{})
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func TestOutsideServerTakesTemporalsVariables(t *testing.T) {
	folder := t.TempDir()
	address := serveGuarded(t, fixture.Must(ownerIdentity(t.Context(), fixture.Must(dir.Open(folder)))))
	key := filepath.Join(folder, ownerFile)
	for name, value := range map[string]string{
		"CONFIG_FILE": filepath.Join(folder, "none"), "NAMESPACE": "lab", "API_KEY": "test-key",
		"TLS_SERVER_NAME": ownerName, "TLS_SERVER_CA_CERT_PATH": key, "TLS_CLIENT_CERT_PATH": key, "TLS_CLIENT_KEY_PATH": key,
	} {
		t.Setenv("TEMPORAL_"+name, value)
	}
	fixture.Must(Connect(t.Context(), Options{Address: address})).Close()

	refused := func(options Options, message string) {
		t.Helper()
		if _, err := Connect(t.Context(), options); !input.IsError(err) || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want bad input that says %q", err, message)
		}
	}
	refused(Options{Address: address, Namespace: "other"}, `no namespace "other"`)
	refused(Options{Address: "127.0.0.1:" + fixture.FreePorts(t, 1)[0]}, "check --temporal")
	t.Setenv("TEMPORAL_API_KEY", "mistyped")
	refused(Options{Address: address}, "wrong key")
}
