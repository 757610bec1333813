package launch

import (
	"context"

	"google.golang.org/grpc/metadata"

	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// tokenCredentials present a plugin's token on go-plugin's own calls. Those of a [plugin.Client] bring theirs.
type tokenCredentials string

func (t tokenCredentials) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	if headers, _ := metadata.FromOutgoingContext(ctx); len(headers[pb.TokenHeader]) > 0 {
		return nil, nil
	}
	return map[string]string{pb.TokenHeader: string(t)}, nil
}

func (tokenCredentials) RequireTransportSecurity() bool { return false }
