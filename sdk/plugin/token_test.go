package plugin

import (
	"net"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

func TestEveryServiceOfAPluginNeedsItsToken(t *testing.T) {
	listener, on := fixture.Must(net.Listen("tcp", "127.0.0.1:0")), (&server{token: "secret"}).newGRPCServer(nil)
	grpc_health_v1.RegisterHealthServer(on, health.NewServer())
	go func() { _ = on.Serve(listener) }()
	defer on.Stop()
	conn := fixture.Must(grpc.NewClient("passthrough:///"+listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy()))
	defer conn.Close()
	client := grpc_health_v1.NewHealthClient(conn)
	for token, want := range map[string]codes.Code{"secret": codes.OK, "": codes.Unauthenticated} {
		ctx := metadata.AppendToOutgoingContext(t.Context(), pb.TokenHeader, token)
		_, unary := client.Check(ctx, &grpc_health_v1.HealthCheckRequest{})
		_, stream := fixture.Must(client.Watch(ctx, &grpc_health_v1.HealthCheckRequest{})).Recv()
		if status.Code(unary) != want || status.Code(stream) != want {
			t.Errorf("the token %q gave %v and %v", token, unary, stream)
		}
	}
}
