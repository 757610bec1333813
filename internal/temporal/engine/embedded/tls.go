package embedded

import (
	"crypto/tls"
	"time"

	"go.temporal.io/server/common/rpc/encryption"
)

// ownerOnly gives every listener of the server, and every connection among its services, the same mutual TLS.
type ownerOnly struct{ owner *tls.Config }

func (o ownerOnly) GetInternodeServerConfig() (*tls.Config, error) { return o.owner, nil }
func (o ownerOnly) GetInternodeClientConfig() (*tls.Config, error) { return o.owner, nil }
func (o ownerOnly) GetFrontendServerConfig() (*tls.Config, error)  { return o.owner, nil }
func (o ownerOnly) GetFrontendClientConfig() (*tls.Config, error)  { return o.owner, nil }

func (o ownerOnly) GetRemoteClusterClientConfig(string) (*tls.Config, error) { return o.owner, nil }

func (ownerOnly) GetExpiringCerts(time.Duration) (expiring, expired encryption.CertExpirationMap, err error) {
	return nil, nil, nil
}
