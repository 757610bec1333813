package plugin

import (
	"context"
	"crypto/subtle"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// requireToken guards go-plugin's own services too, which can end the plugin and read its output. On Windows they are
// on a loopback port, which any user of the machine can reach.
func requireToken(token string) []grpc.ServerOption {
	check := func(ctx context.Context) error {
		given := strings.Join(metadata.ValueFromIncomingContext(ctx, pb.TokenHeader), "")
		if subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			return status.Error(codes.Unauthenticated, "the token is wrong")
		}
		return nil
	}
	return []grpc.ServerOption{
		grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			if err := check(ctx); err != nil {
				return nil, err
			}
			return handle(ctx, request)
		}),
		grpc.StreamInterceptor(func(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			if err := check(stream.Context()); err != nil {
				return err
			}
			return handle(server, stream)
		}),
	}
}
