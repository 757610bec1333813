package s3

import (
	"cmp"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// readVariables gives the server's host and port, and how to talk to it.
func readVariables() (host string, options minio.Options, err error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" || strings.Trim(endpoint.Path, "/") != "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return "", options, errors.New("AWS_ENDPOINT_URL must be of the form https://host:port or http://host:port")
	}
	options.Secure, options.Region = endpoint.Scheme == "https", cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	if options.Transport, err = newTransport(options.Secure); err == nil {
		options.Creds, err = findCredentials()
	}
	return endpoint.Host, options, err
}

func newTransport(secure bool) (*http.Transport, error) {
	transport, err := minio.DefaultTransport(secure)
	bundle := os.Getenv("AWS_CA_BUNDLE")
	if err != nil || !secure || bundle == "" {
		return transport, err
	}
	pem, err := os.ReadFile(bundle)
	transport.TLSClientConfig.RootCAs = x509.NewCertPool()
	if err == nil && !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
		err = errors.New("AWS_CA_BUNDLE names a file with no PEM certificate")
	}
	return transport, err
}

func findCredentials() (*credentials.Credentials, error) {
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	// Left to itself the role provider probes the cloud's metadata address, which elsewhere is a stranger's or a long wait.
	role := cmp.Or(os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"), os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"), os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI"))
	if role != "" || os.Getenv("AWS_EC2_METADATA_DISABLED") == "false" {
		providers = append(providers, &credentials.IAM{Client: &http.Client{Timeout: openTimeout}})
	}
	keys := credentials.NewChainCredentials(providers)
	if value, err := keys.GetWithContext(nil); err != nil || value.AccessKeyID == "" {
		return nil, errors.New("no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or an AWS_PROFILE whose login has not expired")
	}
	return keys, nil
}
